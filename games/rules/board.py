"""The cells: where a stone may go, and whether it wins there. Knows nothing of turns."""

from itertools import compress

from .grid import EMPTY, grid_of, stones_of
from .lines import BLACK, Freestyle, WholeLine
from .notation import cell_name, column_name
from .values import Cell, IllegalMove, Move, Phase
from .variant import Variant
from .words import gettext as _

_CHARACTERS = b"01234567.\n".ljust(256)


class Board:
    """Read it with `board[row, col]` and `rows()`. Change it only through its `Game`."""

    def __init__(self, variant: Variant) -> None:
        rule = variant.win_rule
        if rule is Freestyle and variant.k == variant.width == variant.height:
            rule = WholeLine
        self._variant = variant
        self.width = variant.width
        self.height = variant.height
        self._gravity = variant.gravity
        self._restricted = BLACK if rule.has_fouls else None
        self._constrained = self._gravity or self._restricted is not None
        self._grid = grid = grid_of(variant.width, variant.height)
        self._stones = [stones_of(grid, seat) for seat in range(variant.seats)]
        self._cells = list(grid.blank)
        self._rule = rule(variant.k, variant.seats, grid, self._cells)
        self._screens = self._rule.screens
        self._landing_rows = [variant.height - 1] * variant.width
        self._run: range | None = None
        self._fouled = False  # Whether the last stone was a foul, where fouls lose.
        # Without gravity or fouls, the list of empty cells is kept up to date after its first use.
        # `_open_bits` has a bit for each, so counting the higher bits finds a cell in the list.
        self._open: list[Cell] = []
        self._open_bits = 0
        self._bits = grid.bits

    def __getitem__(self, cell: Cell) -> int | None:
        """The seat whose stone is on (row, col), or None."""
        row, col = cell
        if not (0 <= row < self.height and 0 <= col < self.width):
            raise IndexError(cell)
        value = self._cells[self._grid.index(row, col)]
        return None if value == EMPTY else value

    def rows(self) -> list[str]:
        """The rows from the top, with a seat's digit for a stone and "." for an empty cell."""
        return bytes(self._cells).translate(_CHARACTERS).decode().split()

    def winning_cell(self, seat: int) -> Cell | None:
        """A cell on which one more stone of `seat` would win, found by trying each."""
        for cell in self._open_cells(seat):
            self._place(seat, *cell)
            won = self._run
            self._remove(seat, *cell)
            if won:
                return cell
        return None

    def _place(self, seat: int, row: int, col: int) -> Move:
        """Put a stone down, or raise and change nothing. If it wins, `_run` is set."""
        try:
            if row < 0 or col < 0:
                raise self._off_board()
            index, move = self._stones[seat][row][col]
        except (IndexError, TypeError):
            raise self._off_board() from None
        cells = self._cells
        if cells[index] != EMPTY:
            raise IllegalMove("cell_taken", _taken(cell_name(*move[1:], self._variant)))
        if self._constrained:
            self._admit(index, move)
        cells[index] = seat
        if bits := self._open_bits:
            del self._open[-(bits >> index).bit_count()]
            self._open_bits = bits ^ self._bits[index]
        for a, b, c, d, step in self._screens[index]:
            if (cells[a] == seat and cells[b] == seat) or (cells[c] == seat and cells[d] == seat):
                self._run = self._run or self._rule.placed(index, seat, step)
        return move

    def _admit(self, index: int, move: Move) -> None:
        """Refuse a stone on an empty cell if it is a foul, or would float under gravity."""
        seat, row, col = move
        if seat == self._restricted and (foul := self._rule.foul(index)):
            if self._variant.fouls == "refuse":
                name = cell_name(row, col, self._variant)
                raise IllegalMove("forbidden_move", _(foul).format(cell=name))
            self._fouled = True
        if self._gravity:
            if row != self._landing_rows[col]:
                landing = cell_name(self._landing_rows[col], col, self._variant)
                detail = _("A stone in that column falls to {cell}.").format(cell=landing)
                raise IllegalMove("forbidden_move", detail)
            self._landing_rows[col] = row - 1

    def _admit_to_phase(self, phase: Phase, row: int, col: int) -> None:
        """Refuse a cell that the opening procedure does not take now, and say why."""
        whole = isinstance(row, int) and isinstance(col, int)
        if not (whole and 0 <= row < self.height and 0 <= col < self.width):
            raise self._off_board()
        if (row, col) not in phase.cells:
            raise IllegalMove("forbidden_move", self._why_not(phase, (row, col)))

    def _why_not(self, phase: Phase, cell: Cell) -> str:
        name = cell_name(*cell, self._variant)
        if phase.choices:
            # Translators: {choices} are the words that can be typed, which are English.
            message = _("A choice is due, not a stone: {choices}.")
            return message.format(choices=", ".join(phase.choices))
        if phase.step == "select":
            offers = ", ".join(cell_name(*offer, self._variant) for offer in phase.offered)
            message = _("{cell} was not offered. Keep one of {offers}.")
            return message.format(cell=name, offers=offers)
        if self[cell] is not None:
            return _taken(name)
        if cell in phase.offered:
            return _("{cell} has been offered already.").format(cell=name)
        if cell in phase.repeats:
            return _(
                "{cell} is symmetric to the offer {offer}: "
                "with the stones on the board, both make the same shape, mirrored or turned."
            ).format(cell=name, offer=cell_name(*phase.repeats[cell], self._variant))
        if phase.within == 1:
            centre = cell_name(*phase.cells[0], self._variant)
            message = _("Stone {stone} must be the centre, {cell}.")
            return message.format(stone=phase.stone, cell=centre)
        if phase.within:
            message = _("Stone {stone} must lie within the central {side}×{side} square.")
        else:
            message = _("Stone {stone} must lie outside the central {side}×{side} square.")
        return message.format(stone=phase.stone, side=phase.within or phase.outside)

    def _remove(self, seat: int, row: int, col: int) -> None:
        index = self._grid.index(row, col)
        self._cells[index] = EMPTY
        self._rule.removed(index, seat)
        self._run = None
        self._landing_rows[col] = row
        if bits := self._open_bits:
            self._open.insert(len(self._open) - (bits >> index).bit_count(), (row, col))
            self._open_bits = bits ^ self._bits[index]

    def _landing_row(self, col: int) -> int:
        if not self._gravity:
            raise IllegalMove("out_of_range", "A move needs a row, as this board has no gravity.")
        if not (isinstance(col, int) and 0 <= col < self.width):
            raise self._off_board()
        if self._landing_rows[col] < 0:
            detail = _("Column {letter} is full.").format(letter=column_name(col))
            raise IllegalMove("cell_taken", detail)
        return self._landing_rows[col]

    def _open_cells(self, seat: int) -> list[Cell]:
        if self._gravity:
            return [(row, col) for col, row in enumerate(self._landing_rows) if row >= 0]
        grid, values = self._grid, self._cells
        if values == grid.blank:
            cells, bits = [*grid.cells], grid.all_bits
        else:
            empty = [values[index] == EMPTY for index in grid.indexes]
            cells = [*compress(grid.cells, empty)]
            bits = sum(map(grid.bits.__getitem__, compress(grid.indexes, empty)))
        if not self._constrained:
            self._open, self._open_bits = [*cells], bits
        for cell in self._forbidden(seat):
            cells.remove(cell)
        return cells

    def _forbidden(self, seat: int) -> list[Cell]:
        if seat != self._restricted:
            return []
        return [self._grid.cell(index) for index in self._rule.suspects() if self._rule.foul(index)]

    def _is_shut_out(self, seat: int) -> bool:
        """Whether every empty cell is forbidden. The first one tried nearly always settles it."""
        if seat != self._restricted:
            return False
        for index in self._grid.indexes:
            if self._cells[index] == EMPTY and not self._rule.foul(index):
                return False
        return True

    def _off_board(self) -> IllegalMove:
        last = cell_name(0, self.width - 1, self._variant)
        detail = _(
            "That is off the board, which has rows 0 to {row} "
            "and columns 0 to {column} (a1 to {cell})."
        ).format(row=self.height - 1, column=self.width - 1, cell=last)
        return IllegalMove("out_of_range", detail)


def _taken(name: str) -> str:
    return _("{cell} is taken.").format(cell=name)
