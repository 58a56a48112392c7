"""A position as a person reads it: the lines that each seat is building, and where they lead."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import dist

from games.rules import Game
from games.rules.grid import EMPTY, grid_of
from games.rules.values import Cell

# A window draws the eye this many times more for each stone that it is nearer to a win.
PULL = 8.0
# Stopping a rival's line appeals a little less than extending the like of one's own,
DEFENCE = 0.6
# unless it would win in the rival's next turn.
ALARM = 100.0
# Only settles ties, and places a stone where no line is left to build.
NEARNESS = 1e-9


@dataclass(frozen=True)
class Line:
    """One seat's stones in a row, column or diagonal of the board, where they may still win."""

    seat: int
    diagonal: bool
    # The empty cells of each stretch of k that holds the seat's stones and no others.
    windows: list[list[Cell]]
    # The stones of the fullest window, how many more it needs, and whether they have a gap.
    stones: list[Cell]
    lacking: int
    broken: bool

    def presses(self, stones_per_turn: int) -> bool:
        """Whether it wins in one turn, or one more stone makes two such wins: an open three."""
        ways = sum(len(window) == self.lacking for window in self.windows)
        return self.lacking <= stones_per_turn + (ways > 1)


def lines_in(game: Game) -> list[Line]:
    variant, staying = game.variant, game.seats_in()
    grid, k = grid_of(variant.width, variant.height), variant.k
    cells = list(grid.blank)
    for seat, row, col in game.moves:
        cells[grid.index(row, col)] = seat
    starts: dict[tuple[int, int, int], set[int]] = defaultdict(set)
    for seat, row, col in game.moves:
        index = grid.index(row, col)
        # Along each of the grid's steps, one of these four numbers stays the same.
        for step, which in zip(grid.steps, (row, col, row - col, row + col), strict=True):
            starts[seat, step, which].update(range(index, max(0, index - k * step), -step))
    lines = []
    for (seat, step, _), firsts in starts.items():
        exact, windows = variant.win_rule.exact_seats >> seat & 1, []
        for first in sorted(firsts) if seat in staying else ():
            end = first + k * step
            held = cells[first:end:step]
            if held.count(seat) + held.count(EMPTY) < k:
                continue
            if not (exact and seat in (cells[first - step], cells[end])):
                windows.append(range(first, end, step))
        if windows:
            gaps = [[grid.cell(at) for at in window if cells[at] == EMPTY] for window in windows]
            fullest = windows[gaps.index(min(gaps, key=len))]
            stones = [at for at in fullest if cells[at] == seat]
            broken = any(later - at > step for at, later in pairwise(stones))
            diagonal = step in grid.steps[2:]
            lines.append(
                Line(seat, diagonal, gaps, [*map(grid.cell, stones)], k - len(stones), broken)
            )
    return lines


def appeal(game: Game, lines: Iterable[Line]) -> dict[Cell, float]:
    """How much each legal cell draws the eye of the player on turn, who sees only these lines."""
    variant = game.variant
    focus = (
        game.moves[-1][1:] if game.moves else ((variant.height - 1) / 2, (variant.width - 1) / 2)
    )
    pull = {cell: NEARNESS / (1 + dist(cell, focus)) ** 2 for cell in game.legal_moves()}
    for line in lines:
        rival = line.seat != game.to_move
        for window in line.windows:
            worth = PULL ** (variant.k - len(window))
            if rival:
                worth *= ALARM if len(window) <= variant.stones_per_turn else DEFENCE
            for cell in window:
                if cell in pull:
                    pull[cell] += worth
    return pull


def gifts(game: Game, lines: Iterable[Line]) -> set[Cell]:
    """Under gravity, the cells beneath those on which a rival would win."""
    rivals = (line for line in lines if line.seat != game.to_move and game.variant.gravity)
    wins = (window[0] for line in rivals for window in line.windows if len(window) == 1)
    return {(row + 1, col) for row, col in wins}
