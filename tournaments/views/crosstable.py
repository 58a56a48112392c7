"""Everyone against everyone, or everyone round by round."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from tournaments.models import Stage, Tournament
from tournaments.queries import tables
from tournaments.queries.tables import Cell, Crosstable
from tournaments.views.frame import EventPage, event_page, number_in
from tournaments.views.panels import paged, panel

_CELLS_A_PAGE = 5000
_MOST_ROWS = 250
# More meetings of one pair than this show as their sum.
_MEETINGS_A_CELL = 4


@panel
def crosstable(event: Tournament, *, stage: Stage, number: int | None = None) -> dict[str, Any]:
    whole = tables.crosstable(stage)
    lines = [(table, at) for table in whole for at in range(len(table.standings))]
    width = max((len(table.columns) for table in whole), default=1)
    size = max(1, min(_MOST_ROWS, _CELLS_A_PAGE // max(width, 1)))
    context = paged(lines, size, number, f"stage={stage.number}&")
    shown: dict[int, dict[str, Any]] = {}
    for table, at in context["rows"]:
        if table.group not in shown:
            places = {row.entry.pk: place for place, row in enumerate(table.standings, 1)}
            columns = range(1, len(table.columns) + 1)
            shown[table.group] = {"table": table, "columns": columns, "places": places, "lines": []}
        group = shown[table.group]
        cells = _cells(table, at, group["places"], event.points_win)
        group["lines"].append((at + 1, table.standings[at], cells))
    return context | {"groups": list(shown.values())}


def _cells(table: Crosstable, at: int, places: dict[int, int], win: float) -> SafeString:
    """A row's cells. A template would take most of a second over a large table."""
    drawn = []
    for column, meetings in enumerate(table.row(at)):
        if not table.by_round and column == at:
            drawn.append('<td class="self"></td>')
        elif len(meetings) > _MEETINGS_A_CELL:
            drawn.append(f"<td>{sum(cell.points or 0 for cell in meetings):g}</td>")
        else:
            marks = [_mark(cell, places if table.by_round else None, win) for cell in meetings]
            drawn.append(f"<td>{''.join(marks)}</td>")
    return mark_safe("".join(drawn))


def _mark(cell: Cell, places: dict[int, int] | None, win: float) -> str:
    kind = "open" if cell.points is None else {0: "lost", win: "won"}.get(cell.points, "drawn")
    against = escape(", ".join(entry.label for entry in cell.opponents))
    title = f' title="against {against}"' if against else ""
    mark = f'<span class="mark {kind}"{title}>{escape(cell.text or "·")}</span>'
    if places is None or not cell.opponents:
        return mark
    numbers = ",".join(str(places[entry.pk]) for entry in cell.opponents)
    side = ("f" if cell.first else "s") if len(cell.opponents) == 1 else ""
    return f"{mark}<small>{numbers}{side}</small>"


@event_page
def crosstable_page(page: EventPage) -> HttpResponse:
    stage = page.stage_among(page.leagues, "crosstable")
    table = crosstable(page, stage=stage, number=number_in(page.request, "page") or 1)
    return page.render("crosstable", stage=stage, table=table)


urlpatterns = [
    path(
        "tournaments/<str:tournament_id>/crosstable/", crosstable_page, name="tournament-crosstable"
    )
]
