from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from clubs.admin.pages import address, club_page, show
from players.models import Club, Player
from tournaments.admin.announcements import handle


@club_page("announce/", "announce", tab="Announce", order=60)
def announce(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    if context := handle(request, actor, club):
        return show(request, club, "announce", **context)
    return redirect(address(club, "announce"))
