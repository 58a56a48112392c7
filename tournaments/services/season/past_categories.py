"""Storing the categories of a finished event's entrants, so that its prize list stays as it was."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q

from players.models import Membership
from tournaments.models import Entry, PastCategories, Tournament
from tournaments.models.past_categories import FROM_ROSTERS
from web.time import now

# A wrong category is usually noticed only when the prizes are read out.
TIME_TO_CORRECT = timedelta(days=7)
_AT_ONCE = 2000


def store_those_due() -> None:
    """Someone in no category gets no row, so a members list that is imported later still counts."""
    classed = Membership.objects.filter(player=OuterRef("player")).exclude(categories={})
    in_any = Q(Exists(classed)) | Q(player__is_junior=True)
    in_any |= ~Q(**{f"player__{name}": "" for name in FROM_ROSTERS})
    due = Entry.objects.filter(
        in_any,
        ~Exists(PastCategories.objects.filter(entry=OuterRef("pk"))),
        player__closed_at=None,
        tournament__status=Tournament.Status.FINISHED,
        tournament__finished_at__lte=now() - TIME_TO_CORRECT,
    )
    entries = due.select_related("player").prefetch_related("player__memberships")[:_AT_ONCE]
    PastCategories.objects.bulk_create(map(_as_of_today, entries), ignore_conflicts=True)


def _as_of_today(entry: Entry) -> PastCategories:
    player = entry.player
    return PastCategories(
        entry=entry,
        is_junior=player.is_junior,
        from_rosters={name: getattr(player, name) for name in FROM_ROSTERS},
        by_club={str(each.club_id): each.categories for each in player.memberships.all()},
    )
