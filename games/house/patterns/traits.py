"""From a cell's four shapes to its traits: the threat that they make, and their weights."""

from games.house.kernels import kernel, seldom
from games.house.patterns.state import (
    APPEALS,
    BY_PAIR,
    BY_THREAT,
    CLOSED_2,
    CLOSED_3,
    CLOSED_4,
    CLOSED_THREE,
    CLOSED_THREE_PLUS,
    CODE_SHIFT,
    DOUBTFUL,
    FEATURES,
    FIVE,
    FORBIDDEN,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    ILLEGAL,
    KIND,
    KIND_SHIFT,
    LINE,
    OPEN_2,
    OPEN_3,
    OPEN_4,
    OPEN_FOUR,
    QUIET,
    THREE,
    THREE_PLUS,
    THREE_THREE,
    TWO,
    TWO_TWO,
    WIDE_3,
    WIDTH,
    Patterns,
)


@kernel
def _count(code: int, low: int, high: int) -> int:
    """How many of the four shapes lie from `low` to `high`."""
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
def _sorted(code: int) -> int:
    result = 0
    for made in range(LINE + 1):
        for _ in range(_count(code, made, made)):
            result = result << 4 | made
    return result


@kernel
def list_features(s: Patterns, code: int, threat: int) -> int:
    """Put a cell's features into `features`, and return how many there are.

    With k of 5 or more an empty board has none, so its size does not sway the judgement.
    """
    count = 0
    if threat != QUIET:
        s.features[0] = BY_THREAT + threat
        count = 1
    for line in range(4):
        one = code >> 4 * line & 15
        if one >= CLOSED_2 and threat > DOUBTFUL:
            s.features[count] = one
            count += 1
            for earlier in range(line):
                other = code >> 4 * earlier & 15
                if other >= CLOSED_2:
                    high, low = max(one, other) - CLOSED_2, min(one, other) - CLOSED_2
                    s.features[count] = BY_PAIR + high * (high + 1) // 2 + low
                    count += 1
    return count


@kernel
def _learn_kind(s: Patterns, code: int, seat: int) -> int:
    threat = _threat(code, s.renju != 0 and seat == 0)
    s.kinds += 1  # Kind 0 is a taken cell, which weighs nothing.
    for index in range(list_features(s, code, threat)):
        row = seat * FEATURES + s.features[index]
        for lane in range(WIDTH):
            s.first_of_kind[s.kinds * WIDTH + lane] += s.first_weights[row * WIDTH + lane]
        for lane in range(APPEALS):
            s.appeal_of_kind[s.kinds * APPEALS + lane] += s.appeal_weights[row * APPEALS + lane]
    return s.kinds << KIND_SHIFT | threat


@kernel
def _place_of(code: int, seat: int) -> int:
    """Where in `traits_of`. Skewed, or the common codes would share a few cache lines."""
    return 2 * (code + (code >> 8)) + seat


@seldom
def _learn_traits(s: Patterns, code: int, seat: int) -> int:
    model = _sorted(code)
    if s.traits_of[_place_of(model, seat)] == 0:
        s.traits_of[_place_of(model, seat)] = _learn_kind(s, model, seat)
    s.traits_of[_place_of(code, seat)] = s.traits_of[_place_of(model, seat)]
    return s.traits_of[_place_of(code, seat)]


@kernel
def traits_for(s: Patterns, code: int, seat: int) -> int:
    seat &= s.renju  # Elsewhere the seats are alike.
    known = s.traits_of[_place_of(code, seat)]
    return code << CODE_SHIFT | (known if known else _learn_traits(s, code, seat))


@kernel
def kind_of(traits: int) -> int:
    return traits >> KIND_SHIFT & KIND


@kernel
def shape_along(traits: int, line: int) -> int:
    return traits >> CODE_SHIFT + 4 * line & 15


@kernel
def reshaped(s: Patterns, traits: int, seat: int, line: int, shapes: int) -> int:
    """What these traits become if `shapes_at` gives these shapes along `line`."""
    change = shape_along(traits, line) ^ shapes >> 4 * seat & 15
    return traits_for(s, traits >> CODE_SHIFT ^ change << 4 * line, seat)
