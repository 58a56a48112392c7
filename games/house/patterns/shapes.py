"""From a cell's neighbours to its shapes.

Shapes are derived from the win rule, by trying every further stone, so no rule has a table.
That work is done on a picture, which holds what a key does but has a bit for each seat's stone.
"""

from games.house.kernels import kernel, seldom
from games.house.patterns.state import (
    CLOSED_1,
    CLOSED_2,
    CLOSED_3,
    CLOSED_4,
    DEAD,
    ILLEGAL,
    LINE,
    OPEN_1,
    OPEN_2,
    OPEN_3,
    OPEN_4,
    REACH,
    STONE_KEYS,
    WIDE_2,
    WIDE_3,
    WIDEST_2,
    Patterns,
)
from games.rules.grid import EMPTY, WALL


@kernel
def _bit(offset: int, seat: int) -> int:
    """A picture's bit for a stone of `seat` this many steps along the line. A wall has both."""
    return 1 << (2 * REACH * seat + REACH + offset - (1 if offset > 0 else 0))


@kernel
def _neighbour(picture: int, offset: int) -> int:
    if abs(offset) > REACH:
        return WALL
    if picture & _bit(offset, 0):
        return WALL if picture & _bit(offset, 1) else 0
    return 1 if picture & _bit(offset, 1) else EMPTY


@kernel
def _trimmed(s: Patterns, picture: int, seat: int) -> int:
    """The picture with walls over all that cannot matter, so that few need working out."""
    for sign in (-1, 1):
        cut_off = False
        for distance in range(1, REACH + 1):
            other = _neighbour(picture, sign * distance)
            blocker = other != seat and other != EMPTY
            if cut_off or distance > s.reach or (blocker and not s.caro):
                picture |= _bit(sign * distance, 0) | _bit(sign * distance, 1)
            cut_off = cut_off or blocker
    return picture


@kernel
def _finished(s: Patterns, picture: int, seat: int) -> int:
    """The shape of a run of k or more through the middle; 0 if the run is shorter."""
    before, after = -1, 1
    while _neighbour(picture, before) == seat:
        before -= 1
    while _neighbour(picture, after) == seat:
        after += 1
    run = after - before - 1
    if run < s.k:
        return 0
    if run > s.k and s.exact_seats >> seat & 1:
        return ILLEGAL if s.renju else DEAD
    closed = _neighbour(picture, before) == 1 - seat and _neighbour(picture, after) == 1 - seat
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
def shape(s: Patterns, picture: int, seat: int) -> int:
    """What a stone of `seat` makes in the middle: one short of the best that a further one can."""
    known = s.shape_of[2 * picture + seat]
    if known:
        return known
    trimmed = _trimmed(s, picture, seat)
    result = _finished(s, picture, seat) if trimmed == picture else shape(s, trimmed, seat)
    if result == 0:
        best = ways = first = last = 0
        for offset in range(-REACH, REACH + 1):
            if offset and _neighbour(picture, offset) == EMPTY:
                grown = shape(s, picture | _bit(offset, seat), seat)
                if grown == WIDE_3:
                    grown = OPEN_3
                elif WIDE_2 <= grown <= WIDEST_2:
                    grown = OPEN_2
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
                if shape(s, picture | _bit(offset, 1 - seat), seat) < CLOSED_4:
                    result = CLOSED_4
    s.shape_of[2 * picture + seat] = result
    return result


@kernel
def key_of_stone(offset: int, seat: int) -> int:
    """What a stone of `seat` this many steps along the line adds to a key."""
    return (seat + 1) * 3 ** (2 * abs(offset) - (1 if offset > 0 else 2))


@kernel
def key_of_walls(before: int, after: int) -> int:
    """The key of an empty line with walls at these distances, where 0 is out of reach."""
    return (before * (REACH + 1) + after) * STONE_KEYS


@kernel
def _picture(key: int) -> int:
    before, after = divmod(key // STONE_KEYS, REACH + 1)
    picture = 0
    for distance in range(1, REACH + 1):
        for offset, wall in ((-distance, before), (distance, after)):
            key, digit = divmod(key, 3)
            for seat in range(2):
                if digit == seat + 1 or distance == wall:
                    picture |= _bit(offset, seat)
    return picture


@seldom
def _learn_shapes(s: Patterns, key: int) -> int:
    both = 0
    for seat in range(2):
        made = shape(s, _picture(key), seat)
        # A lone stone's prospects change with nearly every move nearby, and matter little.
        both |= (DEAD if CLOSED_1 <= made <= OPEN_1 else made) << 4 * seat
    s.shapes_of[key] = both
    return both


@kernel
def shapes_at(s: Patterns, key: int) -> int:
    """Seat 0's shape in the low four bits, and seat 1's above them."""
    both = s.shapes_of[key]
    return both if both else _learn_shapes(s, key)
