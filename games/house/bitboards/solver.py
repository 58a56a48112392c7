"""The exact value of a position, by questions of yes or no.

A win is worth the number of cells that are empty before its last stone, so that sooner is better.
A loss is worth as much below 0, and a draw 0.
"""

from games.house.bitboards.judgement import list_moves
from games.house.bitboards.position import (
    MOST_COLUMNS,
    SLOTS,
    Bitboards,
    key_of,
    safe_moves,
    threats,
)
from games.house.bitboards.zugzwang import NO_CEILING, ceiling
from games.house.kernels import kernel, take_best

CAREFUL_STONES = 20  # With so many still to search, a good order of moves saves more than it costs.

# An entry packs, from the top: the key's quotient in 45 bits, a quarter of the empty cells in 4,
# and what the value is known to be at most and at least, in 7 each and counted from `ZERO`.
BOUND = 127
ZERO = 64
AT_MOST_SHIFT = 7
_UNKNOWN = BOUND << AT_MOST_SHIFT
_EMPTIES_SHIFT = 14
KEY_SHIFT = 18


@kernel
def recall(s: Bitboards, key: int) -> int:
    """The position's entry, which is a new one if the table has none."""
    slot, check = 2 * (key % SLOTS), key // SLOTS + 1
    if s.solved[slot] >> KEY_SHIFT == check:
        return s.solved[slot]
    if s.solved[slot + 1] >> KEY_SHIFT == check:
        return s.solved[slot + 1]
    return check << KEY_SHIFT | _UNKNOWN


@kernel
def remember(s: Bitboards, key: int, entry: int, empties: int, goal: int, reached: bool) -> None:
    """Of a slot's two entries, one is for the position that was dearest, and one for the latest."""
    if reached:
        entry &= ~BOUND
        entry |= goal + ZERO
    else:
        entry &= ~_UNKNOWN
        entry |= (goal - 1 + ZERO) << AT_MOST_SHIFT
    slot, size = 2 * (key % SLOTS), empties >> 2
    if (s.solved[slot] >> _EMPTIES_SHIFT) & 15 > size:
        slot += 1
    elif s.solved[slot] >> KEY_SHIFT != entry >> KEY_SHIFT:
        s.solved[slot + 1] = s.solved[slot]
    s.solved[slot] = entry | size << _EMPTIES_SHIFT


@kernel
def reaches(s: Bitboards, mine: int, taken: int, danger: int, empties: int, goal: int) -> bool:
    """Whether the position is worth at least `goal` to the mover."""
    s.nodes += 1
    safe = safe_moves(s, taken, danger)
    if safe == 0:
        return goal <= min(0, 1 - empties)
    if goal <= min(0, 3 - empties):
        return True
    if goal > max(0, empties - 2) or s.nodes > s.limit:
        return False
    if safe & (safe - 1) == 0:
        made = threats(s, mine | safe, taken | safe)
        return not reaches(s, taken ^ mine, taken | safe, made, empties - 1, 1 - goal)
    if goal >= 0 and ceiling(s, mine, taken, danger, empties) < min(goal, NO_CEILING):
        return False
    key = key_of(s, mine, taken)
    entry = recall(s, key)
    if goal + ZERO <= entry & BOUND:
        return True
    if goal + ZERO > (entry >> AT_MOST_SHIFT) & BOUND:
        return False
    start, reached = empties * MOST_COLUMNS, False
    end = list_moves(s, mine, taken, safe, empties, empties - abs(goal) >= CAREFUL_STONES)
    for index in range(start, end):
        column = take_best(s, index, end)
        move, made = safe & s.columns[column], s.threats_after[start + column]
        reached = not reaches(s, taken ^ mine, taken | move, made, empties - 1, 1 - goal)
        if s.nodes > s.limit:
            return False
        if reached:
            break
    remember(s, key, entry, empties, goal, reached)
    return reached
