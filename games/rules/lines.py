"""What every win rule answers, and the rule that asks for nothing but a line.

A rule looks only at the lines through the stone just placed. Most stones are nowhere near a win,
and a call would cost more than seeing that. So a rule gives the board `screens`, and is asked only
about a direction in which the stone passes its screen.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import ClassVar

from .grid import EMPTY, Grid
from .words import gettext_noop

BLACK, WHITE = 0, 1

# By index: for each direction, two pairs of cells and the step. A stone passes if its seat holds
# both cells of either pair.
Screens = list[tuple[tuple[int, int, int, int, int], ...]]


@lru_cache(maxsize=32)
def _screens(grid: Grid, reach: int, steps: tuple[int, ...]) -> Screens:
    at = list(range(len(grid.blank)))  # one object for each number keeps the table small
    screens: Screens = [()] * len(at)
    for n in grid.indexes:
        screens[n] = tuple(
            (at[n - s], at[n - reach * s], at[n + s], at[n + reach * s], s) for s in steps
        )
    return screens


class WinRule:
    """The class describes a rule, and an instance applies it to the cells of one board."""

    name: ClassVar[str]  # As variants store it, in at most 12 characters.
    # Both are marked with `gettext_noop`, and may contain {k}.
    goal: ClassVar[str]  # The rule in a sentence for players.
    gist = ""  # A few words that tell it from freestyle.
    sketch: tuple[str, ...] = ()  # Its icon's rows. Digits are seats, and "x" is a foul.
    aliases = ""  # A pattern for what else records call it, in lower case.
    only_k: int | None = None  # The one length of line for which it is defined.
    has_fouls = False  # Whether `foul` can bar Black from a cell.
    # Black's stones forbid at most this many cells each. A rule may give a bound, for speed.
    fouls_per_stone = 1 << 16

    # The house's searches know a rule only by the two traits below and by renju's fouls. Where
    # those are not the whole rule, the house asks the referee for wins and claims no proofs.
    searchable = False
    exact_seats = 0  # A bit for each seat whose line must not be longer than k.
    needs_open_end = False  # Whether opposing stones at both ends spoil such an exact line.

    def __init__(self, k: int, seats: int, grid: Grid, cells: list[int]) -> None:
        self.k = k
        self.grid = grid
        self.cells = cells
        # A run of k reaches k // 2 cells to one side of each of its stones.
        self.screens = _screens(grid, 2 if self.k > 3 else 1, grid.steps)

    def placed(self, index: int, seat: int, step: int) -> range | None:
        """The winning line through a new stone in this direction, if there is one."""
        cells, before, after = self.cells, index - step, index + step
        while cells[after] == seat:
            after += step
        while cells[before] == seat:
            before -= step
        if after - before <= self.k * step:
            return None
        run = range(before + step, after, step)
        return run if self.wins(run, seat) else None

    def removed(self, index: int, seat: int) -> None:
        """Forget a stone. Only a rule that keeps counts has anything to forget."""

    def wins(self, run: range, seat: int) -> bool:
        """Whether an unbroken run of k or more stones wins."""
        cells = self.cells
        if self.needs_open_end and cells[run.start - run.step] < EMPTY and cells[run.stop] < EMPTY:
            return False
        return len(run) == self.k or not self.exact_seats >> seat & 1

    def foul(self, index: int) -> str | None:
        """Why Black may not play on this empty cell, if so: a marked sentence with {cell}."""
        return None

    def suspects(self) -> Iterable[int]:
        """The empty cells that can be fouls at all. A rule may narrow them down, for speed."""
        return (index for index in self.grid.indexes if self.cells[index] == EMPTY)


class Freestyle(WinRule):
    name = "freestyle"
    goal = gettext_noop("A line of {k} or more wins: across, down or diagonal.")
    aliases = r"0$|.*free-? ?style"
    searchable = True


class WholeLine(Freestyle):
    """Freestyle where k = width = height, so that a count per line and seat decides."""

    def __init__(self, k: int, seats: int, grid: Grid, cells: list[int]) -> None:
        super().__init__(k, seats, grid, cells)
        self.counts = [[0] * (2 * self.k + 2) for _ in range(seats)]
        self.screens = _screens(grid, 0, (0,))  # every stone passes once, to be counted

    def placed(self, index: int, seat: int, step: int) -> range | None:
        counts = self.counts[seat]
        won = None
        for line, first, along in self._lines_through(index):
            counts[line] += 1
            if counts[line] == self.k and won is None:
                won = range(first, first + self.k * along, along)
        return won

    def removed(self, index: int, seat: int) -> None:
        for line, _, _ in self._lines_through(index):
            self.counts[seat][line] -= 1

    def _lines_through(self, index: int) -> list[tuple[int, int, int]]:
        """Each line's number, first cell and step."""
        k, origin = self.k, self.grid.origin
        across, down, falling, rising = self.grid.steps
        row, col = self.grid.cell(index)
        lines = [(row, index - col, across), (k + col, origin + col, down)]
        if row == col:
            lines.append((2 * k, origin, falling))
        if row + col == k - 1:
            lines.append((2 * k + 1, origin + k - 1, rising))
        return lines
