"""Joining a club. It takes both sides: staff cannot make a stranger a member by naming them."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubs.models import Application
from clubs.services import rating_list, rights, roles
from games import alerts
from games.models.actor import Actor
from players.models import Club, Membership, Player
from players.services import managed_accounts
from web.refusals import Refusal, bad_field
from web.wording import number

Role, Kind = Membership.Role, Application.Kind

MOST_WAITING = 2000


def add_member(
    actor: Player, club: Club, player: Player, role: str = Role.MEMBER
) -> Membership | None:
    """Make the player a member, or else invite them and return None.

    They join at once if they have asked to, or if the actor looks after their account. Someone who
    is a member already keeps their role, unless a higher one is named.

    To create accounts for a club, pass it to `accounts.draft` as `managing_club`. Such accounts
    need no consent, so their memberships may be stored in bulk.
    """
    roles.require_appointable(role)
    with rights.locked(club):
        (rights.require_staff if role == Role.MEMBER else rights.require_secretary)(actor, club)
        player = _joinable(player)
        membership = club.memberships.filter(player=player).first()
        if membership is None:
            if not _has_agreed(actor, club, player):
                _invite(club, player, role)
                return None
            managed_accounts.share_with(actor, club, Player.objects.filter(pk=player.pk))
            membership = _admit(club, player)
        if roles.is_above(role, membership.role):
            roles.give_role(actor, membership, role)
        return membership


def appoint(actor: Player, club: Club, player: Player, role: str) -> Membership | None:
    """As `add_member`, but a member gets just this role, also if it is a lower one."""
    with rights.locked(club):
        joined = add_member(actor, club, player, role)
        return joined and roles.set_role(actor, club, player, role)


def join(player: Player, club: Club) -> Membership | None:
    """Accept the club's invitation, or else ask to join and return None. Harmless to repeat."""
    with rights.locked(club):
        player = _joinable(player)
        if membership := club.memberships.filter(player=player).first():
            return membership
        _require_adult(player)
        if invitation := club.applications.filter(player=player, kind=Kind.INVITATION).first():
            membership = _admit(club, player)
            roles.give_role(player, membership, invitation.role)
            return membership
        _require_room(club, player, Kind.REQUEST)
        request = {"kind": Kind.REQUEST, "role": Role.MEMBER}
        club.applications.update_or_create(player=player, defaults=request)
        return None


def decline(actor: Player, club: Club, player: Player) -> None:
    """Either side ends a request or an invitation. Harmless to repeat."""
    with rights.locked(club):
        theirs = club.applications.filter(player=player)
        if actor == player:
            theirs.filter(kind=Kind.INVITATION).update(kind=Kind.DECLINED)
        else:
            rights.require_staff(actor, club)
        theirs.exclude(kind=Kind.DECLINED).delete()
        alerts.wake([Actor(player.pk)])


def _invite(club: Club, player: Player, role: str) -> None:
    _require_adult(player)
    _require_room(club, player, Kind.INVITATION)
    new = {"kind": Kind.INVITATION, "role": role}
    invitation, _created = club.applications.get_or_create(player=player, defaults=new)
    if invitation.kind == Kind.DECLINED:
        detail = f"{player.label} has declined an invitation. They can ask to join instead."
        raise Refusal(409, "invitation_declined", detail, field="player")
    if role != Role.MEMBER:
        club.applications.filter(player=player).update(role=role)
    alerts.wake([Actor(player.pk)])


def _require_adult(player: Player) -> None:
    """A club's members see a junior's name and can challenge them, so it is not their decision."""
    if player.is_junior:
        detail = _("A junior is added to a club by someone who looks after their account.")
        raise Refusal(403, "is_junior", detail, field="player")


def _require_room(club: Club, player: Player, kind: str) -> None:
    if club.applications.filter(kind=kind).exclude(player=player).count() >= MOST_WAITING:
        # Translators: "These" are requests to join.
        detail = ngettext(
            "This club has {count} of these waiting. Its staff must clear it first.",
            "This club has {count} of these waiting. Its staff must clear some first.",
            MOST_WAITING,
        ).format(count=number(MOST_WAITING))
        raise Refusal(409, "too_many_waiting", detail)


def _admit(club: Club, player: Player) -> Membership:
    club.applications.filter(player=player).delete()
    alerts.wake([Actor(player.pk)])
    rating_list.ask_for_update(club)
    return club.memberships.create(player=player)


def _joinable(player: Player) -> Player:
    """The account as it is now, since it was read before the club's lock was taken."""
    player = Player.objects.get(pk=player.pk)
    if player.kind != Player.Kind.HUMAN:
        raise bad_field("player", f"{player.name} is a bot. Only people join a club.")
    if not player.is_active:
        detail = _("That account is closed or suspended.")
        raise Refusal(400, "unknown_player", detail, field="player")
    return player


def _has_agreed(actor: Player, club: Club, player: Player) -> bool:
    return (
        actor.pk == player.pk
        or club.applications.filter(player=player, kind=Kind.REQUEST).exists()
        or managed_accounts.managed_by(actor).filter(pk=player.pk).exists()
    )
