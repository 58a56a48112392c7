"""The state of the pattern search, and the names of what a stone can make."""

from games.house.kernels import SIZE, array
from games.house.lanes import LANES
from games.house.layers import Network

# Shapes: what a stone makes along one line. One more stone makes a closed shape the next closed
# one, and an open shape the next open one; "wide" and "widest" have more ways to get there.
# LINE wins, a DEAD shape never can, and an ILLEGAL one is by itself a foul of renju's Black.
(
    DEAD,
    ILLEGAL,
    CLOSED_1,
    OPEN_1,
    CLOSED_2,
    OPEN_2,
    WIDE_2,
    WIDEST_2,
    CLOSED_3,
    OPEN_3,
    WIDE_3,
    CLOSED_4,
    OPEN_4,
    LINE,
) = range(1, 15)

# Threats: what its four shapes amount to. "Plus" is a closed three or an open two on another line.
# DOUBTFUL is two apparent threes of renju's Black, which takes a closer look. 0 is a taken cell.
(
    FORBIDDEN,
    DOUBTFUL,
    QUIET,
    TWO,
    CLOSED_THREE,
    TWO_TWO,
    CLOSED_THREE_PLUS,
    THREE,
    THREE_PLUS,
    THREE_THREE,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    OPEN_FOUR,
    FIVE,
) = range(1, 16)

# A cell has a key for each of its four lines, which says what lies within REACH to either side.
# It has a digit in base 3 for each neighbour, the nearest lowest: 0 for none, or 1 plus the seat
# of its stone. Above these come the distances to the two walls.
REACH = 5
STONE_KEYS = 3 ** (2 * REACH)

# A cell's traits, for one seat, pack from the bottom: its threat, its kind, and its code, which is
# its four shapes in four bits each. Cells with the same shapes, in any order, are of one kind.
THREAT = 15
KIND_SHIFT, KIND = 4, (1 << 12) - 1
CODE_SHIFT = 16

# A kind's weights are the sum of its features': each of its shapes, its threat, and each pair of
# its shapes, of which ten count. Features are numbered in that order.
BY_THREAT, BY_PAIR, FEATURES = 16, 32, 32 + 10 * 11 // 2
WIDTH = LANES  # Of each layer of the network that judges a position.
# What a kind adds to a move's priority: for its own seat or the other, and the same under threat.
APPEALS = 4
SITUATIONS = 15  # How near each seat is to a win: see `ordering.situation`.
RELATIONS = 12  # The ways in which a move can lie from one of the last two stones.

CHANGES = 2 + 16 * REACH  # The most slots that a stone changes.
LONGEST_LOG = SIZE * CHANGES


class Patterns(Network):
    reach: int  # How far the variant's rule looks along a line; at most REACH.
    exact_seats: int  # A bit for each seat whose line must be exactly k.
    caro: int
    renju: int

    # The position. A slot is 2 * cell + seat.
    keys = array("i4", 4 * SIZE)  # By 4 * cell + line.
    traits = array("i8", 2 * SIZE)  # By slot; 0 for a taken cell.
    threat_counts = array("i8", 2 * 16)  # Empty cells, by 2 * threat + seat.
    last_five = array("i8", 2)  # Where each seat's FIVE most likely is.

    # The log of changed traits, from which a stone is lifted and the network is brought up to date.
    log_slots = array("i2", LONGEST_LOG)
    log_before = array("i8", LONGEST_LOG)
    log_after = array("i8", LONGEST_LOG)
    notes = array("i4", CHANGES + 1)  # The changes that `place` has yet to make.
    # These are by the number of empty cells that a stone left.
    log_ends = array("i8", SIZE)
    played = array("i8", SIZE)
    sums = array("i4", SIZE * 2 * WIDTH)  # Each seat's first layer.
    summed: int  # `sums` is right from this many empty cells upwards.

    # What the search learns as it goes.
    killers = array("i8", SIZE)  # By the attacker's turn in a proof, the move that last won there.
    history = array("i4", 4 * SIZE)  # By 4 * cell, + 2 under threat, + seat.

    # The weights, as `training` writes them. Each is by seat first.
    first_weights = array("i4", 2 * FEATURES * WIDTH)
    appeal_weights = array("i4", 2 * FEATURES * APPEALS)
    meeting_weights = array("i4", 2 * 16 * 16)  # By the threats that a move makes and spoils.
    situation_weights = array("i4", 2 * SITUATIONS * 2 * 16)
    relation_weights = array("i4", 2 * 2 * RELATIONS * 16)

    relations = array("i1", 2 * SIZE)  # By SIZE + the difference of two cells.

    # Filled as keys and codes are first met, and kept from move to move.
    shape_of = array("i1", 2 << 4 * REACH)  # By 2 * picture + seat: see `shapes`.
    shapes_of = array("u1", (REACH + 1) ** 2 * STONE_KEYS)  # By key.
    traits_of = array("u2", 4 << 16)  # By code and seat: the threat and the kind.
    kinds: int  # How many have been met.
    features = array("i8", 11)  # Of the kind last learnt.
    first_of_kind = array("i4", (KIND + 1) * WIDTH)
    appeal_of_kind = array("i4", (KIND + 1) * APPEALS)
