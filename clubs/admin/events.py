from django.http import HttpRequest, HttpResponse

from clubs.admin.pages import club_page, show
from players.models import Club, Player
from tournaments.admin.events import listed_for
from tournaments.admin.pages import paged

_PER_PAGE = 30


@club_page("", "events", tab="Events", order=10)
def events(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    page = paged(request, listed_for(actor).filter(club=club), _PER_PAGE)
    return show(request, club, "events", page=page, all_series=club.series.all())
