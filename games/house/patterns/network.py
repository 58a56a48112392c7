"""Judges a position with a small network over the kinds of its empty cells.

Each seat's first layer is a sum over the cells, so a move changes it only where it changes traits.
"""

from games.house.kernels import kernel
from games.house.lanes import add_lanes, copy_lanes
from games.house.layers import lead
from games.house.patterns.state import WIDTH, Patterns
from games.house.patterns.traits import kind_of


@kernel
def _bring_up_to_date(s: Patterns) -> None:
    """Carry `sums` through the stones placed since the last judgement."""
    for empties in range(s.summed - 1, s.empties - 1, -1):
        base = empties * 2 * WIDTH
        for at in range(base, base + 2 * WIDTH, WIDTH):
            copy_lanes(s.sums, at, s.sums, at + 2 * WIDTH)
        for entry in range(s.log_ends[empties + 1], s.log_ends[empties]):
            at = base + (s.log_slots[entry] & 1) * WIDTH
            add_lanes(s.sums, at, s.first_of_kind, kind_of(s.log_after[entry]) * WIDTH, 1)
            add_lanes(s.sums, at, s.first_of_kind, kind_of(s.log_before[entry]) * WIDTH, -1)
    s.summed = s.empties


@kernel
def evaluate(s: Patterns) -> int:
    """The mover's lead."""
    _bring_up_to_date(s)
    return lead(s, s.mover, s.empties * 2 * WIDTH)
