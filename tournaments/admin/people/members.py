"""Entering a club's members in its event, by ticking them."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse

from players.models import Player
from players.pages import posted
from players.rosters.names import name_key
from tournaments.admin.pages import event_page, go, show
from tournaments.formats.base import count
from tournaments.models import Tournament
from tournaments.services.entrants import entries
from web.forms import reporting


def offers_members(actor: Player, event: Tournament) -> bool:
    """The list is for the club's staff, which an organiser need not be on. Teams enter whole."""
    return event.club is not None and not event.teams and event.club.managed_by(actor)


@event_page
def members(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if not (event.club and offers_members(actor, event)):
        raise Http404
    outside = event.club.memberships.exclude(player__in=event.entries.values("player"))
    rows = list(outside.filter(player__is_active=True).select_related("player"))
    rows.sort(key=lambda row: (name_key(row.player.label), row.pk))
    ticked = set(request.POST.getlist("players"))
    if posted(request, "enter"):
        everyone = "all" in request.POST
        chosen = [entries.Entrant(r.player) for r in rows if everyone or r.player.name in ticked]
        with reporting(request, "Nobody was added"):
            added = entries.enter_many(actor, event, chosen)
            messages.success(request, f"{count(len(added), 'entrant')} added.")
            return go(event, "entrants")
    context = {"title": "Enter members", "rows": rows, "ticked": ticked}
    return show(request, event, "members", "entrants", **context)
