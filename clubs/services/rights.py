"""Who may do what in a club. The site's administrators may do all that a secretary may."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from players.models import Club, Membership, Player
from web.refusals import Refusal


def role_of(player: Player, club: Club) -> str | None:
    return club.memberships.filter(player=player).values_list("role", flat=True).first()


def is_secretary(actor: Player, club: Club) -> bool:
    return actor.is_superuser or role_of(actor, club) == Membership.Role.SECRETARY


def require_secretary(actor: Player, club: Club) -> None:
    if not is_secretary(actor, club):
        raise Refusal(403, "not_the_secretary", "Only this club's secretary may do that.")


def require_staff(actor: Player, club: Club) -> None:
    if not club.managed_by(actor):
        raise Refusal(403, "not_club_staff", "Only this club's staff may do that.")


def require_helper(actor: Player, club: Club) -> None:
    if not club.helped_by(actor):
        raise Refusal(403, "not_club_staff", "Only this club's staff and helpers may do that.")


@contextmanager
def locked(club: Club) -> Iterator[None]:
    """Changes to one club take turns. Check rights inside, as a role may just have ended."""
    with transaction.atomic():
        if not Club.objects.filter(pk=club.pk).update(slug=F("slug")):
            raise Refusal(404, "not_found", "This club has been deleted.")
        yield
