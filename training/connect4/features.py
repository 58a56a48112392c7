"""Fits the weighted sum of features to the solver's values.

The positions come from games of random safe moves that lean to the centre. Neither they nor their
values depend on any weights, so a seed always gives the same fit.
"""

from collections.abc import Iterator
from random import Random

import numpy as np

from games.house.bitboards.judgement import weigh
from games.house.budget import Budget
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.solver import Position
from games.house.layers import ODDS
from games.house.weights import Weights
from training.connect4.games import result_of, safe_at

EMPTIES = range(14, 28)  # Where a search from the opening ends, and solving is still cheap.
LEANING = (1, 2, 3, 5, 3, 2, 1)
TACTICAL = 6  # A game that ends within so many stones is for the search to see, not the judgement.
HELD_OUT = 0.1


def _played(engine: BitboardEngine, rng: Random) -> Iterator[Position]:
    """The positions of one game."""
    at = engine.position
    while at.empties >= EMPTIES[0] and (moves := safe_at(engine, at)):
        if at.empties in EMPTIES:
            yield at
        leaning = [LEANING[move.bit_length() // (engine.variant.height + 1)] for move in moves]
        at = at.after(rng.choices(moves, leaning)[0])


def _examples(engine: BitboardEngine, games: int, rng: Random) -> list[np.ndarray]:
    """For each seat on turn, rows of the features, a constant and the mover's result."""
    solver = engine.solver
    rows: list[list[list[float]]] = [[], []]
    with Budget().spend(engine.state, 1):
        for _ in range(games):
            for at in reversed(list(_played(engine, rng))):
                soon = at.empties - TACTICAL
                if solver.reaches(at, soon) or not solver.reaches(at, 1 - soon):
                    continue
                result = result_of(solver, at)
                engine.run(weigh, at.mine, at.taken, solver.danger(at), at.empties)
                rows[at.empties % 2].append([*engine.state.features, 1, result])
    return [np.array(own) for own in rows]


def _regress(rows: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method, with a slight pull towards 0."""
    features, results = rows[:, :-1], rows[:, -1]
    weights = np.zeros(features.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * chances * (1 - chances)) @ features + np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (results - chances) - weights)
    return weights


def fit(engine: BitboardEngine, games: int, rng: Random) -> Weights:
    """For each seat on turn: the mover's features, the opponent's, and a constant."""
    seats = []
    for seat, rows in enumerate(_examples(engine, games, rng)):
        unseen, seen = np.split(rows, [int(HELD_OUT * len(rows))])
        weights = _regress(seen)
        decided = unseen[unseen[:, -1] != 0.5]
        right = np.mean((decided[:, :-1] @ weights > 0) == decided[:, -1])
        print(f"seat {seat}: {len(seen)} positions; names the winner of {right:.1%} of others")
        seats.append(np.rint(weights * ODDS).astype(int).tolist())
    return {"weights": seats}
