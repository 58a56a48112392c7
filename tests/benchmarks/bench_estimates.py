"""Which score of the window search stands for odds of e to 1, by its games against itself.

    python -m tests.benchmarks.bench_estimates [GAMES]

`SCALES` in games/house/estimates.py holds what this finds, rounded.
"""

import sys
from math import log, tanh
from random import Random

from games.house import native
from games.house.budget import Budget
from games.house.engines.window import WindowEngine
from games.house.estimates import SCALES, kind_of
from games.house.kernels import WON
from games.rules import BUILT_IN, Game, Variant

VARIANTS = (BUILT_IN["trio"], BUILT_IN["connect4"], BUILT_IN["connect6"], Variant(11, 11, 5))
NODES = 3_000
RANDOM_STONES = 5
LONGEST = 70  # A game that is still open after this many stones counts as a draw.


def scores_and_results(variant, rng):
    """Each unproved move's score, with what its maker got from the game."""
    game, scores = Game(variant), []
    while not game.outcome and len(game.moves) < LONGEST:
        engine = WindowEngine(game, compiled=True)
        moves = engine.candidates(rng)[:12]
        if len(game.moves) < RANDOM_STONES:
            game.play(*rng.choice(moves))
            continue
        if abs(engine.deepen(moves, Budget(NODES), 1)) < WON:
            scores.append((engine.seat, engine.rate(moves[:1], Budget(NODES), 1)[moves[0]]))
        game.play(*moves[0])
    winner = game.outcome and game.outcome.winner
    return [
        (score, 0.5 if winner is None else float(winner == seat))
        for seat, score in scores
        if abs(score) < WON // 4
    ]


def log_loss(samples, scale):
    total = 0
    for score, result in samples:
        expected = min(max((1 + tanh(score / scale / 2)) / 2, 0.01), 0.99)
        total -= result * log(expected) + (1 - result) * log(1 - expected)
    return total / len(samples)


def main(games=200):
    assert native.build(WindowEngine.program).ready(None)
    for variant in VARIANTS:
        kind, rng = kind_of(variant), Random(0)
        samples = [one for _ in range(games) for one in scores_and_results(variant, rng)]
        losses = {
            scale: log_loss(samples, scale) for scale in (round(20 * 1.1**n) for n in range(60))
        }
        best = min(losses, key=losses.get)
        print(
            f"{kind}: {best} fits {len(samples):,} moves of {games} games best, with a log loss of "
            f"{losses[best]:.3f}; {SCALES[kind]}, in use, has "
            f"{log_loss(samples, SCALES[kind]):.3f}, and always guessing 0.5 has {log(2):.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
