"""A position as windows: stretches of k cells, each live while only one seat has stones in it.

Window `4 * cell + line` starts at that cell. Placing a stone updates the windows through it, and
with them each seat's tally: for the whole board, and for each cell over the windows through it.
"""

from games.house.kernels import SIZE, State, array, kernel
from games.rules.grid import EMPTY

# A tally packs three sums over live windows: their worth, those two stones short, those one short.
TWO_SHORT = 1 << 28
ONE_SHORT = 1 << 44
WORTH = TWO_SHORT - 1

CERTAIN = 1 << 20  # The chance of a window being filled at random, in fixed point.


class Windows(State):
    seats: int
    stones_per_turn: int
    stones_left: int
    gravity: int
    exact_seats: int  # A bit for each seat whose line must be exactly k.
    caro: int
    pairs: int  # Whether any live window two stones short is a win in one turn.
    blockable: int  # Whether the Erdős-Selfridge bound holds.
    hero: int  # The search takes all other seats for one team against this one.
    breadth: int  # How many moves of the hero are tried,
    reply_breadth: int  # and of the others; 0 gives up on any line that leaves them a free move.
    untouched: int  # Windows with no stone in them.
    next_seat = array("i8", 8)
    landing = array("i8", 64)  # Under gravity, the cell a stone falls to in each column.
    tally_of = array("i8", 64)  # By a window's stones.
    chance_of = array("i8", 64)
    totals = array("i8", 8)
    chances = array("i8", 8)
    tallies = array("i8", 8 * SIZE)  # By seat * SIZE + cell.
    room = array("i2", SIZE)  # Untouched windows through each cell.
    owner = array("i1", 4 * SIZE)
    owned = array("i1", 4 * SIZE)
    spoilers = array("i1", 4 * SIZE)  # Others' stones; 1 more if the window leaves the board.


@kernel
def _recount(s: Windows, window: int, seat: int, old: int, new: int) -> None:
    """A window's stones, as they count for `seat`, have changed."""
    change = s.tally_of[new] - s.tally_of[old]
    s.totals[seat] += change
    s.chances[seat] += s.chance_of[new] - s.chance_of[old]
    index = seat * SIZE + (window >> 2)
    step = s.steps[window & 3]
    for _ in range(s.k):
        s.tallies[index] += change
        index += step


@kernel
def _add_room(s: Windows, window: int, change: int) -> None:
    s.untouched += change
    cell = window >> 2
    step = s.steps[window & 3]
    for _ in range(s.k):
        s.room[cell] += change
        cell += step


@kernel
def clear(s: Windows) -> None:
    """Set up the windows of the empty board in `cells`."""
    s.untouched = 0
    for seat in range(s.seats):
        s.totals[seat] = s.chances[seat] = 0
        for cell in range(s.first, s.last):
            s.tallies[seat * SIZE + cell] = s.room[cell] = 0
    for window in range(4 * s.first, 4 * s.last):
        length = 0
        while length < s.k and s.cells[(window >> 2) + length * s.steps[window & 3]] == EMPTY:
            length += 1
        s.owned[window] = 0
        s.spoilers[window] = 1 if length < s.k else 0
        if length == s.k:
            _add_room(s, window, 1)


@kernel
def place(s: Windows, cell: int, seat: int) -> None:
    s.cells[cell] = seat
    s.hash ^= s.zobrist[seat * SIZE + cell]
    s.empties -= 1
    if s.gravity:
        s.landing[cell % s.steps[1]] -= s.steps[1]
    for line in range(4):
        step = 4 * s.steps[line]
        window = 4 * cell + line
        for _ in range(s.k):
            if window < 4 * s.first:
                break
            owned = s.owned[window]
            if s.spoilers[window]:
                s.spoilers[window] += 1
            elif owned and s.owner[window] != seat:
                s.spoilers[window] = 1
                _recount(s, window, s.owner[window], owned, 0)
            else:
                if owned == 0:
                    s.owner[window] = seat
                    _add_room(s, window, -1)
                s.owned[window] = owned + 1
                _recount(s, window, seat, owned, owned + 1)
            window -= step


@kernel
def lift(s: Windows, cell: int, seat: int) -> None:
    """The inverse of the last `place`."""
    s.cells[cell] = EMPTY
    s.hash ^= s.zobrist[seat * SIZE + cell]
    s.empties += 1
    if s.gravity:
        s.landing[cell % s.steps[1]] += s.steps[1]
    for line in range(4):
        step = 4 * s.steps[line]
        window = 4 * cell + line
        for _ in range(s.k):
            if window < 4 * s.first:
                break
            owned = s.owned[window]
            if s.spoilers[window]:
                s.spoilers[window] -= 1
                if s.spoilers[window] == 0:
                    _recount(s, window, s.owner[window], 0, owned)
            else:
                s.owned[window] = owned - 1
                _recount(s, window, seat, owned, owned - 1)
                if owned == 1:
                    _add_room(s, window, 1)
            window -= step


@kernel
def completes(s: Windows, cell: int, seat: int) -> bool:
    """Whether a stone of `seat` on this empty cell wins."""
    if s.tallies[seat * SIZE + cell] < ONE_SHORT:
        return False
    if not s.exact_seats >> seat & 1:
        return True
    for line in range(4):
        step = s.steps[line]
        after, before = cell + step, cell - step
        while s.cells[after] == seat:
            after += step
        while s.cells[before] == seat:
            before -= step
        closed = s.caro != 0 and s.cells[before] < EMPTY and s.cells[after] < EMPTY
        if after - before == (s.k + 1) * step and not closed:
            return True
    return False


@kernel
def winning_cell(s: Windows, seat: int, stones: int) -> int:
    """A cell with which `seat` wins at once, or starts a win with two `stones`; else 0."""
    if s.totals[seat] >= ONE_SHORT:
        if s.gravity:
            for column in range(s.steps[1] - 1):
                cell = s.landing[column]
                if cell >= s.first and completes(s, cell, seat):
                    return cell
        else:
            for cell in range(s.first, s.last):
                if s.cells[cell] == EMPTY and completes(s, cell, seat):
                    return cell
    if stones == 2 and s.pairs and s.totals[seat] >= TWO_SHORT:
        for cell in range(s.first, s.last):
            if s.cells[cell] == EMPTY and s.tallies[seat * SIZE + cell] >= TWO_SHORT:
                return cell
    return 0
