"""What the house thinks of a position: its few best moves, its estimate, and any proved win."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from games.house.analyst import Analyst, Verdict
from games.house.engines.choice import engine_for
from games.house.estimates import DOUBT, PROVED, estimate_moves
from games.house.procedures import procedure_step
from games.house.strong import ROOT_BREADTH
from games.rules import PASS, Game, Move
from games.rules.values import Cell, Step

BEST_MOVES = 3
NODES = 100_000  # For each of about ten searches.
# Of the time left, for each of the best moves, so that a slow machine has some for the later steps.
SHARE = 0.2


class Candidate(NamedTuple):
    """`value` and `estimate` are for its maker. A step of an opening procedure has no estimate."""

    step: Step
    value: str = "unknown"
    estimate: float | None = None


class Opinion(NamedTuple):
    """`value` and `estimate` are for `seat`: the one on turn, or seat 0 once the game is over."""

    seat: int
    value: str
    estimate: float
    winner: int | None = None  # The seat that is proved to win.
    best: Sequence[Candidate] = ()
    line: Sequence[Move] = ()  # One way in which the winner gets there.
    hurried: bool = False  # Time cut a search short.


def opinion(
    game: Game, nodes: int = NODES, seconds_left: Callable[[], float] | None = None
) -> Opinion:
    """Without `seconds_left`, the same position always gets the same opinion."""
    analyst = Analyst(nodes, seconds_left)
    if game.phase:
        return _in_a_procedure(game, analyst)
    seat, verdict = game.to_move or 0, analyst.assess(game)
    cells, cut = _likeliest(game, BEST_MOVES, analyst) if game.legal_moves() else ([], False)
    best = [] if game.outcome else _best_steps(game, cells, verdict, analyst)
    if best and best[0].value == "win":
        verdict = Verdict(seat)
    value = verdict.value_for(seat)
    estimate = PROVED[value] if value in PROVED else best[0].estimate
    assert estimate is not None
    won = best and verdict.winner is not None
    line = _line(game, best[0], verdict, analyst) if won else []
    return Opinion(seat, value, estimate, verdict.winner, best, line, cut or analyst.budget().spent)


def _in_a_procedure(game: Game, analyst: Analyst) -> Opinion:
    """Colours may yet change hands, so nothing is proved. The estimate is of the stones alone."""
    seat, stones = game.to_move or 0, Game.replay(game.variant.plain, game.move_list)
    cells, cut = _likeliest(stones, 1, analyst)
    estimate = estimate_moves(stones, cells, analyst.budget(2))[cells[0]]
    estimate = estimate if stones.to_move == seat else round(1 - estimate, 3)
    step = procedure_step(game, Random(0), analyst.budget(4))
    return Opinion(
        seat, "unknown", estimate, best=[Candidate(step)], hurried=cut or analyst.budget().spent
    )


def _best_steps(
    game: Game, cells: list[Cell], verdict: Verdict, analyst: Analyst
) -> list[Candidate]:
    seat = game.to_move or 0
    win = analyst.winning_move(game) if verdict.winner == seat and cells else None
    if win:
        cells = [win, *(cell for cell in cells if cell != win)]
    brief = replace(analyst, nodes=analyst.nodes // 3)
    values: dict[Step, str] = {}
    for cell in cells:
        # Whatever is played in a lost position, it stays lost.
        known = cell == win or verdict.value_for(seat) == "loss"
        values[cell] = verdict.value_for(seat) if known else _value_after(game, cell, brief)
    all_lose = set(values.values()) == {"loss"} and verdict.value_for(seat) != "loss"
    if all_lose and (safer := brief.safer_move(game, cells[0], verdict.drawn)):
        values[safer] = _value_after(game, safer, brief)
    if PASS in game.choices and (not cells or game.steps[-1] == PASS):
        values[PASS] = _value_after(game, PASS, brief)
    unproved = [step for step, value in values.items() if value not in PROVED]
    rated = [step for step in unproved if not isinstance(step, str)]
    estimates: dict[Step, float] = {step: PROVED.get(value, 0.5) for step, value in values.items()}
    if rated:
        # In a drawn position, a move that is not proved to hold the draw can only be worse.
        most = PROVED["draw"] - DOUBT if verdict.drawn else 1
        found = estimate_moves(game, rated, analyst.budget(3))
        estimates.update((cell, min(estimate, most)) for cell, estimate in found.items())
    ranked = sorted(values, key=lambda step: -estimates[step])[:BEST_MOVES]
    return [Candidate(step, values[step], estimates[step]) for step in ranked]


def _likeliest(game: Game, count: int, analyst: Analyst) -> tuple[list[Cell], bool]:
    """The best moves, and whether the search for one of them used up its share of the time.

    A search settles only its best move, so each further one is the best of those that remain.
    """
    engine = engine_for(game, analyst.budget())
    left, found = engine.candidates(Random(0))[:ROOT_BREADTH], list[Cell]()
    seconds_left, cut = analyst.seconds_left, False
    while left and len(found) < count:
        if len(left) > 1:
            reserved = seconds_left() * (1 - SHARE) if seconds_left else 0
            engine.deepen(left, analyst.budget(1 / SHARE), SHARE)
            cut = cut or (seconds_left is not None and seconds_left() <= reserved)
        found.append(left.pop(0))
    return found, cut


def _value_after(game: Game, step: Step, analyst: Analyst) -> str:
    seat = game.to_move or 0
    game.take(step)
    verdict = analyst.assess(game)
    game.undo()
    return verdict.value_for(seat)


def _line(game: Game, first: Candidate, verdict: Verdict, analyst: Analyst) -> list[Move]:
    """Empty if the best move is not the start of the proof, as when time ran out."""
    if isinstance(first.step, str) or first.value != verdict.value_for(game.to_move or 0):
        return []
    cells = [first.step, *analyst.play_out(game, first.step, verdict)]
    line = [game.play(*cell) for cell in cells]
    for _ in line:
        game.undo()
    return line
