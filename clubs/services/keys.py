"""Taking from someone who leaves the staff their ways into the club's accounts."""

from django.conf import settings
from django.db.models import Count

from players.models import Club, Link, Player
from players.notifications.telling import Told, tell
from players.services import keyholders, letters
from web.time import now_ms


def members_reached(club: Club) -> dict[int, int]:
    """By the leaver's id, how many members `take_from` would sign out."""
    holders = keyholders.maybe_used(club.managed_accounts.all()).values_list("holder")
    return dict(holders.annotate(Count("account", distinct=True)))


def take_from(club: Club, leaver: Player) -> None:
    """Whoever is signed out is mailed a new link, and the secretary is told of the others."""
    signed_out = keyholders.take_keys(leaver, club.managed_accounts.all())
    if signed_out:
        values = {"signed_out": len(signed_out), "mailed": sum(map(_mail_link, signed_out))}
        tell("signed_out", [Told(club.secretary().pk, club.pk, now_ms(), values)])


def leave_with(club: Club, leaver: Player) -> None:
    """The secretary trusts them, so members stay signed in and printed links keep working."""
    leaver.keys_held.filter(account__managing_club=club).delete()


def _mail_link(member: Player) -> bool:
    reachable = (
        settings.SENDS_MAIL and member.is_active and member.has_trusted_address(member.email)
    )
    return reachable and letters.post(member, Link.Purpose.SIGNIN)
