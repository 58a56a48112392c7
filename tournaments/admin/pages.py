"""What the pages of one event have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from players.models import Player
from players.pages import personal_page
from tournaments.models import Stage, Tournament
from web.refusals import Refusal

PAGE_SIZE = 250


def event_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Call `view(request, organiser, event, ...)`. Someone else's event does not exist here."""

    @wraps(view)
    def page(request: HttpRequest, actor: Player, event_id: str, **more: Any) -> HttpResponse:
        mine = Tournament.objects.managed_by(actor).select_related("variant")
        event = get_object_or_404(mine.prefetch_related("stages"), pk=event_id)
        if any("\0" in value for _, values in request.POST.lists() for value in values):
            raise Refusal(400, "invalid", "The form holds a NUL character. Remove it.")
        return view(request, actor, event, **more)

    return personal_page(page)


def address(event: Tournament, page: str, /, *args: int, **query: Any) -> str:
    url = reverse(f"admin:event-{page}", args=[event.pk, *args])
    return f"{url}?{urlencode(query)}" if query else url


def go(event: Tournament, page: str, /, *args: int, **query: Any) -> HttpResponse:
    return HttpResponseRedirect(address(event, page, *args, **query))


def show(
    request: HttpRequest, event: Tournament, template: str, tab: str, /, **context: Any
) -> HttpResponse:
    stage = event.stage()
    tabs = {
        "control": "Control",
        "entrants": "Entrants",
        "work": "Work" if event.hosted else "",
        "pairings": "Pairings" if stage.rules.pairs_by_round else "",
        "sheet": "Results",
        "standings": "Standings",
        "grades": "Grades" if event.is_graded else "",
        "similarity": "Similarity" if event.hosted else "",
        "timetable": "" if stage.rules.open_ended else "Timetable",
        "season": "" if stage.rules.is_comparison else "Season",
        "announce": "" if stage.rules.is_comparison else "Announce",
        "log": "Log",
        "export": "Export",
        "settings": "Settings",
    }
    frame = {
        "event": event,
        "title": tabs[tab],
        "over": event.status in Tournament.OVER,
        "tabs": [(address(event, key), name, key == tab) for key, name in tabs.items() if name],
    }
    return render(request, f"admin/tournaments/{template}.html", frame | context)


@contextmanager
def reporting(request: HttpRequest, about: str = "") -> Iterator[None]:
    """A refusal leaves the block and becomes a message on the next page."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, f"{about}: {refusal.detail}" if about else refusal.detail)


def number_in(text: str | None) -> int | None:
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Http404
    return int(text)


def chosen_stage(request: HttpRequest, event: Tournament) -> Stage:
    return event.stage(number_in(request.GET.get("stage")))


def paged(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))
