"""How good a position looks, and which of its moves look best.

When the board fills up, the first seat gets the cells of the odd rows and the second seat those of
the even rows. So a threat or a line is worth most on a seat's own rows.
"""

from games.house.bitboards.network import evaluate
from games.house.bitboards.position import (
    FEATURES,
    MOST_COLUMNS,
    WEIGHTS,
    Bitboards,
    beneath,
    count,
    threats,
)
from games.house.bitboards.zugzwang import ceiling
from games.house.kernels import CELL_BITS, kernel

SURE = 5000  # A judgement lies within this of 0.


@kernel
def measure(
    s: Bitboards, at: int, stones: int, taken: int, own: int, other: int, rows: int
) -> None:
    """Write a seat's features from `at` on. `own` and `other` are threats, and `rows` its own."""
    empty = s.board ^ taken
    possible = stones | empty & beneath(s, other & ~rows)
    likely = stones | possible & rows
    begun = half = likely_begun = likely_half = 0
    for slope in range(3):
        step = s.height + slope
        second, third, fourth = stones >> step, stones >> 2 * step, stones >> 3 * step
        one = stones | second | third | fourth
        two = (stones | second) & (third | fourth) | stones & second | third & fourth
        lines = possible & (possible >> step)
        lines &= lines >> 2 * step
        begun += count(lines & one)
        half += count(lines & two)
        lines = likely & (likely >> step)
        lines &= lines >> 2 * step
        likely_begun += count(lines & one)
        likely_half += count(lines & two)
    playable = taken + s.bottom
    lowest = own & ~playable & (beneath(s, other) << 1 | s.bottom)
    features = s.features
    features[at] = begun
    features[at + 1] = half
    features[at + 2] = likely_begun
    features[at + 3] = likely_half
    features[at + 4] = count(stones & s.centre)
    features[at + 5] = count(stones & s.near_centre)
    features[at + 6] = count(stones & rows & (s.centre | s.near_centre))
    features[at + 7] = count(lowest & rows)
    features[at + 8] = count(lowest & ~rows)
    features[at + 9] = lowest & rows != 0
    features[at + 10] = lowest & s.low_rows != 0
    features[at + 11] = lowest & (own >> 1) != 0
    features[at + 12] = own & playable != 0
    features[at + 13] = likely_half != 0


@kernel
def weigh(s: Bitboards, mine: int, taken: int, danger: int, empties: int) -> int:
    """The mover's prospects by a weighted sum of features: rough, but quick and for any board."""
    seat = (s.width * s.height - empties) & 1
    rows = s.board ^ s.first_rows if seat else s.first_rows
    chances = threats(s, mine, taken)
    measure(s, 0, mine, taken, chances, danger, rows)
    measure(s, FEATURES, taken ^ mine, taken, danger, chances, s.board ^ rows)
    score = s.weights[seat * WEIGHTS + 2 * FEATURES]
    for index in range(2 * FEATURES):
        score += s.features[index] * s.weights[seat * WEIGHTS + index]
    return max(-SURE, min(score, SURE))


@kernel
def judge(s: Bitboards, mine: int, taken: int, danger: int, empties: int) -> int:
    """The mover's prospects, as well as they can be told. 300 is odds of e to 1."""
    if s.usual:
        return max(-SURE, min(evaluate(s, mine, taken, danger, empties), SURE))
    return weigh(s, mine, taken, danger, empties)


@kernel
def list_moves(s: Bitboards, mine: int, taken: int, safe: int, empties: int, care: bool) -> int:
    """Stack the columns of `safe` from `empties * MOST_COLUMNS` on, and return where they end.

    Moves are ranked by the threats that they leave, or with `care` by all their features. The
    network would cost more here, and saves no nodes.
    """
    start = end = empties * MOST_COLUMNS
    for column in range(s.width):
        move = safe & s.columns[column]
        if move:
            made = threats(s, mine | move, taken | move)
            s.threats_after[start + column] = made
            if not care:
                rank = count(made) * MOST_COLUMNS
            else:
                rank = SURE - weigh(s, taken ^ mine, taken | move, made, empties - 1)
                if ceiling(s, taken ^ mine, taken | move, made, empties - 1) < 0:
                    rank += SURE
            s.moves[end] = (rank + s.centrality[column]) << CELL_BITS | column
            end += 1
    return end
