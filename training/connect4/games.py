"""Games of the search against itself, and what each of their positions is worth."""

from collections.abc import Iterator
from contextlib import suppress
from math import tanh
from random import Random
from typing import NamedTuple

from games.house.bitboards.position import ESTIMATE_SLOTS, MOST_COLUMNS, key_of, safe_moves
from games.house.bitboards.search import search
from games.house.budget import Budget
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.solver import Position, Solver, Unsettled, bits
from games.house.kernels import INFINITY, WON
from games.house.layers import ODDS

DEPTH = 3
OPENING = range(2, 9)  # The random stones that begin a game.
STRAYING = 0.15  # The share of later moves that are random, as so many in a search are.
FEWEST_EMPTIES = 14  # A search from the opening seldom gets further.
SOLVING_NODES = 40_000  # For a whole game.
HINDSIGHT = 0.7  # How much the worth of the next position counts, against the search's score.


class Turn(NamedTuple):
    at: Position
    score: int
    followed: bool  # Whether the search's move was played.


class Example(NamedTuple):
    at: Position
    worth: float  # To the mover: 1 for a win, and 0 for a loss.
    exact: bool


def safe_at(engine: BitboardEngine, at: Position) -> list[int]:
    return list(bits(engine.run(safe_moves, at.taken, engine.solver.danger(at))))


def result_of(solver: Solver, at: Position) -> float:
    return 1 if solver.reaches(at, 1) else 0.5 if solver.reaches(at, 0) else 0


def _best(engine: BitboardEngine, at: Position) -> tuple[int, int]:
    """The search's move and score. One call does it all, as calls cost more than so few nodes."""
    state, danger = engine.state, engine.solver.danger(at)
    score = engine.run(search, at.mine, at.taken, danger, at.empties, DEPTH, -INFINITY, INFINITY)
    slot = 2 * (key_of(state, at.mine, at.taken) % ESTIMATE_SLOTS)
    column = state.columns[state.estimates[slot + 1] % MOST_COLUMNS]
    return int(column) & engine.solver.playable(at), score


def self_play(engine: BitboardEngine, rng: Random) -> Iterator[Turn]:
    """Positions with a choice, until the search sees the end. It judges no others."""
    at, opened = engine.position, engine.position.empties - rng.choice(OPENING)
    while at.empties >= FEWEST_EMPTIES and (moves := safe_at(engine, at)):
        move = rng.choice(moves)
        if len(moves) > 1 and at.empties <= opened:
            best, score = _best(engine, at)
            if rng.random() >= STRAYING:
                move = best
            yield Turn(at, score, move == best)
            if abs(score) >= WON and move == best:
                return
        at = at.after(move)


def examples(engine: BitboardEngine, rng: Random) -> list[Example]:
    """A game's positions from the last: solved while that is cheap, and then estimated."""
    with Budget().spend(engine.state, 1):
        turns = list(self_play(engine, rng))
    found: list[Example] = []
    with suppress(Unsettled), Budget(SOLVING_NODES).spend(engine.state, 1):
        while turns:
            found.append(Example(turns[-1].at, result_of(engine.solver, turns[-1].at), exact=True))
            turns.pop()
    for at, score, followed in reversed(turns):
        worth = (1 + tanh(score / ODDS / 2)) / 2
        if followed and found:
            later = found[-1]
            same_seat = (at.empties - later.at.empties) % 2 == 0
            worth += HINDSIGHT * ((later.worth if same_seat else 1 - later.worth) - worth)
        found.append(Example(at, worth, exact=False))
    return found
