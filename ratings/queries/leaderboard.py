from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Variant
from ratings.models import Pool, Rating

# Whom each leaderboard lists. The house plays like a bot, so it is listed with them.
KINDS = {
    "": Q(competitor__player__is_active=True),
    "human": Q(competitor__player__is_active=True, competitor__player__kind="human"),
    "bot": Q(competitor__player__is_active=True, competitor__player__kind__in=["bot", "house"]),
    "imported": Q(competitor__player=None),
}


def leaders(variant: Variant | None, kind: str = "") -> QuerySet[Rating]:
    """Best first, variant by variant."""
    ratings = Rating.objects.current().filter(KINDS[kind]).select_related("competitor__player")
    if variant:
        ratings = ratings.filter(pool=variant.pk)
    return ratings.order_by("pool", "edition", "-rating", "competitor")


def ranked(ratings: QuerySet[Rating], start: int, count: int) -> list[tuple[int, Rating]]:
    """A slice of one variant's leaders. Equal ratings share a rank."""
    rows: list[tuple[int, Rating]] = []
    for place, rating in enumerate(ratings[start : start + count], start + 1):
        if rows and rows[-1][1].rating == rating.rating:
            place = rows[-1][0]
        elif start and not rows:
            place = ratings.filter(rating__gt=rating.rating).count() + 1
        rows.append((place, rating))
    return rows


def busiest_variant() -> Variant | None:
    """The longest ledger among those that rate an account."""
    rated = Rating.objects.filter(pool=OuterRef("pk"), competitor__player__isnull=False)
    pools = Pool.objects.select_related("variant").order_by("-last_position", "pk")
    pool = pools.filter(Exists(rated)).first()
    return pool.variant if pool else None
