"""The list of the events that someone runs or helps in."""

from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from players.models import Player
from players.pages import personal_page
from tournaments.admin.pages import helped_by, paged
from tournaments.models import Entry, Tournament
from web.lists import searched
from web.refusals import Refusal


def listed_for(organiser: Player) -> QuerySet[Tournament]:
    """Those under way first, then those taking entries, then the past."""
    active = Entry.objects.filter(tournament=OuterRef("pk"), status=Entry.Status.ACTIVE)
    entries = active.values("tournament")
    urgency = Case(
        When(status__in=Tournament.LIVE, then=0),
        When(status=Tournament.Status.OPEN, then=1),
        default=2,
    )
    managed = Tournament.objects.managed_by(organiser).filter(pk=OuterRef("pk"))
    return (
        helped_by(organiser)
        .annotate(only_helps=~Exists(managed) if organiser.organises else Value(True))
        .select_related("variant", "organiser")
        .prefetch_related("stages")
        .defer("openings", "description")
        .annotate(entrants=Coalesce(Subquery(entries.annotate(n=Count("pk")).values("n")), 0))
        .order_by(urgency, "-created_at", "pk")
    )


@personal_page
def event_list(request: HttpRequest, actor: Player) -> HttpResponse:
    if not (actor.organises or helped_by(actor).exists()):
        raise Refusal(403, "not_an_organiser", "You neither organise an event nor help in one.")
    search = searched(request)
    page = paged(request, listed_for(actor).filter(name__icontains=search), 48)
    context = {"title": "Events", "page": page, "search": search}
    return render(request, "admin/tournaments/events.html", context)
