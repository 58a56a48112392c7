"""Standings, the podium, and each entrant's card with their tie-breaks term by term."""

from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.db.models import Exists, F, OuterRef, Q
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from tournaments.models import Entry, PastCategories, Stage, Tournament
from tournaments.queries import standings as queries
from tournaments.queries.matches import entry_rows
from tournaments.queries.season.categories import Categories, Category, category_named
from tournaments.queries.shared_standings import shared_competitor_standings, shared_standings
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS, Tiebreak
from tournaments.views.cuts import about_cut
from tournaments.views.frame import EventPage, event_path, number_in
from tournaments.views.panels import paged, panel
from web.refusals import Refusal

PAGE_SIZE = 250
_MATCHES_ON_A_CARD = 200


def tiebreaks_of(stage: Stage) -> list[tuple[str, Tiebreak]]:
    names = stage.options["tiebreaks"] if "tiebreaks" in stage.rules.defaults else []
    return [(name, TIEBREAKS[name]) for name in names]


@panel
def standings(
    event: Tournament, *, stage: Stage | None, size: int, number: int | None = None
) -> dict[str, Any]:
    """One stage's table or, without a stage, everyone's place in the whole event."""
    rows = [row for row in shared_standings(event, stage) if row.seeded]
    context = paged(rows, size, number, f"{_query(stage)}&")
    places = queries.places_in(rows)

    def table_of(row: queries.StandingRow) -> int:
        return row.group if stage else row.competitor in places and places[row.competitor].group

    left_out = []
    if number and "next_url" not in context and (stage is None or stage.number == 1):
        listed = {row.competitor for row in rows}
        gone = event.entries.filter(left_stage=1).select_related("player").order_by("pk")
        left_out = [entry for entry in gone if entry.pk not in listed]
    return context | {
        "groups": [(group, list(each)) for group, each in groupby(context["rows"], table_of)],
        "left_out": left_out,
        **_columns(event, stage, rows),
    }


def _query(stage: Stage | None, category: Category | None = None) -> str:
    cut = {"category": category.key} if category else {}
    return urlencode({"stage": stage.number if stage else 0, **cut})


def _columns(
    event: Tournament, stage: Stage | None, rows: list[queries.StandingRow]
) -> dict[str, Any]:
    # With teams this table is of their players, who have no tie-breaks.
    tiebreaks = tiebreaks_of(stage) if stage and not event.teams else []
    return {
        "faults": event.hosted or any(row.faults for row in rows),
        "tiebreaks": tiebreaks,
        "game_points": stage
        and stage.options["games_per_match"] > 1
        and "game_points" not in dict(tiebreaks),
    }


@panel
def entrants(event: Tournament, *, size: int, number: int | None = None) -> dict[str, Any]:
    entries = event.entries.select_related("player").order_by(F("seed").asc(nulls_last=True), "pk")
    return paged(entries, size, number, "")


@panel
def podium(event: Tournament) -> dict[str, Any]:
    rows = sorted(queries.podium(event), key=lambda row: row.rank or 0)
    return {
        "steps": [(rank, list(each)) for rank, each in groupby(rows, lambda row: row.rank)],
        "of_groups": event.stage().options.get("groups", 1) > 1,
    }


def chosen_table(page: EventPage, size: int) -> dict[str, Any]:
    """The table that the address asks for, by its stage, category and page."""
    event, asked = page.event, page.request.GET
    number, category = number_in(asked, "page") or 1, category_named(asked.get("category"))
    if not page.begun:
        return {"table": entrants(page, size=size, number=number)}
    wanted = number_in(asked, "stage")
    done = event.status == Tournament.Status.FINISHED
    overall = wanted == 0 or (wanted is None and done and len(page.begun) > 1)
    stage = None if overall else page.stage_among(page.begun, "stage")
    context = {"stage": stage, "tiebreaks": tiebreaks_of(stage) if stage else []}
    if category is None:
        return context | {"table": standings(page, stage=stage, size=size, number=number)}
    # A cut depends on who is looking, so it is not shared as a panel is.
    rows = [row for row in shared_standings(event, stage) if row.seeded]
    categories = Categories(event, rows, page.request.user)
    cut = paged(categories.cut(category), size, number, f"{_query(stage, category)}&")
    cut |= _columns(event, stage, rows) | {"tournament": event, "stage": stage, "number": number}
    cut |= {"groups": [(0, cut["rows"])] if cut["rows"] else [], "is_cut": True}
    table = render_to_string("tournaments/panels/standings.html", cut)
    return context | {"table": table, **about_cut(categories, category)}


def standings_page(page: EventPage) -> HttpResponse:
    past = PastCategories.objects.filter(entry=OuterRef("pk"), is_junior=True)
    juniors = page.event.entries.filter(Q(player__is_junior=True) | Exists(past)).exists
    return page.render("standings", **{"has_juniors": juniors} | chosen_table(page, PAGE_SIZE))


@panel
def card(event: Tournament, *, entry: Entry) -> dict[str, Any]:
    entries = queries.opponents_of(event.pk)
    matches = entry_rows(entry, _MATCHES_ON_A_CARD)
    stages = list(event.stages.all())
    sections = []
    for stage in reversed(stages):
        if stage.status == Stage.Status.WAITING:
            continue
        table = shared_standings(event, stage)
        if standing := next((row for row in table if row.entry == entry), None):
            explained = [
                (each, [(term, entries.get(term.opponent or 0)) for term in each.terms])
                for each in queries.explain(stage, entry)
            ]
            own = [row for row in matches if row.stage == stage.number]
            sections.append(
                (stage, standing, own[::-1] if stage.rules.open_ended else own, explained)
            )
    final = queries.final_places(event, shared_competitor_standings)
    return {
        "place": final.get(entry.pk),
        "sections": sections,
        "as_reference": matches if entry.is_reference else [],
        "staged": len(stages) > 1,
        "cut_short": len(matches) == _MATCHES_ON_A_CARD,
    }


def entrant_page(page: EventPage, entry_id: int) -> HttpResponse:
    entry = (
        Entry.everyone.select_related("player").filter(tournament=page.event, pk=entry_id).first()
    )
    if entry is None:
        raise Refusal(404, "not_found", _("There is no such entrant in this tournament."))
    return page.render("entrant", entry=entry, card=card(page, entry=entry))


urlpatterns = [
    event_path("standings/", standings_page, "tournament-standings"),
    event_path("standings/<int:entry_id>/", entrant_page, "tournament-entrant"),
]
