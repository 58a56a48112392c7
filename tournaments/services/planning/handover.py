"""Handing an event to another organiser, and moving it into or out of a club.

The organiser of a club's event is always on that club's staff. So a change takes the club's lock
first, as a change of roles does.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q, QuerySet

from games.live import hub
from players.models import Club, Membership, Player
from players.services import managed_accounts
from tournaments.models import Entry, Tournament
from tournaments.services import rights
from tournaments.services.entrants.viewers import reset_viewers
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from web.refusals import Refusal


@contextmanager
def holding(*clubs: Club | None) -> Iterator[None]:
    with transaction.atomic():
        for club in sorted(filter(None, clubs), key=lambda club: club.pk):
            club.hold()
        yield


def hand_over(actor: Player, tournament: Tournament, successor: Player) -> None:
    """Outside a club, the accounts that the organiser made for this event alone go with it."""
    with holding(tournament.club), locked(tournament) as t:
        rights.require_manager(actor, t)
        rights.require_trusted(actor, t)
        if successor == t.organiser:
            return
        require_may_take(successor, t.club)
        if t.club is None:
            going = list(_made_for(t).values_list("pk", flat=True))
            Player.objects.filter(pk__in=going).update(created_by=successor)
        _change(actor, t, "handed_over", successor, t.club)


def require_may_take(successor: Player, club: Club | None) -> None:
    """For an event or a series, of that club or of none."""
    if club is None and not (successor.is_organiser and successor.is_active):
        detail = f"{successor.name} is not an organiser. An administrator can make them one."
        raise Refusal(400, "not_an_organiser", detail, field="organiser")
    if club and not _is_staff(successor, club):
        detail = f"This belongs to {club}, and {successor.name} is not on its staff."
        raise Refusal(400, "not_club_staff", detail, field="organiser")


def move(actor: Player, tournament: Tournament, club: Club | None) -> None:
    with holding(tournament.club, club), locked(tournament) as t:
        rights.require_manager(actor, t)
        if club == t.club:
            return
        require_may_move(actor, t.club, club)
        if club is None:
            return _change(actor, t, "left_club", actor, None)
        if t.club is None:
            rights.require_trusted(actor, t)
            managed_accounts.share_with(actor, club, _made_for(t))
        _change(actor, t, "joined_club", organiser_in(club, t.organiser, actor), club)


def require_may_move(actor: Player, old: Club | None, new: Club | None) -> None:
    """Staff bring their own event or series in. Only a club's secretary gives one away."""
    if old and not old.led_by(actor):
        detail = f"Only the secretary of {old} can take this out of the club."
        raise Refusal(403, "not_the_secretary", detail, field="club")
    rights.require_organiser(actor, new)


def take_out_of_club(actor: Player, tournament: Tournament, organiser: Player) -> None:
    """For a club that is being deleted. The caller holds it, and has checked the actor's rights."""
    with locked(tournament) as t:
        _change(actor, t, "left_club", organiser, None)


def organiser_in(club: Club, *wanted: Player) -> Player:
    """The first of these who is on the staff, or else the secretary."""
    return next((one for one in wanted if _is_staff(one, club)), None) or club.secretary()


def _is_staff(player: Player, club: Club) -> bool:
    return club.memberships.filter(player=player, role__in=Membership.STAFF).exists()


def _made_for(t: Tournament) -> QuerySet[Player]:
    """The organiser's own accounts that play here, and in no other event of theirs."""
    own = Player.objects.filter(created_by=t.organiser, managing_club=None, is_organiser=False)
    others = Tournament.objects.filter(organiser=t.organiser, club=None).exclude(pk=t.pk)
    here, elsewhere = (
        Entry.objects.filter(tournament=t),
        Entry.objects.filter(tournament__in=others),
    )
    people = own.filter(_standing_behind(here), owner=None).exclude(_standing_behind(elsewhere))
    return own.filter(Q(pk__in=people) | Q(owner__in=people))


def _standing_behind(entries: QuerySet[Entry]) -> Q:
    owned = entries.filter(player__owner__isnull=False)
    return Q(pk__in=entries.values("player")) | Q(pk__in=owned.values("player__owner"))


def _change(actor: Player, t: Tournament, kind: str, organiser: Player, club: Club | None) -> None:
    before = {t.organiser_id}
    if t.club:
        before.update(t.club.memberships.helping().values_list("player", flat=True))
    t.organiser, t.club = organiser, club
    t.save(update_fields=["organiser", "club"])
    reset_viewers(t)
    log(t, actor, kind)
    hub.publish_on_commit([hub.rights_topic(pk) for pk in before])
