"""What the pages of one event have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from players.models import Player
from players.pages import personal_page
from tournaments.models import Stage, Tournament
from web.lists import asked_page
from web.refusals import Refusal

PAGE_SIZE = 250


def event_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Call `view(request, organiser, event, ...)`. Someone else's event does not exist here."""
    return _page(view, Tournament.objects.managed_by)


def helper_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """As `event_page`, for helpers too. Its template shows them nothing that needs `organises`."""
    page = _page(view, helped_by)
    page.open_to_helpers = True  # type: ignore[attr-defined]
    return page


def helped_by(actor: Player) -> QuerySet[Tournament]:
    """Without the comparisons of a bot author, which have no pages in the admin site."""
    events = Tournament.objects.helped_by(actor)
    return events if actor.organises else events.exclude(organiser=actor)


def organises(user: Any, event: Tournament) -> bool:
    """Whether all of the event's pages are open to the user, and not only a helper's."""
    return bool(user.organises) and event.managed_by(user)


def helper_address(event: Tournament) -> str:
    """Where a helper's work is now."""
    return address(event, "entrants" if event.status == Tournament.Status.OPEN else "sheet")


def _page(
    view: Callable[..., HttpResponse], events_of: Callable[[Player], QuerySet[Tournament]]
) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def page(request: HttpRequest, actor: Player, event_id: str, **more: Any) -> HttpResponse:
        mine = events_of(actor).select_related("variant")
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
        "teams": "Teams" if event.teams else "",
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
    if not (all_pages := organises(request.user, event)):
        tabs = {key: tabs[key] for key in ("entrants", "sheet")}
    frame = {
        "event": event,
        "organises": all_pages,
        "may_record": not all_pages and event.club and event.club.helped_by(request.user),
        "title": tabs[tab],
        "over": event.status in Tournament.OVER,
        "tabs": [(address(event, key), name, key == tab) for key, name in tabs.items() if name],
    }
    return render(request, f"admin/tournaments/{template}.html", frame | context)


def number_in(text: str | None) -> int | None:
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Http404
    return int(text)


def chosen_stage(request: HttpRequest, event: Tournament) -> Stage:
    return event.stage(number_in(request.GET.get("stage")))


def paged(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    return asked_page(request, rows, size)
