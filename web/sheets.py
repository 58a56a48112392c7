"""Tables as CSV or xlsx, in which a user's text can never become a formula."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from web.child import run_in_child

Value = str | int | float | None

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# A workbook of more cells than this takes longer to write than a child process takes to start.
_LARGE_WORKBOOK = 20_000
_WORKBOOK_SECONDS = 300

# A lone dash is no formula, and is how Moodle writes "none".
_FORMULA_START = re.compile(r"(?!-\Z)\s*[=+\-@＝＋－＠]|[\t\r\n]")
# A spreadsheet set to split on semicolons starts a new cell after one.
_FORMULA_INSIDE = re.compile(r"(?<=[;\t\r\n])(?=[\s\"]*[=+\-@])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Sheet(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Value]]


def as_file(sheet: Sheet, extension: str) -> bytes:
    """`extension` is one of `MEDIA_TYPES`."""
    if extension == "csv":
        return as_csv(sheet)
    if len(sheet.rows) * len(sheet.columns) <= _LARGE_WORKBOOK:
        return as_xlsx(sheet)
    return run_in_child(as_xlsx, sheet, timeout=_WORKBOOK_SECONDS, lane=None)


def as_csv(sheet: Sheet) -> bytes:
    """UTF-8 with the byte order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_defused, sheet.columns))
    writer.writerows(map(_defused, row) for row in sheet.rows)
    return text.getvalue().encode("utf-8-sig")


def _defused(value: Value) -> Value:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    value = _FORMULA_INSIDE.sub("'", value)
    return f"'{value}" if _FORMULA_START.match(value) else value


def as_xlsx(sheet: Sheet) -> bytes:
    # Imported here because it is slow to load and most processes never write a workbook.
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    page = book.create_sheet(sheet.title)

    def text(value: str, bold: bool = False) -> Cell:
        cell = WriteOnlyCell(page, _NOT_IN_XML.sub("", value))
        # openpyxl takes "=1+1" for a formula and "#N/A" for an error unless told.
        cell.data_type = "s"
        if bold:
            cell.font = Font(bold=True)
        return cell

    page.freeze_panes = "A2"
    for at, column in enumerate(zip(sheet.columns, *sheet.rows[:200], strict=True), 1):
        width = max(len(str(value or "")) for value in column)
        page.column_dimensions[get_column_letter(at)].width = min(width + 3, 50)
    page.append([text(column, bold=True) for column in sheet.columns])
    for row in sheet.rows:
        page.append([text(value) if isinstance(value, str) else value for value in row])
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
