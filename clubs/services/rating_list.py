"""Keeping a club's rating list current. It is a list like any other, which the site publishes."""

from django.db.models import Count, Sum

from clubs.models import GameNote
from players.models import Club, Player
from players.models.player import AFFILIATION
from ratings.models import Fit
from ratings.models.lists import RatingList
from ratings.queries import list_games
from ratings.services.lists import publishing
from tournaments.digest import digest
from web.jobs import enqueue


def start_list(club: Club, secretary: Player) -> RatingList:
    return RatingList.objects.create(club=club, name=club.name, keeper=secretary)


def ask_for_update(club: Club) -> None:
    enqueue("clubs.tasks.rating_lists.update_list", club.pk)


def update(rating_list: RatingList) -> None:
    """Have the list worked out again, if anything that it rests on has changed."""
    publishing.renew(rating_list, _sources_digest(rating_list))


def _sources_digest(rating_list: RatingList) -> str:
    """An event's fit has a new revision after each result, and a recorded game a new note.

    The sums of the players' ids change when a merge gives a game to another account.
    """
    club = rating_list.club
    assert club
    fits = Fit.objects.filter(event__in=list_games.events_of(rating_list).values("pk"))
    notes = GameNote.objects.filter(game__club=club).exclude(game__status="pending")
    details = (f"player__{field}" for field in ("name", "display_name", *AFFILIATION))
    members = club.memberships.order_by("pk").values_list("player", "starting_rating", *details)
    settings = [getattr(rating_list, field) for field in RatingList.CALCULATION]
    return digest(
        [
            list(fits.order_by("pk").values_list("event", "revision")),
            notes.aggregate(Count("pk"), Sum("pk"), Sum("game__first"), Sum("game__second")),
            list(members),
            settings,
        ]
    )
