"""Fits the bitboard search's judgement to the solver's values, and writes the weights.

    python -m tests.benchmarks.fit_connect4 [--games N] [--seed N]

The positions come from games of random safe moves that lean to the centre. Neither they nor their
values depend on the weights, so the same options always write the same file.
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from games.house import Budget, native
from games.house.bitboards.judgement import judge
from games.house.bitboards.position import FEATURES, safe_moves
from games.house.engines import bitboard_weights
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.solver import bits
from games.rules import BUILT_IN, Game

SCALE = 300  # A score of this much is odds of e to 1.
EMPTIES = range(14, 28)  # Where a search from the opening ends, and solving is still cheap.
LEANING = (1, 2, 3, 5, 3, 2, 1)
TACTICAL = 6  # A game that ends within so many stones is for the search to see, not the judgement.
HELD_OUT = 0.1
HEADER = '''"""The judgement's weights, as `python -m tests.benchmarks.fit_connect4` writes them.

With each seat on turn: a weight for each of the mover's features, then for each of the opponent's,
and then a constant. `bitboards.judgement.measure` has the features in order.
"""
'''


def played(engine, rng):
    """The positions of one game."""
    at, solver = engine.position, engine.solver
    while at.empties >= EMPTIES[0]:
        moves = list(bits(engine.run(safe_moves, at.taken, solver.danger(at))))
        if not moves:
            return
        if at.empties in EMPTIES:
            yield at
        leaning = [LEANING[move.bit_length() // (engine.variant.height + 1)] for move in moves]
        at = at.after(rng.choices(moves, leaning)[0])


def examples(games, rng):
    """For each seat on turn, rows of the features, a constant and the mover's result."""
    engine = BitboardEngine(Game(BUILT_IN["connect4"]), compiled=True)
    solver, rows = engine.solver, ([], [])
    with Budget().spend(engine.state, 1):
        for _ in range(games):
            for at in reversed(list(played(engine, rng))):
                soon = at.empties - TACTICAL
                if solver.reaches(at, soon) or not solver.reaches(at, 1 - soon):
                    continue
                result = 1 if solver.reaches(at, 1) else 0.5 if solver.reaches(at, 0) else 0
                engine.run(judge, at.mine, at.taken, solver.danger(at), at.empties)
                rows[at.empties % 2].append([*engine.state.features, 1, result])
    return map(np.array, rows)


def fit(rows):
    """Logistic regression by Newton's method, with a slight pull towards 0."""
    features, results = rows[:, :-1], rows[:, -1]
    weights = np.zeros(features.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * chances * (1 - chances)) @ features + np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (results - chances) - weights)
    return weights


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    native.build(BitboardEngine.program).ready(None)
    lines = [HEADER, "# fmt: off", "WEIGHTS = ("]
    for seat, rows in enumerate(examples(options.games, Random(options.seed))):
        unseen, seen = np.split(rows, [int(HELD_OUT * len(rows))])
        weights = fit(seen)
        decided = unseen[unseen[:, -1] != 0.5]
        right = np.mean((decided[:, :-1] @ weights > 0) == decided[:, -1])
        print(f"seat {seat}: {len(seen)} positions; names the winner of {right:.1%} of others")
        for part in np.split(np.rint(weights * SCALE).astype(int), [FEATURES, 2 * FEATURES]):
            lines.append(f"    {', '.join(map(str, part))},")
    Path(bitboard_weights.__file__).write_text("\n".join([*lines, ")", "# fmt: on", ""]))


if __name__ == "__main__":
    main()
