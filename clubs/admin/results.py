"""A club's recorded games, and the settings of its rating list."""

from copy import copy

from django.http import HttpRequest, HttpResponse

from clubs.admin.pages import club_page, done, show
from clubs.queries import games
from clubs.services import rating_list
from players.models import Club, Player
from players.pages import posted
from ratings.admin.lists.forms import SettingsForm
from ratings.services.lists import keeping
from tournaments.admin.pages import paged
from web.lists import searched

_PER_PAGE = 60


@club_page("games/", "games", tab="Games", order=30)
def recorded_games(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    search = searched(request)
    page = paged(request, games.games_for(actor, club, search), _PER_PAGE)
    return show(request, club, "games", page=page, search=search)


@club_page("ratings/", "ratings", tab="Rating list", order=40)
def ratings(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    kept = club.rating_list
    form = SettingsForm(posted(request, "save"), instance=copy(kept))
    form.fields["public"].help_text = "Otherwise only the club's members can read it."
    if form.is_valid():
        keeping.edit_list(actor, kept, **form.cleaned_data)
        rating_list.ask_for_update(club)
        return done(request, club, "ratings", "Saved. The list follows in a moment.")
    latest = kept.publications.published().first()
    failed = kept.publications.filter(status="failed").exists()
    return show(request, club, "ratings", form=form, latest=latest, failed=failed)
