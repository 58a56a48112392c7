"""Renju's forbidden points, which bind Black (seat 0) alone.

In order: exactly five wins whatever else it makes; then an overline, two fours or two real
threes are forbidden. A three is real if one more stone makes it a straight four, and that stone
is not itself forbidden and makes no five.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .grid import EMPTY
from .lines import BLACK, WinRule
from .words import gettext_noop

REACH = 5  # The furthest cell that decides whether a five through a point is an overline.
FIVE = "five"
_OVERLINE = gettext_noop("{cell} is forbidden: it would make an overline.")
_TWO_FOURS = gettext_noop("{cell} is forbidden: it would make two fours.")
_TWO_THREES = gettext_noop("{cell} is forbidden: it would make two open threes.")
_IS_BLACK = bytes(value == BLACK for value in range(256))
_SUSPICION = bytes((0, 0, 1, 2, 2, 2, 2)).ljust(256, b"\0")


class Renju(WinRule):
    name = "renju"
    goal = gettext_noop(
        "Five in a row wins. Black, who starts, may not make two open threes or two "
        "fours at once, nor a line of six; those points are marked with a cross."
    )
    # Translators: Sums up renju, which has forbidden moves.
    gist = gettext_noop("with fouls")
    sketch = (".0.1", "0x0.", ".0.1", "1.1.")
    aliases = r"4$|.*renju|rif\b|soos[yõo]rv|taraguchi|yamaguchi|tarannikov|sakata|连珠|連珠"
    only_k = 5
    searchable = has_fouls = True
    fouls_per_stone = 8  # A foul has three black stones within three steps, and a stone 24 cells.
    exact_seats = 1 << BLACK

    def foul(self, index: int) -> str | None:
        shape = verdict(self.cells, self.grid.steps, index)
        return None if shape == FIVE else shape

    def suspects(self) -> Iterator[int]:
        """The few empty points that can be forbidden at all.

        Within three steps, such a point has two black stones on each of two lines, or three on one.
        The board is read as one integer with a byte a cell, to count for all cells at once.
        """
        cells, size = self.cells, len(self.cells)
        black = int.from_bytes(bytes(cells).translate(_IS_BLACK), "big")
        total = 0
        for step in self.grid.steps:
            bits = 8 * step
            three = black + (black << bits) + (black << 2 * bits)
            near = (three << bits) + (three >> 3 * bits)
            total += int.from_bytes(near.to_bytes(size, "big").translate(_SUSPICION), "big")
        for index, suspicion in enumerate(total.to_bytes(size, "big")):
            if suspicion > 1 and cells[index] == EMPTY:
                yield index


class Shape(NamedTuple):
    """What a black stone makes along one line."""

    run: int
    fours: int
    straighteners: tuple[int, ...]  # Offsets at which one more stone makes a straight four.


def verdict(cells: list[int], steps: Sequence[int], index: int) -> str | None:
    """FIVE, or why a black stone on this empty point is forbidden, or None."""
    lines, stones = [], 0
    for step in steps:
        line = cells[index - REACH * step : index + REACH * step + 1 : step]
        if (count := line.count(BLACK)) > 1:  # Most lines are too empty to make even a three.
            lines.append((step, line))
            stones += count
    if stones < 4:  # A five or a foul takes four more stones in one line, or two in each of two.
        return None
    longest = fours = 0
    threes = []
    for step, line in lines:
        run, line_fours, straighteners = shape_of(tuple(line))
        if run == 5:
            return FIVE
        if run > longest:
            longest = run
        fours += line_fours
        if straighteners:
            threes.append((step, straighteners))
    if longest > 5:
        return _OVERLINE
    if fours > 1:
        return _TWO_FOURS
    if len(threes) < 2:
        return None
    cells[index] = BLACK
    real = sum(
        any(verdict(cells, steps, index + offset * step) is None for offset in straighteners)
        for step, straighteners in threes
    )
    cells[index] = EMPTY
    return _TWO_THREES if real > 1 else None


@lru_cache(maxsize=1 << 15)
def shape_of(window: tuple[int, ...]) -> Shape:
    """The shape made by a black stone in the middle of eleven cells in a line."""
    line = list(window)
    line[REACH] = BLACK
    before, after = _ends(line)
    run = after - before - 1
    if run >= 5 or line.count(BLACK) < 3:
        return Shape(run, 0, ())
    if fives := _completions(line):
        # A straight four can be completed at both ends, yet is one four.
        return Shape(run, 1 if run == 4 else fives, ())
    straighteners = []
    for end in (before, after):
        if line[end] == EMPTY:
            line[end] = BLACK
            low, high = _ends(line)
            if high - low - 1 == 4 and _completions(line) == 2:
                straighteners.append(end - REACH)
            line[end] = EMPTY
    return Shape(run, 0, tuple(straighteners))


def _ends(line: list[int]) -> tuple[int, int]:
    """The places just outside the black run through the middle."""
    before = after = REACH
    while before >= 0 and line[before] == BLACK:
        before -= 1
    while after < len(line) and line[after] == BLACK:
        after += 1
    return before, after


def _completions(line: list[int]) -> int:
    """How many ends of the middle run, which is shorter than five, would make exactly five."""
    count = 0
    for end in _ends(line):
        if line[end] == EMPTY:
            line[end] = BLACK
            before, after = _ends(line)
            count += after - before - 1 == 5
            line[end] = EMPTY
    return count
