"""An event's prize list, and its standings on paper and on another site."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from tournaments.queries.shared_standings import shared_standings
from tournaments.views.cuts import prize_list
from tournaments.views.frame import EventPage, event_path, find_event
from tournaments.views.season.embedding import embeddable
from tournaments.views.standings import PAGE_SIZE, chosen_table
from web.time import now

PRINTED_ROWS = 1000


def prizes_page(page: EventPage) -> HttpResponse:
    rows = [row for row in shared_standings(page.event) if row.seeded]
    return page.render("season/event_prizes", **prize_list(page.request, page.event, rows))


def _bare(page: EventPage, size: int, *, embedded: bool) -> HttpResponse:
    context = {"page": page, "tournament": page.event, "embedded": embedded, "today": now()}
    template = "tournaments/season/event_bare.html"
    return render(page.request, template, context | chosen_table(page, size))


def print_page(page: EventPage) -> HttpResponse:
    return _bare(page, PRINTED_ROWS, embedded=False)


@embeddable
def embed_page(request: HttpRequest, tournament_id: str) -> HttpResponse:
    return _bare(EventPage(request, find_event(request, tournament_id)), PAGE_SIZE, embedded=True)


urlpatterns = [
    event_path("standings/prizes/", prizes_page, "tournament-prizes"),
    event_path("standings/print/", print_page, "tournament-standings-print"),
    path("tournaments/<str:tournament_id>/standings/embed/", embed_page, name="tournament-embed"),
]
