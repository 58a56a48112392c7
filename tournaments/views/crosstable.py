"""Everyone against everyone, or everyone round by round."""

from collections import Counter, defaultdict
from functools import cache
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tournaments.models import Entry, Stage, Tournament
from tournaments.queries import history
from tournaments.queries.references import references_of
from tournaments.queries.shared_standings import shared_competitor_standings
from tournaments.scoring.match_score import marks
from tournaments.scoring.results import BYE
from tournaments.scoring.scoresheet import Points
from tournaments.scoring.tally import MatchRecord, match_points
from tournaments.views.frame import EventPage, event_path, number_in
from tournaments.views.panels import paged, panel
from web.wording import decimal

_CELLS_A_PAGE = 5000
_MOST_ROWS = 250
# More meetings of one pair than this show as their sum.
_MEETINGS_A_CELL = 4


class Mark(NamedTuple):
    """One match from one player's side. `points` is None until it is over."""

    text: str
    points: float | None
    opponents: tuple[int, ...]
    first: bool = False


class _Words:
    """What the cells say, translated once for the table and not for each of its cells."""

    def __init__(self, entries: dict[int, Entry]) -> None:
        self._label = cache(lambda pk: entries[pk].label)
        self._comma = pgettext("between the items of a list", ", ")
        self._against = _("against {names}")
        self._titles: dict[tuple[int, ...], str] = {(): ""}
        self.bye = escape(pgettext("in a narrow cell", "bye"))
        self.absent = escape(pgettext("in a narrow cell", "absent"))
        self.first = escape(pgettext("one letter for: moved first", "f"))
        self.second = escape(pgettext("one letter for: moved second", "s"))

    def title(self, opponents: tuple[int, ...]) -> str:
        """The attribute that names a mark's opponents."""
        if opponents not in self._titles:
            names = self._comma.join(self._label(pk) for pk in opponents)
            self._titles[opponents] = f' title="{escape(self._against.format(names=names))}"'
        return self._titles[opponents]


@panel
def crosstable(event: Tournament, *, stage: Stage, number: int | None = None) -> dict[str, Any]:
    matches, table = history.records(stage), shared_competitor_standings(event, stage)
    entries, points = {row.competitor: row.entry for row in table}, history.outline(stage).points
    references = references_of(stage)
    entries |= {entry.pk: entry for entry in references}
    # The table may be a moment older than the matches, and so lack someone who has just entered.
    matches = [match for match in matches if entries.keys() >= set(match.lineup)]
    by_round = not stage.rules.all_play_all or event.variant.seats > 2
    sizes: Counter[int] = Counter()
    line_of = {}
    for row in table:
        sizes[row.group] = line_of[row.competitor] = sizes[row.group] + 1
    widths = {group: stage.rounds_paired if by_round else size for group, size in sizes.items()}
    size = max(1, min(_MOST_ROWS, _CELLS_A_PAGE // max([1, *widths.values()])))
    context = paged(table, size, number, f"stage={stage.number}&")
    # A large table has tens of thousands of cells, so only those of this page's rows are made.
    cells: dict[int, dict[int, list[Mark]]] = {
        row.competitor: defaultdict(list) for row in context["rows"]
    }
    words = _Words(entries)
    for match in matches:
        for pk in cells.keys() & match.lineup:
            mark = _mark_of(match, pk, points, words)
            cells[pk][match.round if by_round else line_of[mark.opponents[0]]].append(mark)
    absences = stage.sitting_out.filter(round__lte=stage.rounds_paired, entry__in=cells)
    for pk, round, half in absences.values_list("entry", "round", "points"):
        cells[pk][round] = [Mark(words.absent, points.draw if half else 0, ())]
    # Where the column says who the opponent is, the cell need not.
    numbers = line_of if by_round and not references else None
    groups: dict[int, dict[str, Any]] = {}
    for row in context["rows"]:
        line, columns = line_of[row.competitor], range(1, widths[row.group] + 1)
        drawn = [
            '<td class="self"></td>'
            if column == line and not by_round
            else _cell(cells[row.competitor][column], numbers, points.win, words)
            for column in columns
        ]
        group = groups.setdefault(row.group, {"number": row.group, "columns": columns, "lines": []})
        group["lines"].append((line, row, mark_safe("".join(drawn))))
    return context | {
        "groups": list(groups.values()),
        "by_round": by_round,
        "references": references,
    }


def _mark_of(match: MatchRecord, pk: int, points: Points, words: _Words) -> Mark:
    side, size, outcome = match.lineup.index(pk), len(match.lineup), match.outcome
    text = words.bye if outcome == BYE else outcome and marks(outcome, match.results, size)[side]
    scored = match_points(outcome, size, points)[side] if outcome else None
    return Mark(text, scored, tuple(other for other in match.lineup if other != pk), side == 0)


def _cell(meetings: list[Mark], line_of: dict[int, int] | None, win: float, words: _Words) -> str:
    """Drawn here, as a template would take most of a second over a large table."""
    if len(meetings) > _MEETINGS_A_CELL:
        return f"<td>{decimal(sum(mark.points or 0 for mark in meetings), 2)}</td>"
    html = ""
    for text, points, opponents, first in meetings:
        kind = {None: "open", 0: "lost", win: "won"}.get(points, "drawn")
        html += f'<span class="mark {kind}"{words.title(opponents)}>{text or "·"}</span>'
        if line_of and opponents:
            side = (words.first if first else words.second) if len(opponents) == 1 else ""
            html += f"<small>{','.join(str(line_of[pk]) for pk in opponents)}{side}</small>"
    return f"<td>{html}</td>"


def crosstable_page(page: EventPage) -> HttpResponse:
    stage = page.stage_among(page.leagues, "crosstable")
    table = crosstable(page, stage=stage, number=number_in(page.request.GET, "page") or 1)
    return page.render("crosstable", stage=stage, table=table)


urlpatterns = [event_path("crosstable/", crosstable_page, "tournament-crosstable")]
