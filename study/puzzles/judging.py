"""Whether a move still wins by force, and the most stubborn reply to it."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from time import monotonic, process_time
from typing import Literal, NamedTuple

from games.house import preparation
from games.house.analyst import Analyst
from games.house.strong import strong_move
from games.rules import Game
from games.rules.values import Cell
from study.puzzles.solver import OutOfNodes, Solver

LONGEST = 10  # No win of more moves is measured.
GLANCE_NODES = 1000
NODES = 60_000
HOUSE_NODES = 1_000_000


class Judgement(NamedTuple):
    """A move is `wrong` only if it is proved that the opponent then wins or draws.

    It is `unproved` if the search settled nothing, and `unjudged` if it hardly got to run.
    """

    verdict: Literal["wins", "wrong", "unproved", "unjudged"]
    # The play that follows, from the opponent's reply. It may be empty if the move is wrong.
    line: Sequence[Cell] = ()


def at_a_glance(game: Game) -> Judgement | None:
    """As `judge`, for the great majority of moves, which take only milliseconds."""
    assert game.to_move is not None
    with suppress(OutOfNodes):
        search = Solver(game, game.to_move, GLANCE_NODES)
        if length := search.length(3):
            return Judgement("wrong", search.line(length))
        search = Solver(game, 1 - game.to_move, search.nodes)
        if length := search.length(LONGEST):
            return Judgement("wins", search.line(length))
    return None


def judge_in_time(game: Game, seconds: float) -> Judgement:
    """As `judge`, but a search that other work kept from the processor is not called `unproved`."""
    waited_before = monotonic() - process_time()
    judgement = judge(game, seconds)
    starved = monotonic() - process_time() - waited_before > seconds / 2
    return Judgement("unjudged") if starved and judgement.verdict == "unproved" else judgement


def judge(game: Game, seconds: float | None = None) -> Judgement:
    """Judge the last move of a game that goes on. `seconds` bound the house's part in that.

    After one that `wins`, the line is best play up to the winning stone. If the win is too long
    to measure, the line is the reply alone.
    """
    assert game.to_move is not None
    solver, opponent = 1 - game.to_move, game.to_move
    with suppress(OutOfNodes):
        if line := _win(Solver(game, opponent, NODES), 3):
            return Judgement("wrong", line)
    search, holds_for = Solver(game, solver, NODES), 0
    with suppress(OutOfNodes):
        while holds_for < LONGEST:
            if line := _win(search, holds_for + 1):
                return Judgement("wins", line)
            holds_for += 1
    with suppress(OutOfNodes):
        if line := _win(Solver(game, opponent, NODES // 2), LONGEST):
            return Judgement("wrong", line)
    preparation.load()
    deadline = monotonic() + (seconds or 0)
    analyst = Analyst(HOUSE_NODES, None if seconds is None else lambda: deadline - monotonic())
    return _ask_the_house(game, analyst, solver, holds_for)


def _win(search: Solver, most: int) -> list[Cell]:
    length = search.length(most)
    if length is None:
        return []
    search.nodes += NODES  # A win that is found should not be lost for want of its line.
    return search.line(length)


def _ask_the_house(game: Game, analyst: Analyst, solver: int, holds_for: int) -> Judgement:
    """Its proofs reach much further, but have no length."""
    verdict = analyst.assess(game).value_for(solver)
    if verdict != "win":
        return Judgement("unproved" if verdict == "unknown" else "wrong")
    reply = strong_move(game, Random(0), analyst.budget(0.1))
    # The house's reply stands unless another is known to hold out for longer.
    with suppress(OutOfNodes):
        reply = Solver(game, solver, NODES).defence(holds_for, preferred=reply) or reply
    return Judgement("wins", [reply])
