"""Reading recorded games."""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from clubs.models import RecordedGame
from clubs.models.recorded_game import SCORES
from players import lookup
from players.models import Club, Player
from ratings.queries.list_games import Recorded
from web.refusals import or_404


def counted_in(club: Club) -> QuerySet[RecordedGame]:
    """In the order played."""
    games = club.recorded_games.filter(status=RecordedGame.Status.COUNTED)
    return games.order_by("played_on", "number")


def shown_to(viewer: Any) -> Q:
    """A game that does not count shows only to its players, and its club's staff and helpers."""
    own = _played_by([viewer.pk]) if viewer.is_authenticated else Q()
    return Q(status=RecordedGame.Status.COUNTED) | own | Q(club__in=Club.objects.helped_by(viewer))


def games_for(viewer: Any, club: Club, search: str = "") -> QuerySet[RecordedGame]:
    """The newest first."""
    games = club.recorded_games.filter(shown_to(viewer)).select_related("first", "second")
    if search.strip():
        named = Player.objects.visible_to(viewer).filter(lookup.matching(search), closed_at=None)
        games = games.filter(_played_by(named))
    return games


def counted_between(sides: Sequence[Sequence[Player]]) -> QuerySet[RecordedGame]:
    """In any club, those of a player from each of one or two lists. The newest first."""
    games = RecordedGame.objects.filter(status=RecordedGame.Status.COUNTED)
    if len(sides) == 2:
        one, other = sides
        games = games.filter(
            Q(first__in=one, second__in=other) | Q(first__in=other, second__in=one)
        )
    else:
        games = games.filter(_played_by([player for side in sides for player in side]))
    return games.select_related("club", "first", "second")


def find_game(viewer: Any, club: Club, game_id: str) -> RecordedGame:
    found = games_for(viewer, club).filter(pk=game_id).first()
    return or_404(found, _("This club has no such recorded game. Check its id."))


def _played_by(players: Any) -> Q:
    return Q(first__in=players) | Q(second__in=players)


def for_rating_list(club: Club) -> list[Recorded]:
    """As `ratings.queries.list_games` asks. A game recorded days later was its own day's last."""
    zone = ZoneInfo(settings.TIME_ZONE)
    rows = counted_in(club).values_list(
        "pk", "played_on", "created_at", "first", "second", "result"
    )
    return [
        Recorded(pk, day, min(at, datetime.combine(day, time.max, zone)), a, b, SCORES[result])
        for pk, day, at, a, b, result in rows
    ]


def export_for(player: Player) -> list[dict[str, Any]]:
    """For the export of an account's data."""
    games = RecordedGame.objects.filter(_played_by([player.pk]) | Q(recorded_by=player))
    return [
        {
            "id": game.pk,
            "club": game.club.slug,
            "players": [game.first.shown_name, game.second.shown_name],
            "result": game.result,
            "played_on": game.played_on,
            "status": game.status,
        }
        for game in games.select_related("club", "first", "second")
    ]
