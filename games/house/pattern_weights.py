"""What shapes and threats are worth to the pattern search.

Fitted to its own games by `python -m tests.benchmarks.fit_weights`.
"""

from typing import NamedTuple

Rows = tuple[tuple[int, ...], ...]


class Weights(NamedTuple):
    """A row is indexed by shape or by threat, as `patterns.state` numbers them."""

    by_shape: Rows  # ATTACK and DEFENCE order the moves; ON_TURN and OFF_TURN judge a position.
    by_threat: Rows
    first_of: Rows  # For having a threat anywhere at all: on turn, and off turn.
    tempo: int


TUNE = [30, 60, 4, 8, 64, 3, 12, 10, 2, 0, 4, 100, 0, 0, 0, 0, 5, 1, 2]
WEIGHTS = Weights(
    by_shape=(
        (0, 0, 0, 1, 4, 8, 40, 48, 56, 50, 130, 150, 110, 600, 900, 0),
        (0, 0, 0, 1, 2, 4, 18, 24, 28, 24, 90, 110, 70, 400, 700, 0),
        (0, 0, 0, 0, 0, 1, 5, 6, 7, 8, 30, 36, 36, 100, 100, 0),
        (0, 0, 0, 0, 0, 1, 4, 5, 6, 6, 20, 24, 26, 60, 100, 0),
    ),
    by_threat=(
        (0, 0, 0, 0, 0, 0, 20, 30, 0, 40, 300, -60, 30, 500, 500, 900),
        (0, 0, 0, 0, 0, 0, 10, 15, 0, 20, 150, -20, 20, 250, 100, 900),
        (0, 0, 0, 0, 0, 0, 6, 8, 0, 20, 150, 0, 25, 200, 0, 0),
        (0, 0, 0, 0, 0, 0, 4, 5, 0, 10, 40, 0, 12, 60, 0, 0),
    ),
    first_of=(
        (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    ),
    tempo=40,
)
