"""A position, with the cells on which each seat's stones would be near to a win.

A set of cells is an integer with a bit for each. A window is k cells in a line that a seat can
still win with: none holds an opposing stone, and filling them would not make too long a line.
"""

from collections.abc import Iterator
from functools import lru_cache

from games.rules import Game, Variant
from games.rules.grid import EMPTY, Grid, grid_of
from games.rules.lines import BLACK
from games.rules.renju import REACH, shape_of
from games.rules.values import Cell

# The sets that are kept for each seat. In five in a row, a stone on such a cell makes:
FIVE = 0  # the winning line;
FOUR = 1  # at least a four, which is a window that lacks one stone;
THREE = 2  # at least a window that lacks two;
FORK = 3  # two different winning cells in one line;
CROWDED = 4  # four or more stones among k cells, even where those are no window.
_KINDS = 5


def is_solvable(variant: Variant) -> bool:
    """Whether windows and renju's fouls are all there is to the variant."""
    rule = variant.win_rule
    alternating = variant.seats == 2 and variant.stones_per_turn == 1 and variant == variant.plain
    return alternating and variant.k > 3 and rule.searchable and not rule.needs_open_end


def each(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


class _Lines(dict[int, int]):
    """Maps a line's code to all its sets, packed into one integer. It is filled on demand.

    A code is the line's number, and above that a bit for each of its cells and each seat.
    """

    NUMBER_BITS = 9

    def __init__(self, variant: Variant, grid: Grid) -> None:
        self.k, self.exact_seats = variant.k, variant.win_rule.exact_seats
        self.side, self.size = max(grid.width, grid.height), grid.height * grid.stride
        on_board = {index - grid.origin for index in grid.indexes}
        self.cells: list[list[int]] = []
        # By seat and cell: each line's direction and number, and what a stone adds to its code.
        self.through: list[list[list[tuple[int, int, int]]]] = [
            [[] for _ in range(self.size)] for _ in range(2)
        ]
        for direction, step in enumerate(grid.steps):
            for first in (cell for cell in sorted(on_board) if cell - step not in on_board):
                line = [first]
                while line[-1] + step in on_board:
                    line.append(line[-1] + step)
                for seat in range(2):
                    for place, cell in enumerate(line, self.NUMBER_BITS + seat * self.side):
                        self.through[seat][cell].append((direction, len(self.cells), 1 << place))
                self.cells.append(line)

    def __missing__(self, code: int) -> int:
        stones, number = divmod(code, 1 << self.NUMBER_BITS)
        white, black = divmod(stones, 1 << self.side)
        line, packed = self.cells[number], 0
        sets = self._sets(len(line), black, white, 0) + self._sets(len(line), white, black, 1)
        for kind, places in enumerate(sets):
            if places:
                packed |= sum(1 << line[place] for place in each(places)) << kind * self.size
        self[code] = packed
        return packed

    def _sets(self, length: int, mine: int, theirs: int, seat: int) -> list[int]:
        sets, pairs = [0] * _KINDS, set()
        for start in range(length - self.k + 1):
            window = (1 << self.k) - 1 << start
            lacking = window & ~mine
            count = lacking.bit_count()
            if window & theirs or not 0 < count <= 3:
                continue
            if count <= 2:
                sets[CROWDED] |= lacking
            if self.exact_seats >> seat & 1 and mine & (window << 1 | window >> 1) & ~window:
                continue
            if count == 2 and lacking not in pairs:
                sets[FORK] |= sets[FOUR] & lacking
                pairs.add(lacking)
            for kind in range(count - 1, THREE + 1):
                sets[kind] |= lacking
        return sets


_lines_of = lru_cache(maxsize=8)(_Lines)
_MOST_CACHED_LINES = 100_000


class Threats:
    """A game's stones. Cells are numbered as in its grid, less the wall above the board."""

    def __init__(self, game: Game) -> None:
        variant = game.variant
        self._grid = grid = grid_of(variant.width, variant.height)
        self._lines = lines = _lines_of(variant, grid)
        if len(lines) > _MOST_CACHED_LINES:
            lines.clear()
        self._values = list(grid.blank)
        self._rule = variant.win_rule(variant.k, 2, grid, self._values)
        self._codes = list(range(len(lines.cells)))
        self._directions = [0] * 4
        self._in_any = self._in_two = 0
        self._shifts = [
            [(seat * _KINDS + n) * lines.size for n in range(_KINDS)] for seat in (0, 1)
        ]
        self._floor = (1 << grid.width) - 1 << (grid.height - 1) * grid.stride
        self.gravity, self.has_fouls = variant.gravity, variant.win_rule.has_fouls
        self.board = self.empty = grid.all_bits >> grid.origin
        self.stones = [0, 0]
        for seat, row, col in game.moves:
            self.place(self.number((row, col)), seat)

    def number(self, cell: Cell) -> int:
        return self._grid.index(*cell) - self._grid.origin

    def cell(self, number: int) -> Cell:
        return self._grid.cell(number + self._grid.origin)

    def place(self, cell: int, seat: int) -> None:
        self._flip(cell, seat)
        self._values[cell + self._grid.origin] = seat

    def lift(self, cell: int, seat: int) -> None:
        self._flip(cell, seat)
        self._values[cell + self._grid.origin] = EMPTY

    def _flip(self, cell: int, seat: int) -> None:
        lines, codes, directions = self._lines, self._codes, self._directions
        for direction, number, stone in lines.through[seat][cell]:
            old = codes[number]
            codes[number] = new = old ^ stone
            directions[direction] ^= lines[old] ^ lines[new]
        self.empty ^= 1 << cell
        self.stones[seat] ^= 1 << cell
        a, b, c, d = directions
        self._in_any, self._in_two = a | b | c | d, (a | b) & (c | d) | a & b | c & d

    def of(self, seat: int, kind: int) -> int:
        return self._in_any >> self._shifts[seat][kind] & self.board

    def crossings(self, seat: int, kind: int) -> int:
        """The cells that are of this kind in two or more directions."""
        return self._in_two >> self._shifts[seat][kind] & self.board

    def forks(self, seat: int) -> int:
        """The cells on which a stone makes two winning cells, if the seat has none yet."""
        return self.of(seat, FORK) | self.crossings(seat, FOUR)

    def open_cells(self) -> int:
        """Where a stone may go, fouls aside."""
        if not self.gravity:
            return self.empty
        return ((self.board ^ self.empty) >> self._grid.stride | self._floor) & self.empty

    def is_foul(self, cell: int, seat: int) -> bool:
        if not self.has_fouls or seat != BLACK:
            return False
        suspects = self.crossings(BLACK, THREE) | self.of(BLACK, CROWDED)
        return bool(suspects >> cell & 1 and self._rule.foul(cell + self._grid.origin))

    def is_delicate(self, cell: int) -> bool:
        """Whether a stone that is far from this cell may decide if it is a foul.

        That is so where Black would make two threes, as either may be false.
        """
        if not self.has_fouls or not self.crossings(BLACK, THREE) >> cell & 1:
            return False
        index, values = cell + self._grid.origin, self._values
        lines = (values[index - REACH * s : index + REACH * s + 1 : s] for s in self._grid.steps)
        return sum(bool(shape_of(tuple(line)).straighteners) for line in lines) > 1
