"""A position as two sets of cells, each the bits of one integer.

A column is `height` bits from the bottom up, and then one spare bit, which keeps lines from running
on into the next column. On the usual board:

     6 13 20 27 34 41 48     the spare bits
     5 12 19 26 33 40 47
     .  .  .  .  .  .  .
     0  7 14 21 28 35 42

A shift to the left may overflow when compiled, and never does when interpreted. So whatever is
shifted left is masked by the board before it is compared or shifted right.

Kernels name the stones of the seat on turn `mine`, and all stones `taken`. A seat's threats are the
empty cells that would complete its four, and `danger` is the threats of the seat that waits. No
kernel is given a position in which the seat on turn can win at once.
"""

from games.house.kernels import array, kernel
from games.house.lanes import LANES
from games.house.layers import Network

BITS = 63  # The sign bit stays clear.
MOST_COLUMNS = 16
MOST_ROWS = 19  # Three steps along a diagonal must be a shift of less than a word.
FEATURES = 14  # For each seat.
WEIGHTS = 2 * FEATURES + 1

USUAL_BOARD = (7, 6)  # The only one that the network knows.
PLANE = 49  # Its bits.
SEAT_PLANES = 11
PLANES = 2 * SEAT_PLANES + 1  # The first seat's, the second's, and the playable cells.
INPUTS = PLANES * PLANE

# A prime, so that a key's remainder can pick the slot and its quotient tell it from all others.
SLOTS = 524_287
ESTIMATE_SLOTS = 131_071


class Bitboards(Network):
    exact_seats: int  # Both are 0, as only freestyle is played.
    caro: int
    width: int
    height: int
    board: int
    bottom: int
    spare: int
    top_rows: int  # The top row, and every second row below it.
    first_rows: int  # The rows whose threats win a waiting game for the first seat.
    centre: int
    near_centre: int
    low_rows: int
    mirrored: int  # Whether the search can meet both a position and its mirror image.
    usual: int  # Whether this is the usual board.
    columns = array("i8", MOST_COLUMNS)
    centrality = array("i8", MOST_COLUMNS)
    threats_after = array("i8", BITS * MOST_COLUMNS)  # By empty cells and column.
    features = array("i8", 2 * FEATURES)
    weights = array("i8", 2 * WEIGHTS)  # With the first seat on turn, and then with the second.
    planes = array("i8", PLANES)
    first_weights = array("i4", 2 * INPUTS * LANES)  # By half of the layer, and input.
    solved = array("i8", 2 * SLOTS)
    estimates = array("i8", 2 * ESTIMATE_SLOTS)


@kernel
def count(cells: int) -> int:
    cells -= (cells >> 1) & 0x5555555555555555
    cells = (cells & 0x3333333333333333) + ((cells >> 2) & 0x3333333333333333)
    cells = (cells + (cells >> 4)) & 0x0F0F0F0F0F0F0F0F
    return ((cells * 0x0101010101010101) >> 56) & 127


@kernel
def threats(s: Bitboards, stones: int, taken: int) -> int:
    found = (stones << 1) & (stones << 2) & (stones << 3)
    for slope in range(3):
        step = s.height + slope
        left, right = stones << step, stones >> step
        found |= left & (left << step) & ((left << 2 * step) | right)
        found |= right & (right >> step) & ((right >> 2 * step) | left)
    return found & (s.board ^ taken)


@kernel
def has_four(s: Bitboards, stones: int) -> bool:
    pairs = stones & (stones >> 1)
    found = pairs & (pairs >> 2)
    for slope in range(3):
        step = s.height + slope
        pairs = stones & (stones >> step)
        found |= pairs & (pairs >> 2 * step)
    return found != 0


@kernel
def beneath(s: Bitboards, cells: int) -> int:
    """In each column, all that lies under the lowest of `cells`: the whole of it if it has none."""
    stops = cells | s.spare
    return (stops - s.bottom) & ~stops


@kernel
def safe_moves(s: Bitboards, taken: int, danger: int) -> int:
    """The cells to play after which the opponent cannot win at once."""
    playable = (taken + s.bottom) & s.board
    blocks = playable & danger
    if blocks & (blocks - 1):
        return 0
    return (blocks if blocks else playable) & ~(danger >> 1)


@kernel
def key_of(s: Bitboards, mine: int, taken: int) -> int:
    """A number that only this position has, and perhaps its mirror image."""
    key = mine + taken + s.bottom  # In each column the mover's stones, and a bit on top.
    if not s.mirrored:
        return key
    step, rest, image = s.height + 1, key, 0
    for _ in range(s.width):
        image = image << step | rest & ((1 << step) - 1)
        rest >>= step
    return min(key, image)
