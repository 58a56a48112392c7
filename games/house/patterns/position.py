"""Placing and lifting stones, which keeps every empty cell's shapes and traits up to date."""

from games.house.kernels import CELL, SIZE, kernel
from games.house.patterns.shapes import key_bit, learn_traits, shape
from games.house.patterns.state import (
    DOUBTFUL,
    FIELD,
    FIELD_BITS,
    FIVE,
    FORBIDDEN,
    OFF_TURN,
    ON_TURN,
    OPEN_3,
    OPEN_4,
    REACH,
    THREAT,
    WIDE_3,
    Patterns,
)
from games.rules.grid import EMPTY, WALL

# Masking changes no index, but shows the compiler that it need not allow for negative ones.
KEY = (1 << 4 * REACH) - 1
CODE = (1 << 16) - 1


@kernel
def field(traits: int, which: int) -> int:
    return traits >> (4 + FIELD_BITS * which) & FIELD


@kernel
def threat_at(s: Patterns, cell: int, seat: int) -> int:
    return s.traits[(2 * cell + seat) & (2 * SIZE - 1)] & THREAT


@kernel
def has(s: Patterns, seat: int, threat: int) -> bool:
    return s.threat_counts[16 * seat + threat] > 0


@kernel
def traits_for(s: Patterns, code: int, seat: int) -> int:
    traits = s.traits_of[2 * code + seat]
    return traits if traits else learn_traits(s, code, seat)


@kernel
def recoded(s: Patterns, cell: int, seat: int, line: int, key: int) -> int:
    """The cell's code if this were its key along `line`."""
    made = s.shape_of[2 * key + seat]
    if made == 0:
        made = shape(s, key, seat)
    return s.codes[2 * cell + seat] & ~(15 << 4 * line) | made << 4 * line


@kernel
def _set_traits(s: Patterns, cell: int, seat: int, new: int) -> None:
    old = s.traits[2 * cell + seat]
    s.traits[2 * cell + seat] = new
    s.threat_counts[16 * seat + (old & THREAT)] -= 1
    s.threat_counts[16 * seat + (new & THREAT)] += 1
    s.on_turn[seat] += field(new, ON_TURN) - field(old, ON_TURN)
    s.off_turn[seat] += field(new, OFF_TURN) - field(old, OFF_TURN)
    if new & THREAT == FIVE:
        s.last_five[seat] = cell


@kernel
def clear(s: Patterns) -> None:
    """Set up the empty board in `cells`."""
    for index in range(32):
        s.threat_counts[index] = 0
    for index in range(SIZE):
        s.killers[index] = 0
    s.on_turn[0] = s.on_turn[1] = s.off_turn[0] = s.off_turn[1] = s.mover = 0
    for cell in range(s.first, s.last):
        s.traits[2 * cell] = s.traits[2 * cell + 1] = 0
        if s.cells[cell] == WALL:
            continue
        for line in range(4):
            key = 0
            for offset in range(-s.reach, s.reach + 1):
                if s.cells[cell + offset * s.steps[line]] == WALL:
                    key |= key_bit(offset, 0) | key_bit(offset, 1)
            s.keys[4 * cell + line] = key
            for seat in range(2):
                s.codes[2 * cell + seat] = recoded(s, cell, seat, line, key)
        for seat in range(2):
            _set_traits(s, cell, seat, traits_for(s, s.codes[2 * cell + seat], seat))


@kernel
def pass_turn(s: Patterns) -> None:
    s.mover = 1 - s.mover
    s.hash ^= s.zobrist[2]


@kernel
def _toggle(s: Patterns, cell: int, owner: int) -> None:
    """Tell the empty cells in reach that a stone has come or gone.

    Taken cells are skipped: stones are lifted in reverse order, so theirs will be right again.
    """
    s.hash ^= s.zobrist[owner * SIZE + cell]
    for ray in range(8):
        line = ray >> 1
        sign = 2 * (ray & 1) - 1
        step = sign * s.steps[line]
        other = cell
        for distance in range(1, s.reach + 1):
            other = (other + step) & CELL
            if s.cells[other] == EMPTY:
                key = (s.keys[4 * other + line] ^ key_bit(-sign * distance, owner)) & KEY
                s.keys[4 * other + line] = key
                for seat in range(2):
                    code = recoded(s, other, seat, line, key) & CODE
                    if code != s.codes[2 * other + seat]:
                        s.codes[2 * other + seat] = code
                        _set_traits(s, other, seat, traits_for(s, code, seat))
            elif s.cells[other] == WALL:
                break


@kernel
def place(s: Patterns, cell: int) -> None:
    s.cells[cell] = s.mover
    s.empties -= 1
    for seat in range(2):
        _set_traits(s, cell, seat, 0)
    _toggle(s, cell, s.mover)
    pass_turn(s)


@kernel
def lift(s: Patterns, cell: int) -> None:
    """The inverse of the last `place`."""
    pass_turn(s)
    _toggle(s, cell, s.mover)
    for seat in range(2):
        _set_traits(s, cell, seat, s.traits_of[2 * s.codes[2 * cell + seat] + seat])
    s.empties += 1
    s.cells[cell] = EMPTY


@kernel
def is_forbidden(s: Patterns, cell: int) -> bool:
    """Whether the mover may not play on this empty cell. `games.rules.renju` states the rule."""
    threat = threat_at(s, cell, s.mover)
    if threat != DOUBTFUL:
        return threat == FORBIDDEN
    code = s.codes[2 * cell]
    place(s, cell)
    pass_turn(s)
    real_threes = 0
    for line in range(4):
        if OPEN_3 <= code >> 4 * line & 15 <= WIDE_3:
            for sign in (-1, 1):
                end = cell
                while s.cells[end] == 0:
                    end += sign * s.steps[line]
                straight = s.cells[end] == EMPTY and s.codes[2 * end] >> 4 * line & 15 == OPEN_4
                if straight and threat_at(s, end, 0) != FIVE and not is_forbidden(s, end):
                    real_threes += 1
                    break
    pass_turn(s)
    lift(s, cell)
    return real_threes > 1
