"""Judges a position with a small network over the kinds of its empty cells.

Each seat's first layer is a sum over the cells, so a move changes it only where it changes traits.
All is in whole numbers, which come out the same on every machine.
"""

from games.house.kernels import kernel
from games.house.lanes import add_lanes, copy_lanes
from games.house.patterns.state import WIDTH, Patterns
from games.house.patterns.traits import kind_of

ODDS = 300  # The score that stands for odds of e to 1.
UNIT_BITS = 8  # An activation of 1.0, and a weight of 1.0 after the first layer.
FINE_BITS = 4  # The first layer's weights are this much finer, as hundreds of them add up.
BRIGHTEST = 8 << UNIT_BITS  # Activations are clipped to 0 and this.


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
    seat, base = s.mover, s.empties * 2 * WIDTH
    copy_lanes(s.second_layer, 0, s.second_biases, seat * WIDTH)
    for source in range(2 * WIDTH):  # The XOR below puts the mover's half first.
        activation = min(max(s.sums[base + (source ^ seat * WIDTH)] >> FINE_BITS, 0), BRIGHTEST)
        row = (seat * 2 * WIDTH + source) * WIDTH
        add_lanes(s.second_layer, 0, s.second_weights, row, activation)
    score = s.last_biases[seat]
    for lane in range(WIDTH):
        activation = min(max(s.second_layer[lane] >> UNIT_BITS, 0), BRIGHTEST)
        score += activation * s.last_weights[seat * WIDTH + lane]
    return score >> UNIT_BITS
