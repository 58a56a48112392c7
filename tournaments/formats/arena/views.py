"""The banner on an arena's pages and games: the countdown, the viewer's rank, and Pause."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.models import Seat
from games.views.actions import by_script
from players.models import Player
from players.pages import personal_page
from tournaments.formats.arena import pausing, sheet
from tournaments.models import Entry, Tournament
from tournaments.queries import history
from tournaments.services import rights
from tournaments.views.frame import find_event
from web.refusals import Refusal
from web.time import now

_TEMPLATES = "tournaments/formats/arena"


def banner(request: HttpRequest, event: Tournament, watching: bool) -> str:
    context = _context(request, event, watching)
    return render_to_string(f"{_TEMPLATES}/banner.html", context, request)


def _context(request: HttpRequest, event: Tournament, watching: bool = False) -> dict[str, Any]:
    left = event.time_left if event.status in Tournament.LIVE else None
    if event.status == Tournament.Status.OPEN and event.starts_at:
        left = event.starts_at - now()
    context: dict[str, Any] = {"tournament": event, "watching": watching}
    if left is not None:
        left_ms = max(0, int(left.total_seconds() * 1000))
        minutes, seconds = divmod(left_ms // 1000, 60)
        context |= {"left_ms": left_ms, "left": f"{minutes}:{seconds:02}"}
    mine = event.entries.filter(player=request.user.pk, status=Entry.Status.ACTIVE)
    if not watching and request.user.is_authenticated and (entry := mine.first()):
        context |= {"entry": entry, **(_progress(event, entry) if event.started_at else {})}
    return context


def _progress(event: Tournament, entry: Entry) -> dict[str, Any]:
    stage = event.stage()
    table = stage.rules.standings(history.snapshot(stage))
    row = next((row for row in table if row.competitor == entry.pk), None)
    seats = Seat.objects.filter(player=entry.player_id, active=True, game__event=event.pk)
    return {
        "row": row,
        "points": row and sheet.points_of(row.sheet),
        "field": sum(each.rank is not None for each in table),
        "streak": row and sheet.on_streak(row.sheet),
        "missed": row and sheet.forfeits_in_a_row(row.sheet),
        "game_id": seats.values_list("game", flat=True).first(),
    }


@require_safe
@never_cache
def state(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """What the banner says now."""
    event = find_event(request, tournament_id)
    pausing.arena_of(event)
    context = _context(request, event, "watching" in request.GET)
    return render(request, f"{_TEMPLATES}/state.html", context)


@require_POST
@personal_page
def act(request: HttpRequest, me: Player, tournament_id: str) -> HttpResponse:
    """Takes the banner's buttons, and its script's word that the page is still in view."""
    event = find_event(request, tournament_id)
    pausing.arena_of(event)
    action = request.POST.get("action")
    if action not in ("here", "pause", "join"):
        raise Refusal(400, "invalid", _("The form names no action. Reload the page and try again."))
    if action != "here":
        pausing.set_paused(me, event, me, action == "pause")
    elif event.status not in Tournament.OVER:
        pausing.mark_present(rights.entry_of(event, me))
    if by_script(request):
        return render(request, f"{_TEMPLATES}/state.html", _context(request, event))
    return redirect(event)


urlpatterns = [
    path("tournaments/<str:tournament_id>/arena/", state, name="arena-state"),
    path("tournaments/<str:tournament_id>/arena/act/", act, name="arena-act"),
]
