"""Cell names such as "h8": the column's letter, then the row counted from 1 at the top."""

import re
from string import ascii_letters

from games.rules.values import Cell

_NAME = re.compile(r"([a-zA-Z])\s*([1-9][0-9]?)")


def cell_name(row: int, col: int) -> str:
    """Columns run a to z, then A to Z."""
    if not (0 <= row < len(ascii_letters) and 0 <= col < len(ascii_letters)):
        raise ValueError("Only rows and columns from 0 to 51 have names.")
    return f"{ascii_letters[col]}{row + 1}"


def parse_cell(text: str) -> Cell:
    """The (row, col) that `cell_name` gives this name. Capitals are columns 26 to 51."""
    match = _NAME.fullmatch(text.strip())
    if match is None:
        raise ValueError("A cell is a column letter and a row number, such as b2.")
    return int(match[2]) - 1, ascii_letters.index(match[1])
