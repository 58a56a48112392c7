"""Takes positions from the solver's table, where each game leaves thousands with their values."""

import numpy as np

from games.house.bitboards.position import SLOTS, Bitboards
from games.house.bitboards.solver import AT_MOST_SHIFT, BOUND, KEY_SHIFT, ZERO

STONES = range(6, 25)
UNBEATEN = 0.85  # The worth of a position that is only known not to be lost. Most such are won.

# A row for each position. `worth` is to the mover: 1 for a win, and 0 for a loss.
EXAMPLE = np.dtype([("mine", "i8"), ("taken", "i8"), ("worth", "f4"), ("exact", "?")])


def harvest(state: Bitboards, most: int, rng: np.random.Generator) -> np.ndarray:
    """Empty a compiled state's table. Of each number of stones, `most` positions are taken."""
    table = np.asarray(state.solved)
    places = rng.permutation(np.flatnonzero(table))
    entries = table[places]
    table.fill(0)
    keys = ((entries >> KEY_SHIFT) - 1) * SLOTS + places // 2
    # A key has a bit on top of each column, and all that lies under it is taken.
    taken = np.zeros_like(keys)
    for _ in range(state.height):
        taken = ((keys | taken) >> 1) & state.board
    at_least, at_most = (entries & BOUND) - ZERO, (entries >> AT_MOST_SHIFT & BOUND) - ZERO
    found = np.empty(len(keys), EXAMPLE)
    found["mine"], found["taken"] = keys & taken, taken
    cases = [at_least > 0, at_most < 0, at_least == at_most, at_least == 0]
    found["worth"] = np.select(cases, [1, 0, 0.5, UNBEATEN], 1 - UNBEATEN)
    found["exact"] = np.any(cases[:3], 0)
    stones = np.bitwise_count(taken)
    return np.concatenate([found[stones == number][:most] for number in STONES])
