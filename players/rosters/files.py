"""From an uploaded file or pasted text to a table."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from web.text import decode

from .columns import HEADER_WITHIN, find_header
from .table import MAX_BYTES, MAX_ROWS, Row, Table, TooLarge, Unreadable, filled_rows
from .workbooks import OLE, ZIP, read_workbook

_DELIMITERS = "\t;,|"
_ADVICE = "Choose the file's encoding, or save it as “CSV UTF-8” or as an .xlsx workbook."
_FOREIGN = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich-text document",
    b"<?xml": "an XML file",
    b"<html": "a web page",
    b"<!DOC": "a web page",
    b"<table": "a web page",
}


def read_upload(file: IO[bytes], encoding: str = "") -> Table:
    return read_file(file.read(MAX_BYTES + 1), encoding)


def read_file(data: bytes, encoding: str = "", most_rows: int = MAX_ROWS) -> Table:
    """A CSV, TSV, xlsx, xls or ods file, told apart by its content and not by its name."""
    _check_size(len(data))
    if data.startswith((ZIP, OLE)):
        return read_workbook(data, most_rows)
    for mark, kind in _FOREIGN.items():
        if data.startswith(mark):
            raise Unreadable(f"This is {kind}. Save the roster as .xlsx or CSV.")
    try:
        text, guess = decode(data, encoding)
    except UnicodeError as error:
        raise Unreadable(f"{str(error).capitalize()}. {_ADVICE}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable(
            f"Line {line} holds a NUL byte: this is not text, or it is UTF-16 or UTF-32. {_ADVICE}"
        )
    return read_pasted(text, most_rows)._replace(source="text", guessed_encoding=guess)


def read_pasted(text: str, most_rows: int = MAX_ROWS) -> Table:
    _check_size(len(text))
    rows = filled_rows(_split(text, _delimiter(text)), most_rows)
    return Table(rows, "pasted lines", most_rows=most_rows)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"A roster may be at most {MAX_BYTES // 10**6} MB.")


def _delimiter(text: str) -> str:
    """The one that makes the best header; without a header, the first that most lines have.

    clevercsv goes by the shape of the rows alone, so it cuts a single column of names such as
    `Müller, Jörg` in two. Only the headings can tell that apart from two columns.
    """
    headers = {}
    for delimiter in _DELIMITERS:
        head = []
        with suppress(Unreadable):
            for row in islice(_split(text, delimiter), 2 * HEADER_WITHIN):
                head.append(row)
        if header := find_header(filled_rows(head)):
            headers[delimiter] = len(header.roles), len(header.cells)
    if headers:
        return max(headers, key=headers.__getitem__)
    lines = text.splitlines()[:200]
    return max(_DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in lines))


def _split(text: str, delimiter: str) -> Iterator[Row]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text, newline=None)
        ended = True

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # The reader asks for a line past the last only while it is inside quotes.
            if ended:
                raise csv.Error
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise Unreadable(
            f'Line {line} opens a quotation mark (") that is never closed, or is far too long.'
        ) from None
