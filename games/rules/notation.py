"""Cell names such as "h8": the column's letter, then the row counted from 1 at the bottom.

Players write cells this way. The library and the API count rows from 0 at the top.
"""

import re
from string import ascii_letters, ascii_lowercase

from .values import Cell, IllegalMove
from .variant import Variant
from .words import gettext as _

_NAME = re.compile(r"([a-zA-Z])\s*([1-9][0-9]?)")


def column_name(col: int) -> str:
    """Columns run a to z, then A to Z."""
    return ascii_letters[col]


def row_name(row: int, height: int) -> str:
    return str(height - row)


def cell_name(row: int, col: int, variant: Variant) -> str:
    if not (0 <= row < variant.height and 0 <= col < variant.width):
        raise ValueError(f"({row}, {col}) is off the board, so it has no name.")
    return column_name(col) + row_name(row, variant.height)


def parse_column(letter: str, width: int) -> int:
    """A capital is the same column as its small letter, unless the board needs both."""
    return ascii_letters.index(letter if width > len(ascii_lowercase) else letter.lower())


def parse_cell(text: str, variant: Variant) -> Cell:
    """The (row, col) that `cell_name` gives this name. Off the board, it raises IllegalMove."""
    match = _NAME.fullmatch(text.strip())
    if match is None:
        raise ValueError(_("A cell is a column letter and a row number, such as b2."))
    row, col = variant.height - int(match[2]), parse_column(match[1], variant.width)
    if row < 0 or col >= variant.width:
        last = cell_name(0, variant.width - 1, variant)
        detail = _("That is off the board, which runs from a1 to {cell}.").format(cell=last)
        raise IllegalMove("out_of_range", detail)
    return row, col
