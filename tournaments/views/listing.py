"""The list of tournaments."""

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_safe

from players import lookup
from players.models import Club, Player
from tournaments.models import Entry, Tournament
from tournaments.queries.events import IN_THE_FIELD

_PAGE_SIZE = 24
_FILTERS = {
    "current": pgettext_lazy("tournaments", "Now and next"),
    "finished": pgettext_lazy("tournaments", "Past"),
    "mine": pgettext_lazy("tournaments", "Mine"),
}


def with_field_sizes(events: QuerySet[Tournament]) -> list[tuple[Tournament, int]]:
    """Counted apart, so that the database counts for these events only."""
    listed = list(events.select_related("variant").prefetch_related("stages"))
    entries = Entry.objects.filter(IN_THE_FIELD, tournament__in=listed)
    sizes = dict(entries.values_list("tournament").annotate(Count("pk")))
    return [(event, sizes.get(event.pk, 0)) for event in listed]


@require_safe
def tournaments(request: HttpRequest) -> HttpResponse:
    me = request.user
    filters = {key: text for key, text in _FILTERS.items() if key != "mine" or me.is_authenticated}
    show = request.GET.get("show") if request.GET.get("show") in filters else "current"
    visible = Tournament.objects.visible_to(me)
    player = lookup.meant(name) if (name := request.GET.get("player")) else None
    if player:
        events = visible.filter(entries__player=player)
    elif show == "mine" and isinstance(me, Player):
        us = Player.objects.filter(Q(pk=me.pk) | Q(owner=me))
        entered = Entry.objects.filter(player__in=us).values("tournament")
        run = Q(organiser=me) | Q(club__in=Club.objects.staffed_by(me))
        run |= Q(pk__in=me.teams_captained.values("tournament"))
        events = visible.filter(run | Q(pk__in=entered) | Q(pk__in=me.events_helped.all()))
    elif show == "finished":
        events = visible.filter(status__in=Tournament.OVER)
    else:
        events = visible.filter(status__in=[Tournament.Status.OPEN, *Tournament.LIVE])
    if last := visible.filter(pk=request.GET.get("after", "")).first():
        older = Q(created_at__lt=last.created_at) | Q(created_at=last.created_at, pk__lt=last.pk)
        events = events.filter(older)
    found = with_field_sizes(events.order_by("-created_at", "-pk")[: _PAGE_SIZE + 1])
    more = len(found) > _PAGE_SIZE
    context = {
        "events": found[:_PAGE_SIZE],
        "filters": filters,
        "show": show,
        "player": player,
        "after": found[_PAGE_SIZE - 1][0].pk if more else "",
    }
    return render(request, "tournaments/list.html", context)


urlpatterns = [path("tournaments/", tournaments, name="tournaments")]
