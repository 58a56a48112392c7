"""A series' table and prize lists as files."""

from typing import Any

from players.models.player import AFFILIATION
from tournaments.exports import files
from tournaments.exports.reports import account_name, prizes_sheet
from tournaments.models import Series
from tournaments.queries.events import affiliation_of
from tournaments.queries.season.categories import Category, cut_by
from tournaments.queries.season.table import SeriesRow, SeriesTable, series_table
from web.refusals import Refusal
from web.sheets import Sheet, Value

REPORTS = ("standings", "prizes")


@files.in_english
def export_series(
    series: Series, report: str, extension: str, *, category: Category | None, viewer: Any
) -> files.Download:
    if report not in REPORTS or extension not in files.TABLE_TYPES:
        detail = "The files to choose from are standings and prizes, as csv, xlsx or json."
        raise Refusal(404, "not_found", detail)
    files.check_cut(report, category)
    table = series_table(series, viewer)
    if report == "prizes":
        sheet = prizes_sheet(series, table.rows, viewer)
    else:
        rows = cut_by(category, series, table.rows, viewer)
        sheet = _standings_sheet(table._replace(rows=rows), bool(category))
    content = files.encode_once(
        {"series": {"id": series.pk, "name": series.name}}, sheet, extension
    )
    name = files.file_name(series, f"{report}{files.cut_suffix(category)}.{extension}")
    return files.Download(name, files.MEDIA_TYPES[extension], content)


def _standings_sheet(table: SeriesTable, is_cut: bool) -> Sheet:
    """An event's column is numbered, which keeps equal names apart and any name from a formula."""
    columns = ["category_rank"] * is_cut + ["rank", "label", "player", "points"]
    columns += [f"{number}. {t.name}" for number, t in enumerate(table.events, 1)]
    rows = [[row.category_rank] * is_cut + _cells(row) for row in table.rows]
    return Sheet("Standings", [*columns, "dropped", *AFFILIATION], rows)


def _cells(row: SeriesRow) -> list[Value]:
    dropped = [f"#{n}" for n, each in enumerate(row.scores, 1) if each and not each.counted]
    return [
        *(row.rank, row.entry.plain_label, account_name(row.entry), row.points),
        *(each.points if each else None for each in row.scores),
        " ".join(dropped) or None,
        *(text or None for text in affiliation_of(row.entry).values()),
    ]
