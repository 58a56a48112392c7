"""Read a list of entrants as people really save one. Nothing here touches the database."""

from .files import read_file, read_pasted
from .rows import Person, Roster, parse
from .table import MAX_BYTES, MAX_ROWS, Remark, Table, TooLarge, Unreadable

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Person",
    "Remark",
    "Roster",
    "Table",
    "TooLarge",
    "Unreadable",
    "parse",
    "read_file",
    "read_pasted",
]
