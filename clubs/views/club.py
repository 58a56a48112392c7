"""The list of clubs, and a club's own pages."""

from typing import Any

from django.contrib import messages
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from clubs.queries import clubs, games
from clubs.queries.ladder import ladder_of
from clubs.services import leaving, membership
from clubs.views.frame import paged, show
from players.models import Club, Membership, Player
from players.pages import fresh_page, personal_page, posted
from ratings.queries import lists
from tournaments.models import Series, Tournament
from tournaments.views.listing import with_field_sizes
from web.forms import reporting
from web.lists import searched

_SHOWN = 8


@fresh_page
def all_clubs(request: HttpRequest) -> HttpResponse:
    search = searched(request)
    own = Club.objects.filter(memberships__player=request.user.pk) if request.user.pk else []
    context = {"page": paged(request, clubs.all_clubs(search)), "search": search, "own": own}
    return render(request, "clubs/list.html", context)


def _events_of(club: Club, viewer: Any) -> tuple[QuerySet[Tournament], QuerySet[Tournament]]:
    """Those to come or under way, the soonest first; and the past ones, the latest first."""
    visible = Tournament.objects.visible_to(viewer).filter(club=club)
    start = Coalesce("started_at", "starts_at").asc(nulls_last=True)
    coming = visible.exclude(status__in=Tournament.OVER).order_by(start, "created_at", "pk")
    past = visible.filter(status=Tournament.Status.FINISHED)
    return coming, past.order_by(F("finished_at").desc(), "pk")


@fresh_page
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    club, me = clubs.find_club(slug), request.user
    coming, past = _events_of(club, me)
    rating_list = lists.lists_for(me).filter(club=club).first()
    latest = rating_list and rating_list.publications.published().first()
    return show(
        request,
        club,
        "club",
        "overview",
        alert_subject=f"club-{club.pk}",
        application=club.applications.filter(player=me.pk).first() if me.pk else None,
        staff=clubs.members_for(me, club).filter(role__in=Membership.STAFF).order_by("role", "pk"),
        coming=with_field_sizes(coming[:_SHOWN]),
        past=with_field_sizes(past[:3]),
        all_series=Series.objects.visible_to(me).filter(club=club)[:_SHOWN],
        publication=latest,
        ratings=lists.rows_of(me, latest)[:_SHOWN] if latest else [],
        ladder=ladder_of(club)[:_SHOWN],
        games=games.games_for(me, club).filter(status__in=["counted", "pending"])[:_SHOWN],
    )


@fresh_page
def events(request: HttpRequest, slug: str) -> HttpResponse:
    club = clubs.find_club(slug)
    coming, past = _events_of(club, request.user)
    page = paged(request, past)
    lists_of_events = {
        "coming": with_field_sizes(coming[:100]) if page.number == 1 else [],
        "past": with_field_sizes(page.object_list),  # type: ignore[arg-type]
    }
    return show(request, club, "club-events", "events", page=page, **lists_of_events)


@fresh_page
def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    club = clubs.find_club(slug)
    return show(request, club, "club-ladder", "ladder", ladder=ladder_of(club))


@fresh_page
def members(request: HttpRequest, slug: str) -> HttpResponse:
    club = clubs.find_club(slug)
    page = paged(request, clubs.members_for(request.user, club))
    hidden = club.memberships.count() - page.paginator.count
    return show(request, club, "club-members", "members", page=page, hidden=hidden)


@personal_page
def own_membership(request: HttpRequest, me: Player, slug: str) -> HttpResponse:
    club = clubs.find_club(slug)
    with reporting(request):
        if posted(request, "join"):
            if membership.join(me, club):
                messages.success(request, _("You are a member now."))
            else:
                messages.success(request, _("The club's staff will see your request."))
        elif posted(request, "decline"):
            membership.decline(me, club, me)
        elif posted(request, "leave"):
            leaving.remove_member(me, club, me)
            messages.success(request, _("You have left the club."))
    return redirect(club)


urlpatterns = [
    path("clubs/", all_clubs, name="clubs"),
    path("clubs/<slug:slug>/", overview, name="club"),
    path("clubs/<slug:slug>/events/", events, name="club-events"),
    path("clubs/<slug:slug>/ladder/", ladder, name="club-ladder"),
    path("clubs/<slug:slug>/members/", members, name="club-members"),
    path("clubs/<slug:slug>/membership/", own_membership, name="club-membership"),
]
