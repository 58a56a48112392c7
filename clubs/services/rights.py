"""Who may do what in a club. The site's administrators may do all that a secretary may."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from players.models import Club, Player
from web.refusals import Refusal


def role_of(player: Player, club: Club) -> str | None:
    return club.memberships.filter(player=player).values_list("role", flat=True).first()


def require_secretary(actor: Player, club: Club) -> None:
    if not club.led_by(actor):
        raise Refusal(403, "not_the_secretary", "Only this club's secretary may do that.")


def require_staff(actor: Player, club: Club) -> None:
    if not club.managed_by(actor):
        raise Refusal(403, "not_club_staff", "Only this club's staff may do that.")


def require_helper(actor: Player, club: Club) -> None:
    if not club.helped_by(actor):
        raise Refusal(403, "not_club_staff", "Only this club's staff and helpers may do that.")


def require_member(actor: Player, club: Club) -> None:
    if not (actor.is_superuser or role_of(actor, club)):
        raise Refusal(403, "not_a_member", _("Only this club's members may do that."))


@contextmanager
def locked(club: Club) -> Iterator[None]:
    """Changes to one club take turns. Check rights inside, as a role may just have ended."""
    with transaction.atomic():
        club.hold()
        yield
