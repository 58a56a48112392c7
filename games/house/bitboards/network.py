"""Judges a position on the usual board with a small network.

Its inputs are planes: sets of cells, such as a seat's threats. The first layer adds up a row of
weights for each cell of each plane.
"""

from games.house.bitboards.position import (
    INPUTS,
    PLANE,
    PLANES,
    SEAT_PLANES,
    Bitboards,
    beneath,
    count,
    threats,
)
from games.house.kernels import kernel
from games.house.lanes import LANES, add_lanes, copy_lanes
from games.house.layers import lead


@kernel
def describe(s: Bitboards, at: int, stones: int, taken: int, own: int, other: int) -> None:
    """Write a seat's planes from `at` on. `own` and `other` are threats.

    Each direction has a plane of the lines still open that hold one stone, and one of those that
    hold more. A line is marked at its lowest bit.
    """
    empty = s.board ^ taken
    possible, lacking = stones | empty, 0
    for direction in range(4):
        step = s.height + direction if direction < 3 else 1
        second, third, fourth = stones >> step, stones >> 2 * step, stones >> 3 * step
        lines = possible & (possible >> step)
        lines &= lines >> 2 * step
        half = lines & ((stones | second) & (third | fourth) | stones & second | third & fourth)
        s.planes[at + 2 * direction] = lines & (stones | second | third | fourth) ^ half
        s.planes[at + 2 * direction + 1] = half
        if direction < 3:
            half |= half << step
            lacking |= half | half << 2 * step
    lowest = own & (beneath(s, other) << 1 | s.bottom)
    s.planes[at + 8] = lacking & empty
    s.planes[at + 9] = lowest
    s.planes[at + 10] = own ^ lowest


@kernel
def evaluate(s: Bitboards, mine: int, taken: int, danger: int, empties: int) -> int:
    """The mover's lead."""
    seat, chances = empties & 1, threats(s, mine, taken)
    describe(s, seat * SEAT_PLANES, mine, taken, chances, danger)
    describe(s, (1 - seat) * SEAT_PLANES, taken ^ mine, taken, danger, chances)
    s.planes[PLANES - 1] = (taken + s.bottom) & s.board
    copy_lanes(s.sums, 0, s.first_biases, 0)
    copy_lanes(s.sums, LANES, s.first_biases, LANES)
    for plane in range(PLANES):
        cells = s.planes[plane]
        while cells:
            row = (plane * PLANE + count(~cells & (cells - 1))) * LANES
            add_lanes(s.sums, 0, s.first_weights, row, 1)
            add_lanes(s.sums, LANES, s.first_weights, INPUTS * LANES + row, 1)
            cells &= cells - 1
    return lead(s, seat, 0)
