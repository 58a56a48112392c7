"""Setting up a series, and choosing its events."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from django.db.models import F, Q, QuerySet

from players.models import Club, Player
from tournaments.models import Series, Tournament
from tournaments.models.series import MAX_EVENTS
from tournaments.services import rights
from tournaments.services.planning import handover
from tournaments.services.validation import check_fields, invalid
from web.refusals import Refusal

MAX_PLACES = 200
MAX_PLACE_POINTS = 10_000
_FIELDS = ("name", "description", "scoring", "place_points", "best", "club", "organiser")


def require_manager(actor: Player, series: Series) -> None:
    if not series.managed_by(actor):
        raise Refusal(403, "not_the_organiser", "Only this series' organiser may do that.")


def open_to(actor: Player) -> QuerySet[Tournament]:
    """The events that the actor may put in a series: public ones, and those that they manage."""
    own = Q(pk__in=Tournament.objects.managed_by(actor))
    return Tournament.objects.filter(~Q(access=Tournament.Access.PRIVATE) | own)


def create_series(actor: Player, *, tournaments: Collection[str] = (), **fields: Any) -> Series:
    with handover.holding(fields.get("club")):
        rights.require_organiser(actor, fields.get("club"))
        series = Series(organiser=actor)
        _assign(actor, series, fields)
        series.save(force_insert=True)
        _add(actor, series, tournaments)
    return series


def edit_series(
    actor: Player, series: Series, *, tournaments: Collection[str] | None = None, **fields: Any
) -> Series:
    """`tournaments` is the whole list, but for private events that the actor cannot see."""
    with _managing(actor, series, fields.get("club")) as fresh:
        if tournaments is not None:
            seen = fresh.tournaments.visible_to(actor)
            fresh.tournaments.remove(*seen.exclude(pk__in=tournaments))
            _add(actor, fresh, tournaments)
        _assign(actor, fresh, fields)
        fresh.save()
    return fresh


def change_events(
    actor: Player, series: Series, *, add: Collection[str] = (), remove: Collection[str] = ()
) -> None:
    """Unlike a whole list, this cannot undo what a repeat or a colleague has added meanwhile."""
    with _managing(actor, series) as fresh:
        fresh.tournaments.remove(*fresh.tournaments.visible_to(actor).filter(pk__in=remove))
        _add(actor, fresh, add)


def delete_series(actor: Player, series: Series) -> None:
    """Its events stay as they are."""
    with _managing(actor, series) as fresh:
        fresh.delete()


def forget_player(player: Player) -> None:
    """For an account that closes. A series with events stays, as it is its players' record too."""
    player.series.filter(club=None, tournaments=None).delete()


def follow(source: Tournament, t: Tournament) -> list[Series]:
    """Put an event's successor in its series. Returns those that are full."""
    full = []
    for series in Series.objects.home_to(source):
        if not _lock(series):
            continue
        if series.tournaments.count() < MAX_EVENTS:
            series.tournaments.add(t)
        else:
            full.append(series)
    return full


def _lock(series: Series) -> bool:
    """An update holds the row until the transaction ends, on either database."""
    return bool(Series.objects.filter(pk=series.pk).update(name=F("name")))


@contextmanager
def _managing(actor: Player, series: Series, joins: Club | None = None) -> Iterator[Series]:
    with handover.holding(series.club, joins):
        if not _lock(series):
            raise Refusal(404, "not_found", "This series no longer exists.")
        require_manager(actor, series)
        yield Series.objects.get(pk=series.pk)


def _assign(actor: Player, series: Series, fields: Mapping[str, Any]) -> None:
    club, organiser = fields.get("club", series.club), fields.get("organiser", series.organiser)
    if organiser != series.organiser:
        handover.require_may_take(organiser, club)
    if club != series.club:
        handover.require_may_move(actor, series.club, club)
        if organiser == series.organiser:
            organiser = handover.organiser_in(club, organiser, actor) if club else actor
    for name, value in {**fields, "organiser": organiser}.items():
        if name not in _FIELDS:
            raise invalid(name, f"A series has no option {name}.")
        setattr(series, name, value)
    _check_place_points(series.place_points)
    check_fields(series)


def _check_place_points(points: list[float]) -> None:
    if not 1 <= len(points) <= MAX_PLACES:
        raise invalid("place_points", f"Give the points for 1 to {MAX_PLACES} places.")
    if not all(math.isfinite(each) and 0 <= each <= MAX_PLACE_POINTS for each in points):
        raise invalid("place_points", f"A place scores from 0 to {MAX_PLACE_POINTS:,} points.")
    if any(lower > higher for higher, lower in pairwise(points)):
        raise invalid("place_points", "Begin with first place. No place may beat the one above.")


def _add(actor: Player, series: Series, ids: Collection[str]) -> None:
    kept = series.tournaments.visible_to(actor).values_list("pk", flat=True)
    new = set(ids) - set(kept)
    found = open_to(actor).only("pk").in_bulk(new)
    if unknown := new - found.keys():
        detail = (
            f"There is no event {min(unknown)[:20]!r} that this series can take. "
            "It takes public events, and private ones that you manage."
        )
        raise Refusal(400, "unknown_event", detail, field="tournaments")
    series.tournaments.add(*found.values())
    if series.tournaments.count() > MAX_EVENTS:
        raise invalid("tournaments", f"A series takes at most {MAX_EVENTS} events.")
