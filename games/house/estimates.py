"""A search's score as an expected score: 1 for a sure win, 0.5 for a draw, 0 for a sure loss."""

from collections.abc import Sequence
from math import tanh

from games.house.budget import Budget
from games.house.engines.base import Engine
from games.house.engines.choice import engine_for
from games.house.engines.window import WindowEngine
from games.house.layers import ODDS
from games.rules import Game, Variant
from games.rules.values import Cell

PROVED = {"win": 1.0, "draw": 0.5, "loss": 0.0}
DOUBT = 0.01  # Only a proof gives 0 or 1.

# The scores that stand for odds of e to 1 in the window search, as `ODDS` does in the others. They
# are fitted to its own games, by tests/benchmarks/bench_estimates.py.
# With many seats the games say only that a score tells little, so that scale is merely wide.
SCALES = {"many seats": 2000, "gravity": 220, "two stones": 260, "other": 120}


def kind_of(variant: Variant) -> str:
    """Which of SCALES holds: the window search weighs its windows differently in each."""
    if variant.seats > 2:
        return "many seats"
    if variant.gravity:
        return "gravity"
    return "two stones" if variant.stones_per_turn == 2 else "other"


def expected_score(engine: Engine, score: int) -> float:
    scale = SCALES[kind_of(engine.variant)] if isinstance(engine, WindowEngine) else ODDS
    if len(engine.game.seats_in()) > 2:
        # The search has all the others play as one, and nearly every seat would lose to that.
        score = max(score, -scale // 2)
    # This is the logistic curve, in a form that the score of a won position cannot overflow.
    logistic = (1 + tanh(score / scale / 2)) / 2
    return round(min(max(logistic, DOUBT), 1 - DOUBT), 3)


def estimate_moves(
    game: Game, cells: Sequence[Cell], budget: Budget, share: float = 1
) -> dict[Cell, float]:
    """What the seat on turn can expect after each of these moves, none of which ends the game."""
    engine = engine_for(game, budget)
    scores = engine.rate(cells, budget, share)
    return {cell: expected_score(engine, score) for cell, score in scores.items()}
