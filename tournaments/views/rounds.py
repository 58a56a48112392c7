"""Pairings, round by round, on screen and on paper."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.utils.translation import ngettext

from tournaments.models import Stage, Tournament
from tournaments.queries.by_name import matches_of
from tournaments.queries.matches import MatchRow, current_round, last_step, match_rows
from tournaments.views.frame import EventPage, event_path, number_in
from tournaments.views.panels import paged, panel
from web.lists import searched
from web.refusals import Refusal

PAGE_SIZE = 250
_LATEST_PAGE_SIZE = 50
_MOST_ROUND_BUTTONS = 16


def _round_context(stage: Stage, round: int, size: int, number: int | None) -> dict[str, Any]:
    # Brackets that are played side by side stand together, so they go by step.
    of_round = {"step" if stage.rules.eliminates else "round": round}
    matches = stage.matches.filter(**of_round).order_by("-bracket", "number", "board")
    context = paged(matches, size, number, f"stage={stage.number}&round={round}&")
    rows = match_rows(context["rows"])
    details = stage.round_set.filter(number=round).first()
    flagged = details is not None and bool(details.note)
    return context | {
        "rows": rows,
        "details": details,
        "rematches": _rematches(stage, round, rows) if flagged else set(),
        "absences": stage.absences.filter(round=round).select_related("entry__player"),
    }


def _rematches(stage: Stage, round: int, rows: list[MatchRow]) -> set[int]:
    """A forfeited match was no meeting (FIDE C.04.2)."""
    earlier = stage.matches.filter(round__lt=round).exclude(outcome__endswith="forfeit")
    met = {frozenset(lineup) for lineup in earlier.values_list("lineup", flat=True)}
    return {row.id for row in rows if not row.is_bye and frozenset(row.match.lineup) in met}


@panel
def pairings(
    event: Tournament, *, stage: Stage, round: int, size: int, number: int | None = None
) -> dict[str, Any]:
    return _round_context(stage, round, size, number)


@panel
def latest(event: Tournament, *, stage: Stage, size: int, before: int | None) -> dict[str, Any]:
    """An open-ended stage's matches, newest first. `before` None shows no pager; 0 starts it."""
    matches = stage.matches.order_by("-round")
    found = list((matches.filter(round__lt=before) if before else matches)[: size + 1])
    older = before is not None and len(found) > size
    return {
        "rows": match_rows(found[:size]),
        "next_url": f"?before={found[size - 1].round}" if older else "",
    }


def asked_round(page: EventPage, stage: Stage) -> tuple[int, int]:
    round = number_in(page.request.GET, "round") or current_round(stage)
    last = (last_step(stage) if stage.rules.eliminates else stage.rounds) or 1
    if round > last:
        detail = ngettext("This stage has {count} round.", "This stage has {count} rounds.", last)
        raise Refusal(404, "unknown_round", detail.format(count=last))
    return round, last


def rounds_page(page: EventPage) -> HttpResponse:
    stage = page.stage_among(page.begun, "round")
    if search := searched(page.request):
        return _found_page(page, stage, search)
    if stage.rules.open_ended:
        before = number_in(page.request.GET, "before") or 0
        table = latest(page, stage=stage, size=_LATEST_PAGE_SIZE, before=before)
        return page.render("rounds", stage=stage, table=table)
    round, last = asked_round(page, stage)
    number = number_in(page.request.GET, "page") or 1
    first_button = max(1, min(round - 3, last - 6))
    nearby = sorted({1, *range(first_button, first_button + 7), last})
    return page.render(
        "rounds",
        stage=stage,
        round=round,
        last=last,
        buttons=range(1, last + 1) if last <= _MOST_ROUND_BUTTONS else nearby,
        details=stage.round_set.filter(number=round).first(),
        table=pairings(page, stage=stage, round=round, size=PAGE_SIZE, number=number),
    )


def _found_page(page: EventPage, stage: Stage, search: str) -> HttpResponse:
    """The matches of those with that name, in every stage, the latest first."""
    matches = matches_of(page.event, search).order_by("-stage__number", "-step", "number")
    query = f"{urlencode({'stage': stage.number, 'q': search})}&"
    found = paged(matches, _LATEST_PAGE_SIZE, number_in(page.request.GET, "page") or 1, query)
    found["rows"] = match_rows(found["rows"])
    return page.render("found_matches", stage=stage, search=search, **found)


def print_page(page: EventPage) -> HttpResponse:
    stage = page.stage_among([each for each in page.begun if not each.rules.open_ended], "round")
    round, _ = asked_round(page, stage)
    context = _round_context(stage, round, 1000, number_in(page.request.GET, "page") or 1)
    seated = [
        (entry, row, side)
        for row in context["rows"]
        for side, entry in enumerate(row.entries)
        if entry is not None
    ]
    seated.sort(key=lambda line: line[0].label.casefold())
    by_name = page.request.GET.get("order") == "name"
    if page.event.teams and not by_name:
        number = number_in(page.request.GET, "page") or 1
        table = pairings(page, stage=stage, round=round, size=PAGE_SIZE, number=number)
        context = {"table": table, "details": context["details"]}
    return page.render("print", stage=stage, round=round, seated=by_name and seated, **context)


urlpatterns = [
    event_path("rounds/", rounds_page, "tournament-rounds"),
    event_path("rounds/print/", print_page, "tournament-print"),
]
