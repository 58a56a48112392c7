"""One player's figures."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, prefetch_related_objects

from games.models import Seat, Variant
from games.queries import visible
from ratings.models import Change, Competitor, Rating, Record, Result, Rivalry, Streak
from ratings.queries.ledger import changes_for
from ratings.queries.score import Score


@dataclass(frozen=True)
class Career:
    """A player in one variant."""

    variant: Variant
    rating: Rating | None
    by_seat: list[Score]
    streak: Streak

    @property
    def record(self) -> Score:
        return Score.of(self.by_seat)


def careers(competitor: Competitor) -> list[Career]:
    """A career for each variant played, the most played first."""
    ratings = {r.pool_id: r for r in Rating.objects.current().filter(competitor=competitor)}
    streaks = {streak.pool_id: streak for streak in Streak.objects.filter(competitor=competitor)}
    records = defaultdict(list)
    for record in Record.objects.filter(competitor=competitor):
        records[record.pool_id, record.seat].append(record)
    found = [
        Career(
            variant,
            ratings.get(variant.pk),
            [Score.of(records[variant.pk, seat]) for seat in range(variant.seats)],
            streaks.get(variant.pk) or Streak(length=0, most_wins=0, most_losses=0),
        )
        for variant in Variant.objects.filter(pk__in=[*ratings, *streaks]).order_by("pk")
    ]
    played = [career for career in found if career.rating or career.record.games]
    return sorted(played, key=lambda career: -career.record.games)


def rivalries(competitor: Competitor, variant: Variant | None) -> QuerySet[Rivalry]:
    """The most played first. Opponents are fetched apart, so that the sort reads no joins."""
    rows = Rivalry.objects.filter(competitor=competitor)
    if variant:
        rows = rows.filter(pool=variant.pk)
    played = rows.alias(games=F("wins") + F("draws") + F("losses")).filter(games__gt=0)
    return played.order_by("-games", "pk").prefetch_related("opponent__player")


def history(
    competitor: Competitor,
    viewer: Any,
    *,
    variant: Variant | None = None,
    outcome: str = "",
    seat: int | None = None,
    opponent: Competitor | None = None,
    rated: bool | None = None,
) -> QuerySet[Result]:
    """Finished games, the latest first."""
    wanted = {"pool": variant and variant.pk, "outcome": outcome, "seat": seat, "rated": rated}
    results = Result.objects.filter(
        visible(viewer),
        competitor=competitor,
        **{name: value for name, value in wanted.items() if value not in (None, "")},
    )
    if opponent:
        # Tables of three or more name no one opponent; look there only if the two ever met at one.
        tables = Record.objects.filter(competitor=opponent, pool__variant__seats__gt=2)
        seated = Exists(Result.objects.filter(game=OuterRef("game"), competitor=opponent))
        results = results.filter(Q(opponent=opponent) | Q(seated, pool__in=tables.values("pool")))
    return results.order_by("-id")


@dataclass(frozen=True)
class Opponent:
    name: str | None
    label: str


@dataclass(frozen=True)
class PastGame:
    result: Result
    opponents: list[Opponent]
    change: Change | None


def describe(competitor: Competitor, results: list[Result]) -> list[PastGame]:
    """Add the game, its other seats and the rating change, in a fixed number of queries."""
    prefetch_related_objects(results, "game__variant", "game__seats__player")
    changes = changes_for(competitor.pk, [result.game_id for result in results])
    return [
        PastGame(
            result,
            [_opponent(seat) for seat in result.game.seats.all() if seat.index != result.seat],
            changes.get(result.game_id),
        )
        for result in results
    ]


def _opponent(seat: Seat) -> Opponent:
    return Opponent(seat.player.name if seat.player and seat.player.is_active else None, seat.label)
