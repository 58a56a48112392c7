"""Storing and correcting a finished event's categories, so that its prizes stay as they were."""

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from players.models import Club, Membership, Player
from players.services.names import clean_line
from tournaments.models import Entry, PastCategories, Tournament
from tournaments.models.past_categories import FROM_ROSTERS
from tournaments.queries.season.categories import folded, values_of
from tournaments.services import rights
from tournaments.services.event_log import log
from tournaments.services.locking import managing
from web.refusals import Refusal, bad_field
from web.time import now

# A wrong category is usually noticed only when the prizes are read out.
TIME_TO_CORRECT = timedelta(days=7)
VALUE_LENGTH = 100
_AT_ONCE = 2000


class Classed(NamedTuple):
    junior: bool
    categories: dict[str, str]
    """Each heading that can be corrected, with a blank where the entrant has no value."""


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


def classed(actor: Player, t: Tournament, entry: Entry) -> Classed:
    """How the event's prize list takes the entrant."""
    rights.require_manager(actor, t)
    if t.status != Tournament.Status.FINISHED:
        detail = "Until the event is finished, correct the account or the club's member instead."
        raise Refusal(409, "not_finished", detail)
    if entry.player.closed_at:
        raise Refusal(409, "account_closed", "A closed account is in no category.")
    club_id, player = _club_of(actor, t), entry.player
    members = Membership.objects.filter(club=club_id or 0)
    listed = dict(members.values_list("player", "categories"))
    then = PastCategories.objects.filter(entry=entry).first()
    values = values_of(player, club_id, listed.get(player.pk, {}), then)
    removed = then.by_club.get(str(club_id), {}) if then else {}
    known = [*FROM_ROSTERS, *removed, *(name for each in listed.values() for name in each), *values]
    headings = {folded(name): name for name in known}.values()
    junior = player.is_junior or bool(then and then.is_junior)
    return Classed(junior, {name: values.get(name, "") for name in headings})


def correct(
    actor: Player,
    tournament: Tournament,
    entry: Entry,
    *,
    junior: bool | None = None,
    categories: Mapping[str, str] | None = None,
) -> Classed:
    """For this event alone. An empty value is no category, and what is left out stays."""
    with managing(actor, tournament) as t:
        before = classed(actor, t, entry)
        if junior is False and entry.player.is_junior:
            raise bad_field(
                "junior", "This account is a junior's today. Correct the account first."
            )
        then = PastCategories.objects.filter(entry=entry).first() or _as_of_today(entry)
        then.is_junior = then.is_junior if junior is None else junior
        headings, club_id = {folded(name): name for name in before.categories}, _club_of(actor, t)
        for name, text in (categories or {}).items():
            if (key := folded(name)) not in headings:
                detail = f"The headings to choose from are: {', '.join(headings.values())}."
                raise bad_field("categories", detail)
            value = clean_line(text, field="categories", limit=VALUE_LENGTH) or None
            if key in FROM_ROSTERS:
                then.from_rosters[key] = value
            if club_id:
                old = then.by_club.get(str(club_id), {})
                others = {each: old[each] for each in old if folded(each) != key}
                then.by_club[str(club_id)] = others | {headings[key]: value}
        then.save()
        if (after := classed(actor, t, entry)) != before:
            log(t, actor, "categories_corrected", entry=entry)
        return after


def _club_of(actor: Player, t: Tournament) -> int | None:
    """The event's club, or else one of the actor's whose series counts it."""
    counting = Club.objects.managed_by(actor).filter(series__tournaments=t)
    return t.club_id or counting.values_list("pk", flat=True).first()
