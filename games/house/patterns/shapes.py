"""From a cell's neighbours to its shapes, and from its shapes to its traits.

Shapes are derived from the win rule, by trying every further stone, so no rule has a table.
"""

from games.house.kernels import kernel
from games.house.patterns.state import (
    BIAS,
    CLOSED_1,
    CLOSED_2,
    CLOSED_3,
    CLOSED_4,
    CLOSED_THREE,
    CLOSED_THREE_PLUS,
    DEAD,
    DOUBTFUL,
    FIELD_BITS,
    FIVE,
    FORBIDDEN,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    ILLEGAL,
    LINE,
    OPEN_1,
    OPEN_2,
    OPEN_3,
    OPEN_4,
    OPEN_FOUR,
    QUIET,
    REACH,
    THREE,
    THREE_PLUS,
    THREE_THREE,
    TWO,
    TWO_TWO,
    WIDE_2,
    WIDE_3,
    WIDEST_2,
    Patterns,
)
from games.rules.grid import EMPTY, WALL


@kernel
def key_bit(offset: int, seat: int) -> int:
    """The bit for a stone of `seat` this many steps along the line."""
    return 1 << (2 * REACH * seat + REACH + offset - (1 if offset > 0 else 0))


@kernel
def _neighbour(key: int, offset: int) -> int:
    if abs(offset) > REACH:
        return WALL
    if key & key_bit(offset, 0):
        return WALL if key & key_bit(offset, 1) else 0
    return 1 if key & key_bit(offset, 1) else EMPTY


@kernel
def _trimmed(s: Patterns, key: int, seat: int) -> int:
    """The key with walls over all that cannot matter, so that few keys need working out."""
    for sign in (-1, 1):
        cut_off = False
        for distance in range(1, REACH + 1):
            other = _neighbour(key, sign * distance)
            blocker = other != seat and other != EMPTY
            if cut_off or distance > s.reach or (blocker and not s.caro):
                key |= key_bit(sign * distance, 0) | key_bit(sign * distance, 1)
            cut_off = cut_off or blocker
    return key


@kernel
def _finished(s: Patterns, key: int, seat: int) -> int:
    """The shape of a run of k or more through the middle; 0 if the run is shorter."""
    before, after = -1, 1
    while _neighbour(key, before) == seat:
        before -= 1
    while _neighbour(key, after) == seat:
        after += 1
    run = after - before - 1
    if run < s.k:
        return 0
    if run > s.k and s.exact_seats >> seat & 1:
        return ILLEGAL if s.renju else DEAD
    closed = _neighbour(key, before) == 1 - seat and _neighbour(key, after) == 1 - seat
    return DEAD if s.caro and closed else LINE


@kernel
def _one_short_of(best: int, ways: int) -> int:
    """The shape from which one more stone makes `best`, in so many ways."""
    if best == LINE:
        return OPEN_4 if ways > 1 else CLOSED_4
    if best == OPEN_4:
        return WIDE_3 if ways > 1 else OPEN_3
    if best == CLOSED_4:
        return CLOSED_3
    if best == OPEN_3:
        return WIDEST_2 if ways > 3 else WIDE_2 if ways > 2 else OPEN_2
    if best == CLOSED_3:
        return CLOSED_2
    if best == OPEN_2:
        return OPEN_1
    return CLOSED_1 if best > ILLEGAL else DEAD


@kernel
def shape(s: Patterns, key: int, seat: int) -> int:
    known = s.shape_of[2 * key + seat]
    if known:
        return known
    trimmed = _trimmed(s, key, seat)
    result = _finished(s, key, seat) if trimmed == key else shape(s, trimmed, seat)
    if result == 0:
        best = ways = first = last = 0
        for offset in range(-REACH, REACH + 1):
            if offset and _neighbour(key, offset) == EMPTY:
                grown = shape(s, key | key_bit(offset, seat), seat)
                grown = (
                    OPEN_3 if grown == WIDE_3 else OPEN_2 if WIDE_2 <= grown <= WIDEST_2 else grown
                )
                if grown > best:
                    best, ways, first = grown, 0, offset
                if grown == best:
                    ways, last = ways + 1, offset
        result = _one_short_of(best, ways)
        if result == OPEN_4 and s.renju and seat == 0 and last - first != s.k:
            result = ILLEGAL  # Two fours on one line.
        if result == OPEN_4 and s.caro:
            # One stone may fill one end and close the other.
            for offset in (first, last):
                if shape(s, key | key_bit(offset, 1 - seat), seat) < CLOSED_4:
                    result = CLOSED_4
    s.shape_of[2 * key + seat] = result
    return result


@kernel
def _count(code: int, low: int, high: int) -> int:
    count = 0
    for line in range(4):
        if low <= code >> 4 * line & 15 <= high:
            count += 1
    return count


@kernel
def _threat(code: int, restricted: bool) -> int:
    fours = _count(code, CLOSED_4, OPEN_4)
    threes = _count(code, OPEN_3, WIDE_3)
    closed_threes = _count(code, CLOSED_3, CLOSED_3)
    lesser = _count(code, OPEN_2, CLOSED_3)
    if _count(code, LINE, LINE):
        return FIVE
    if restricted and (fours > 1 or _count(code, ILLEGAL, ILLEGAL)):
        return FORBIDDEN
    if restricted and threes > 1:
        return DOUBTFUL
    if fours > 1 or _count(code, OPEN_4, OPEN_4):
        return OPEN_FOUR
    if fours:
        return FOUR_THREE if threes else FOUR_PLUS if lesser else FOUR
    if threes:
        return THREE_THREE if threes > 1 else THREE_PLUS if lesser else THREE
    if closed_threes:
        return CLOSED_THREE_PLUS if lesser > 1 else CLOSED_THREE
    return TWO_TWO if lesser > 1 else TWO if lesser else QUIET


@kernel
def learn_traits(s: Patterns, code: int, seat: int) -> int:
    traits = threat = _threat(code, s.renju != 0 and seat == 0)
    for field in range(4):
        total = BIAS + s.threat_weights[16 * field + threat]
        if threat > DOUBTFUL:
            for line in range(4):
                total += s.shape_weights[16 * field + (code >> 4 * line & 15)]
        traits |= total << (4 + FIELD_BITS * field)
    s.traits_of[2 * code + seat] = traits
    return traits
