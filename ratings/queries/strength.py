"""The strength table of a variant or an event."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from games.models import Game, Variant
from games.queries.access import visible
from players.models import Player
from ratings.maths import fitting
from ratings.maths.fitting import PAIRING_COLUMNS, Contender, PairingRow
from ratings.models import Competitor, Fit
from ratings.models.competitor import IMPORTED
from ratings.models.ledger import PROVISIONAL_GAMES
from ratings.models.summaries import PairTotals
from ratings.queries.leaderboard import recent_seats
from ratings.queries.lookups import find_competitor
from web.refusals import Refusal

# A fit up to this size takes milliseconds, and is made on the spot rather than shown out of date.
QUICK_PAIRINGS = 2000
QUICK_CONTENDERS = 90


@dataclass(frozen=True)
class Table:
    contenders: list[Contender] = field(default_factory=list)
    games: int = 0
    left_out: int = 0
    advantage: float | None = None
    advantage_error: float | None = None
    up_to_date: bool = True
    # Whether players can swap colours, so that the advantage is the opener's and not Black's.
    swaps: bool = False


def variant_table(variant: Variant) -> Table:
    """Unlisted, suspended and closed accounts inform the fit, but have no row."""
    table = _table(Fit.objects.filter(event="", pool=variant.pk))
    absent = Player.objects.filter(Q(listed=False) | Q(is_active=False))
    left_out = set(absent.values_list("competitor", flat=True))
    rows = [row for row in table.contenders if row.competitor_id not in left_out]
    return replace(table, contenders=rows)


def event_table(event: str) -> Table:
    """The caller has checked who may see the event."""
    return _table(Fit.objects.filter(event=event).exclude(event=""))


def may_see_event(viewer: Any, event: str) -> bool:
    """An event's games all have one audience, so checking one of them is enough."""
    one = Game.objects.filter(event=event).order_by().values("pk")[:1]
    return Game.objects.filter(visible(viewer), pk__in=one).exists()


def pairings_of(fit: Fit) -> QuerySet[PairTotals, PairingRow]:
    return PairTotals.objects.filter(pool=fit.pool_id, event=fit.event).values_list(
        *PAIRING_COLUMNS
    )


def with_anchor(table: Table, anchor: str, rating: float) -> Table:
    """`anchor` is NAME, for the version with the most games, or NAME@VERSION."""
    name, at, version = (anchor, "", "") if anchor.startswith(IMPORTED) else anchor.partition("@")
    competitor = find_competitor(name)
    matching = [
        contender
        for contender in table.contenders
        if contender.competitor_id == competitor.pk and (not at or contender.version == version)
    ]
    if not matching:
        detail = _("{name} has no games in this fit to anchor it by.")
        raise Refusal(400, "invalid", detail.format(name=repr(anchor[:60])))
    chosen = max(matching, key=lambda contender: contender.games)
    # Only the anchor's own group moves, as the other groups are on scales of their own.
    shift = {chosen.group: rating - chosen.rating}
    moved = [c._replace(rating=c.rating + shift.get(c.group, 0)) for c in table.contenders]
    return replace(table, contenders=moved)


def named(contenders: list[Contender]) -> list[tuple[Competitor, Contender]]:
    ids = {contender.competitor_id for contender in contenders}
    by_id = Competitor.objects.select_related("player").filter(pk__in=ids).in_bulk()
    pairs = [(by_id[contender.competitor_id], contender) for contender in contenders]
    return [
        (who, row._replace(version="") if who.player and who.player.is_hidden else row)
        for who, row in pairs
    ]


def ranks(table: Table, variant: Variant | None) -> list[int | None]:
    """Each contender's rank within its group. A variant's table ranks as its leaderboard does."""
    ids = {contender.competitor_id for contender in table.contenders}
    accounts = Competitor.objects.filter(pk__in=ids, player__isnull=False)
    away = Q(player__is_active=False)
    if variant:
        away |= ~Q(Exists(recent_seats().filter(player=OuterRef("player"), variant=variant)))
    unranked = set(accounts.filter(away).values_list("pk", flat=True))
    least_games, counts = PROVISIONAL_GAMES if variant else 0, Counter[int]()
    found: list[int | None] = []
    for row in table.contenders:
        ranked = row.games >= least_games and row.competitor_id not in unranked
        counts[row.group] += ranked
        found.append(counts[row.group] if ranked else None)
    return found


def _table(fits: QuerySet[Fit]) -> Table:
    fit = fits.select_related("pool__variant").first()
    if fit is None:
        return Table()
    figures, up_to_date = fit.figures or {}, fit.fitted == fit.revision
    if not up_to_date and len(figures.get("contenders", [])) <= QUICK_CONTENDERS:
        pairings = list(pairings_of(fit)[: QUICK_PAIRINGS + 1])
        size = len(fitting.games_by_contender(pairings))
        if len(pairings) <= QUICK_PAIRINGS and size <= QUICK_CONTENDERS:
            figures, up_to_date = fitting.figures_for(pairings, fit.pool.variant.seats), True
    contenders = [Contender(*row) for row in figures.get("contenders", [])]
    return Table(
        **figures | {"contenders": contenders},
        up_to_date=up_to_date,
        swaps=fit.pool.variant.rules.swaps,
    )
