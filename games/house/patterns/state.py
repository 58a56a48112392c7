"""The state of the pattern search, and the names of what a stone can make."""

from games.house.kernels import SIZE, State, array

# Shapes: what a stone makes along one line. One more stone makes a closed shape the next closed
# one, and an open shape the next open one; "wide" and "widest" have more ways to get there.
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

REACH = 5  # A key has room for this many cells to each side.

# Traits pack a threat, in the low four bits, and four sums of weights.
THREAT = 15
ATTACK, DEFENCE, ON_TURN, OFF_TURN = range(4)
FIELD_BITS = 14
FIELD = (1 << FIELD_BITS) - 1
BIAS = 1 << (FIELD_BITS - 1)  # Keeps each field positive.


class Patterns(State):
    reach: int
    exact_seats: int  # A bit for each seat whose line must be exactly k.
    caro: int
    renju: int
    tempo: int
    shape_weights = array("i8", 4 * 16)  # Each by field first.
    threat_weights = array("i8", 4 * 16)
    first_of = array("i8", 2 * 16)  # For having a threat at all: on turn, then off turn.
    threat_counts = array("i8", 2 * 16)  # Empty cells, by 16 * seat + threat.
    on_turn = array("i8", 2)  # Each seat's fields, summed over the empty cells.
    off_turn = array("i8", 2)
    last_five = array("i8", 2)  # Where each seat's FIVE most likely is.
    killers = array("i8", SIZE)
    keys = array(
        "i4", 4 * SIZE
    )  # By 4 * cell + line: a bit per neighbour and seat; walls are both.
    codes = array("i4", 2 * SIZE)  # By 2 * cell + seat: four shapes of four bits.
    traits = array("i8", 2 * SIZE)
    # Filled as keys and codes are first met, and kept from move to move.
    shape_of = array("i1", 2 << 4 * REACH)
    traits_of = array("i8", 2 << 16)
