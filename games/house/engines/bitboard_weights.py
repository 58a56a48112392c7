"""The judgement's weights, as `python -m tests.benchmarks.fit_connect4` writes them.

With each seat on turn: a weight for each of the mover's features, then for each of the opponent's,
and then a constant. `bitboards.judgement.measure` has the features in order.
"""

# fmt: off
WEIGHTS = (
    35, 56, 44, -72, -48, -48, 86, -53, 13, 218, -43, -113, 0, 397,
    -35, -54, 29, 14, -63, 34, -37, -73, -287, -37, 50, 33, -85, -163,
    164,
    40, 60, -37, -24, 21, -64, 68, -23, 191, -34, -19, -63, 0, 217,
    -36, -64, -29, 19, 23, 44, -98, -66, -94, -289, 10, 24, -129, -216,
    651,
)
# fmt: on
