"""Sums over a row of 32-bit integers. Compiled, each is a few vector instructions.

The compiler cannot find those by itself, as it cannot tell that two fields of a state lie apart.
"""

from typing import Any

LANES = 16


def copy_lanes(target: Any, to: int, source: Any, start: int) -> None:
    for lane in range(LANES):
        target[to + lane] = source[start + lane]


def add_lanes(target: Any, to: int, source: Any, start: int, times: int) -> None:
    for lane in range(LANES):
        target[to + lane] += times * source[start + lane]
