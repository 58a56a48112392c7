"""Placing and lifting stones, which keeps every empty cell's traits up to date."""

from games.house.kernels import SIZE, kernel
from games.house.patterns.shapes import key_of_walls, shapes_at
from games.house.patterns.state import (
    DOUBTFUL,
    FIVE,
    FORBIDDEN,
    OPEN_3,
    OPEN_4,
    THREAT,
    WIDE_3,
    WIDTH,
    Patterns,
)
from games.house.patterns.traits import reshaped, shape_along, traits_for
from games.rules.grid import EMPTY, WALL


@kernel
def threat_at(s: Patterns, cell: int, seat: int) -> int:
    return s.traits[2 * cell + seat] & THREAT


@kernel
def has(s: Patterns, seat: int, threat: int) -> bool:
    """Whether one more stone of `seat` can make this threat. So a four on the board has FIVE."""
    return s.threat_counts[2 * threat + seat] > 0


@kernel
def _set_traits(s: Patterns, slot: int, old: int, new: int) -> None:
    s.traits[slot] = new
    s.threat_counts[2 * (old & THREAT) + (slot & 1)] -= 1
    s.threat_counts[2 * (new & THREAT) + (slot & 1)] += 1


@kernel
def _change(s: Patterns, entry: int, slot: int, old: int, new: int) -> None:
    """Give a slot new traits, and write that into this entry of the log."""
    s.log_slots[entry], s.log_before[entry], s.log_after[entry] = slot, old, new
    _set_traits(s, slot, old, new)
    if new & THREAT == FIVE:
        s.last_five[slot & 1] = slot >> 1


@kernel
def _wall_within_reach(s: Patterns, cell: int, step: int) -> int:
    for distance in range(1, s.reach + 1):
        if s.cells[cell + distance * step] == WALL:
            return distance
    return 0


@kernel
def clear(s: Patterns) -> None:
    """Set up the empty board in `cells`, as if one move had made it."""
    for index in range(32):
        s.threat_counts[index] = 0
    s.mover = s.last_five[0] = s.last_five[1] = entry = 0
    for index in range(s.first + s.last):  # The walls above and below are equally deep.
        s.killers[index] = s.traits[2 * index] = s.traits[2 * index + 1] = 0
        for line in range(4):
            s.keys[4 * index + line] = s.history[4 * index + line] = 0
    for cell in range(s.first, s.last):
        if s.cells[cell] == WALL:
            continue
        for line in range(4):
            before = _wall_within_reach(s, cell, -s.steps[line])
            after = _wall_within_reach(s, cell, s.steps[line])
            s.keys[4 * cell + line] = key_of_walls(before, after)
        for seat in range(2):
            code = 0
            for line in range(4):
                code |= (shapes_at(s, s.keys[4 * cell + line]) >> 4 * seat & 15) << 4 * line
            _change(s, entry, 2 * cell + seat, 0, traits_for(s, code, seat))
            entry += 1
    s.log_ends[s.empties + 1], s.log_ends[s.empties] = 0, entry
    s.played[s.empties + 1] = s.played[s.empties] = 0
    s.summed = s.empties + 1
    for lane in range(2 * WIDTH):
        s.sums[s.summed * 2 * WIDTH + lane] = s.first_biases[lane]


@kernel
def pass_turn(s: Patterns) -> None:
    s.mover = 1 - s.mover
    s.hash ^= s.zobrist[2]


@kernel
def _tell(s: Patterns, end: int, cell: int, line: int, stone: int) -> int:
    """Add a stone to a cell's key, and note each seat whose shape there has changed.

    A wrongly guessed branch costs more than a needless write. So both seats are noted, and the
    list grows only where it should.
    """
    key = s.keys[4 * cell + line]
    s.keys[4 * cell + line] = key + stone
    shapes = shapes_at(s, key + stone)
    changed = (shapes ^ shapes_at(s, key)) * (s.cells[cell] == EMPTY)
    # A note packs the cell, the line, both shapes and the seat.
    s.notes[end] = note = (4 * cell + line) << 9 | shapes << 1
    end += changed & 15 != 0
    s.notes[end] = note + 1
    return end + (changed > 15)


@kernel
def place(s: Patterns, cell: int) -> None:
    """Play the mover's stone: update the keys around it, then the traits whose shapes changed."""
    start, owner = s.log_ends[s.empties], s.mover
    s.empties -= 1
    s.cells[cell] = owner
    s.hash ^= s.zobrist[owner * SIZE + cell]
    for seat in range(2):
        _change(s, start + seat, 2 * cell + seat, s.traits[2 * cell + seat], 0)
    end = 2  # Notes are numbered as their entries in the log, of which the cell has taken two.
    stone = owner + 1  # `key_of_stone(-distance, owner)`, kept up as the distance grows.
    for distance in range(1, s.reach + 1):
        for line in range(4):
            away = distance * s.steps[line]
            end = _tell(s, end, cell + away, line, stone)
            end = _tell(s, end, cell - away, line, 3 * stone)
        stone *= 9
    for index in range(2, end):
        note = s.notes[index]
        seat, line = note & 1, note >> 9 & 3
        slot = 2 * (note >> 11) + seat
        old = s.traits[slot]
        _change(s, start + index, slot, old, reshaped(s, old, seat, line, note >> 1))
    s.log_ends[s.empties], s.played[s.empties] = start + end, cell
    pass_turn(s)


@kernel
def lift(s: Patterns, cell: int) -> None:
    """The inverse of the last `place`."""
    pass_turn(s)
    owner = s.mover
    stone = owner + 1
    for distance in range(1, s.reach + 1):
        for line in range(4):
            away = distance * s.steps[line]
            s.keys[4 * (cell + away) + line] -= stone
            s.keys[4 * (cell - away) + line] -= 3 * stone
        stone *= 9
    for entry in range(s.log_ends[s.empties + 1], s.log_ends[s.empties]):
        _set_traits(s, s.log_slots[entry], s.log_after[entry], s.log_before[entry])
    s.hash ^= s.zobrist[owner * SIZE + cell]
    s.cells[cell] = EMPTY
    s.empties += 1
    s.summed = max(s.summed, s.empties)


@kernel
def is_forbidden(s: Patterns, cell: int) -> bool:
    """Whether the mover may not play on this empty cell. `games.rules.renju` states the rule."""
    threat = threat_at(s, cell, s.mover)
    if threat != DOUBTFUL:
        return threat == FORBIDDEN
    traits = s.traits[2 * cell]
    place(s, cell)
    pass_turn(s)
    real_threes = 0
    for line in range(4):
        if OPEN_3 <= shape_along(traits, line) <= WIDE_3:
            for sign in (-1, 1):
                end = cell
                while s.cells[end] == 0:
                    end += sign * s.steps[line]
                straight = shape_along(s.traits[2 * end], line) == OPEN_4
                if straight and threat_at(s, end, 0) != FIVE and not is_forbidden(s, end):
                    real_threes += 1
                    break
    pass_turn(s)
    lift(s, cell)
    return real_threes > 1
