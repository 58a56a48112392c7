"""The events that a rating list can take, and the games that they give it."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet

from games.models import Game
from games.models.imported import ImportedEvent, ImportedGame
from players.models import Club
from ratings.models import Result
from ratings.models.lists import RatingList

_SCORES = {"win": 1.0, "draw": 0.5, "loss": 0.0}

# The manager of the Tournament model. That app lies above this one, and sets this as the site
# starts. Lists ask it which events are `visible_to` or `managed_by` someone.
tournaments: Any = None


class Recorded(NamedTuple):
    """A game that two accounts played in a club outside any event, with the score of the first."""

    game: str
    day: date
    at: datetime
    first: int
    second: int
    score: float


def _none_recorded(club: Club) -> list[Recorded]:
    return []


# A club's recorded games, in the order played. The clubs app sets this likewise.
recorded_in: Callable[[Club], list[Recorded]] = _none_recorded


def open_to(keeper: Any) -> QuerySet[Any]:
    """Anyone's public events and the keeper's own private ones, the newest first."""
    events = tournaments.visible_to(None) | tournaments.managed_by(keeper)
    return events.filter(variant__seats=2).select_related("variant").order_by("-created_at")


def imported_events() -> QuerySet[ImportedEvent]:
    return ImportedEvent.objects.standing().filter(variant__seats=2).select_related("variant")


def seen_by(viewer: Any, event_ids: list[str]) -> QuerySet[Any]:
    return tournaments.visible_to(viewer).filter(pk__in=event_ids).order_by("created_at")


def events_of(rating_list: RatingList) -> QuerySet[Any]:
    """Without those that have since been closed to the keeper.

    A club's list takes the rated ones that people play in. A private event is unrated unless its
    organiser chose otherwise, so the list gives no private results away.
    """
    if rating_list.club_id:
        own = tournaments.filter(club=rating_list.club_id, rated=True, variant__seats=2)
        return own.exclude(admits="bots")
    return open_to(rating_list.keeper).filter(pk__in=rating_list.events)


def games_of(rating_list: RatingList) -> QuerySet[Game]:
    events = events_of(rating_list)
    return Game.objects.filter(
        Q(event__in=events.values("pk")) | Q(pk__in=_imported(rating_list).values("pk"))
    )


class Played(NamedTuple):
    """A game between two competitors, with the score of the first."""

    game: str
    day: date
    first: int
    second: int
    score: float
    # A tournament's id, or an imported event's. None for a recorded game.
    event: str | int | None


def played_in(rating_list: RatingList, recorded: list[tuple[datetime, Played]]) -> list[Played]:
    """The games that their events' own strength fits take, and `recorded`, in the order played."""
    events = events_of(rating_list)
    zones = {pk: ZoneInfo(zone) for pk, zone in events.values_list("pk", "time_zone")}
    imported = {
        game: (event, _in_order(label))
        for game, event, label in _imported(rating_list).values_list("pk", "event", "round")
    }
    results = Result.objects.filter(game__in=games_of(rating_list), seat=0, compared=True)
    found: list[tuple[tuple[datetime, list[int], int], Played]] = [
        ((at, [], number), played) for number, (at, played) in enumerate(recorded)
    ]
    for pk, game, ended_at, first, second, outcome, tournament in results.values_list(
        "pk", "game", "game__ended_at", "competitor", "opponent", "outcome", "event"
    ):
        assert ended_at, "only a game that has ended has results"
        event, round_number = imported.get(game, (tournament, []))
        day = ended_at.astimezone(zones.get(tournament, UTC)).date()
        # A file may give all the games of an event one date, and only their rounds order them.
        order = (ended_at, round_number, pk)
        found.append((order, Played(game, day, first, second, _SCORES[outcome], event)))
    return [played for _, played in sorted(found, key=lambda each: each[0])]


def _imported(rating_list: RatingList) -> QuerySet[ImportedGame]:
    return ImportedGame.objects.filter(event__in=rating_list.imported_events.all())


def _in_order(label: str) -> list[int]:
    """A key that puts round 10 after round 9, and a round such as F1 after both."""
    return [not label[:1].isdecimal(), *map(int, re.findall(r"\d+", label))]
