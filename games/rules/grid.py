"""How a board's cells lie in one flat list.

A wall surrounds the board, so a walk along a line stops by itself and needs no bounds check.
One column of wall serves as both the left and the right edge.
"""

from functools import lru_cache

from games.rules.values import Cell

EMPTY = 8  # Values below are seats.
WALL = 9
MARGIN = 6  # Rows of wall above and below: renju reads five steps to each side of a cell.


class Grid:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.stride = width + 1
        self.origin = MARGIN * self.stride
        self.steps = (1, self.stride, self.stride + 1, self.stride - 1)
        self.indexes = tuple(self.index(row, col) for row in range(height) for col in range(width))
        self.cells = tuple((index, self.cell(index)) for index in self.indexes)
        margin = [WALL] * self.origin
        self.blank = tuple(margin + ([EMPTY] * width + [WALL]) * height + margin)

    def index(self, row: int, col: int) -> int:
        return self.origin + row * self.stride + col

    def cell(self, index: int) -> Cell:
        return divmod(index - self.origin, self.stride)


grid_of = lru_cache(maxsize=64)(Grid)
