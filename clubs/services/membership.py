"""Joining a club. It takes both sides: staff cannot make a stranger a member by naming them."""

from clubs.models import Application
from clubs.services import rights
from players.models import Club, Membership, Player
from players.services import managed_accounts
from web.refusals import Refusal, bad_field

Role, Kind = Membership.Role, Application.Kind


def add_member(
    actor: Player, club: Club, player: Player, role: str = Role.MEMBER
) -> Membership | None:
    """Make the player a member, or else invite them and return None.

    They join at once if they have asked to, or if the actor looks after their account. Someone who
    is a member already keeps their role, unless a higher one is named.

    To create accounts for a club, pass it to `accounts.draft` as `managing_club`. Such accounts
    need no consent, so their memberships may be stored in bulk.
    """
    if role not in (Role.MEMBER, Role.HELPER, Role.STAFF):
        raise bad_field("role", "The role is member, helper or staff.")
    with rights.locked(club):
        (rights.require_staff if role == Role.MEMBER else rights.require_secretary)(actor, club)
        player = _joinable(player)
        membership = club.memberships.filter(player=player).first()
        if membership is None:
            if not _has_agreed(actor, club, player):
                invitation = {"kind": Kind.INVITATION, "role": role}
                club.applications.update_or_create(player=player, defaults=invitation)
                return None
            managed_accounts.share_with(actor, club, Player.objects.filter(pk=player.pk))
            club.applications.filter(player=player).delete()
            membership = club.memberships.create(player=player)
        if Role.values.index(role) > Role.values.index(membership.role):
            membership.role = role
            membership.save(update_fields=["role"])
        return membership


def _joinable(player: Player) -> Player:
    """The account as it is now, since it was read before the club's lock was taken."""
    player = Player.objects.get(pk=player.pk)
    if player.kind != Player.Kind.HUMAN:
        raise bad_field("player", f"{player.name} is a bot. Only people join a club.")
    if not player.is_active:
        raise Refusal(400, "unknown_player", "That account is closed or suspended.", field="player")
    return player


def _has_agreed(actor: Player, club: Club, player: Player) -> bool:
    return (
        actor.pk == player.pk
        or club.applications.filter(player=player, kind=Kind.REQUEST).exists()
        or managed_accounts.managed_by(actor).filter(pk=player.pk).exists()
    )
