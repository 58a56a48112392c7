"""One line of moves in pos (`h8i9g7`), offset (`0,0, 1,-1`) or column (`4453`) notation."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from games.records.record import RecordError
from games.rules import Variant
from games.rules.notation import parse_column
from games.rules.values import Cell
from games.rules.words import gettext as _
from games.rules.words import ngettext

_POS_TOKEN = re.compile(r"([a-zA-Z])([0-9]{1,2})(?![0-9])|[\s,;-]+|[0-9]{1,4}\.")
_INTEGER = re.compile(r"[+-]?[0-9]{1,4}")
_MOVE_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,4}\.")
_COLUMNS = re.compile(r"[0-9\s,;-]+|[a-zA-Z\s,;-]+")
# Offsets have commas, and most have a zero or a minus sign.
_SURELY_COLUMNS = re.compile(r"(?:[1-9][0-9]*+\s*+)++|[a-zA-Z\s,;-]+")


def parse_line(text: str, variant: Variant, rows_from_top: bool = False) -> list[Cell]:
    """Read any of the notations. Every cell must be on the board."""
    if variant.gravity and "\t" not in text and _SURELY_COLUMNS.fullmatch(text):
        return parse_columns(text, variant)
    is_pos = any(char.isalpha() for char in text)
    moves = (_read_pos if is_pos else _read_offsets)(text, variant)
    for written, (row, col) in moves:
        if not (0 <= row < variant.height and 0 <= col < variant.width):
            message = _("{text} is off the {width}x{height} board")
            raise RecordError(
                message.format(text=written, width=variant.width, height=variant.height)
            )
    if is_pos and rows_from_top:
        return [(variant.height - 1 - row, col) for _, (row, col) in moves]
    return [cell for _, cell in moves]


def has_only_columns(text: str) -> bool:
    return bool(_COLUMNS.fullmatch(_MOVE_NUMBER.sub(" ", text)))


def parse_columns(text: str, variant: Variant) -> list[Cell]:
    """Where stones land that are dropped into these columns: letters, or numbers from 1."""
    words = re.findall("[0-9]+|[a-zA-Z]", _MOVE_NUMBER.sub(" ", text))
    if len(words) == 1 and variant.width < 10:
        words = list(words[0])
    cells: list[Cell] = []
    stones = Counter[int]()
    for word in words:
        col = parse_column(word, variant.width) if word.isalpha() else int(word[:4]) - 1
        if not 0 <= col < variant.width:
            message = _("{text} is not a column: they count from 1 to {last}")
            raise RecordError(message.format(text=word[:12], last=variant.width))
        stones[col] += 1
        if stones[col] > variant.height:
            message = _("move {number} is in column {column}, which is full")
            raise RecordError(message.format(number=len(cells) + 1, column=word))
        cells.append((variant.height - stones[col], col))
    return cells


def parse_pos(text: str, variant: Variant) -> list[Cell]:
    """Read pos notation, leaving it to the caller to judge cells that are off the board."""
    return [cell for _, cell in _read_pos(text, variant)]


def _read_pos(text: str, variant: Variant) -> list[tuple[str, Cell]]:
    moves = []
    at = 0
    while at < len(text):
        token = _POS_TOKEN.match(text, at)
        if token is None:
            message = _("expected a move such as h8, found {text}")
            raise RecordError(message.format(text=repr(text[at : at + 12])))
        if token[1]:
            cell = variant.height - int(token[2]), parse_column(token[1], variant.width)
            moves.append((token[0], cell))
        at = token.end()
    return moves


def _read_offsets(text: str, variant: Variant) -> list[tuple[str, Cell]]:
    """Read `dx,dy` pairs, counted rightwards and downwards from the centre of the board."""
    words = re.findall(r"[^\s,;]+", text.replace("−", "-"))
    for word in words:
        if not _INTEGER.fullmatch(word):
            message = _("expected a whole number, found {text}")
            raise RecordError(message.format(text=repr(word[:12])))
    if len(words) % 2:
        message = ngettext(
            "offsets come in pairs, but there is {count} number",
            "offsets come in pairs, but there are {count} numbers",
            len(words),
        )
        raise RecordError(message.format(count=len(words)))
    return [
        (f"{dx},{dy}", (int(dy) + variant.height // 2, int(dx) + variant.width // 2))
        for dx, dy in zip(words[::2], words[1::2], strict=True)
    ]


def format_offsets(cells: Iterable[Sequence[int]], variant: Variant) -> str:
    return ", ".join(
        f"{col - variant.width // 2},{row - variant.height // 2}" for row, col in cells
    )
