"""What the pattern and bitboard networks share, so that one trainer serves both.

Each sums a first layer of its own for either seat, and the later layers turn those sums into a
score. All is in whole numbers, which come out the same on every machine.
"""

from games.house.kernels import State, array, kernel
from games.house.lanes import LANES, add_lanes, copy_lanes

ODDS = 300  # The score that stands for odds of e to 1.
UNIT_BITS = 8  # An activation of 1.0, and a weight of 1.0 after the first layer.
FINE_BITS = 4  # The first layer's weights are this much finer, as hundreds of them add up.
BRIGHTEST = 8 << UNIT_BITS  # Activations are clipped to 0 and this.


class Network(State):
    first_biases = array("i4", 2 * LANES)
    sums = array("i4", 2 * LANES)  # The first layer: seat 0's half, and then seat 1's.
    second_layer = array("i4", LANES)
    # These are by the seat on turn.
    second_weights = array("i4", 2 * 2 * LANES * LANES)
    second_biases = array("i4", 2 * LANES)
    last_weights = array("i4", 2 * LANES)
    last_biases = array("i4", 2)


@kernel
def lead(s: Network, seat: int, base: int) -> int:
    """The score of `seat`, who is on turn, from the first layer at `sums[base:]`."""
    copy_lanes(s.second_layer, 0, s.second_biases, seat * LANES)
    for source in range(2 * LANES):  # The XOR below puts the mover's half first.
        activation = min(max(s.sums[base + (source ^ seat * LANES)] >> FINE_BITS, 0), BRIGHTEST)
        row = (seat * 2 * LANES + source) * LANES
        add_lanes(s.second_layer, 0, s.second_weights, row, activation)
    score = s.last_biases[seat]
    for lane in range(LANES):
        activation = min(max(s.second_layer[lane] >> UNIT_BITS, 0), BRIGHTEST)
        score += activation * s.last_weights[seat * LANES + lane]
    return score >> UNIT_BITS
