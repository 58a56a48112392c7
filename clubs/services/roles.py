"""Appointing and removing staff and helpers, and handing the club to a successor."""

from django.utils.translation import gettext as _

from clubs.services import keys, rights
from games.live import hub
from players.models import Club, Link, Membership, Player
from players.services import managed_accounts, tokens
from ratings.models.lists import RatingList
from tournaments.models import Tournament
from tournaments.services.entrants.viewers import reset_viewers
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from web.refusals import Refusal, bad_field

Role = Membership.Role

APPOINTABLE = (Role.MEMBER, Role.HELPER, Role.STAFF)


def require_appointable(role: str) -> None:
    if role not in APPOINTABLE:
        raise bad_field("role", "The role is member, helper or staff.")


def is_above(role: str, other: str) -> bool:
    return Role.values.index(role) > Role.values.index(other)


def set_role(actor: Player, club: Club, player: Player, role: str) -> Membership:
    """For the secretary. Anyone else can only step down themselves."""
    require_appointable(role)
    with rights.locked(club):
        held = rights.role_of(player, club)
        if not (held and actor == player and not is_above(role, held)):
            rights.require_secretary(actor, club)
        membership = membership_of(club, player)
        require_successor(membership)
        give_role(actor, membership, role)
        return membership


def remove_from_staff(actor: Player, club: Club, player: Player, *, trusted: bool = False) -> None:
    """With `trusted`, which only the secretary can say, nobody is signed out for it."""
    with rights.locked(club):
        if trusted:
            rights.require_secretary(actor, club)
            keys.leave_with(club, player)
        set_role(actor, club, player, Role.MEMBER)


def membership_of(club: Club, player: Player) -> Membership:
    found = club.memberships.select_related("player").filter(player=player).first()
    if found is None:
        detail = f"{player.shown_label} is not a member of the club."
        raise Refusal(400, "not_a_member", detail, field="player")
    return found


def require_successor(membership: Membership) -> None:
    if membership.role == Role.SECRETARY:
        detail = _("A club needs its secretary. Hand it to a successor first.")
        raise Refusal(409, "is_the_secretary", detail)


def give_role(actor: Player, membership: Membership, role: str) -> None:
    """The caller holds the club, and has checked the actor's rights."""
    club, player, old = membership.club, membership.player, membership.role
    if role == old:
        return
    if player.is_junior and role in Membership.STAFF:
        raise Refusal(409, "is_junior", "A junior can be a helper, but not staff.", field="player")
    membership.role = role
    membership.save(update_fields=["role"])
    if role in Membership.STAFF and old not in Membership.STAFF:
        _end_credentials_held_by_others(player)
    if old in Membership.STAFF and role not in Membership.STAFF:
        _pass_on(actor, club, player, club.secretary())
        keys.take_from(club, player)
    if is_above(old, role):
        Tournament.helpers.through.objects.filter(tournament__club=club, player=player).delete()
    for event in club.events.filter(access=Tournament.Access.PRIVATE).order_by("pk"):
        with locked(event) as t:
            reset_viewers(t)
    hub.publish_on_commit([hub.rights_topic(player.pk)])


def hand_over(actor: Player, club: Club, successor: Player) -> None:
    """Make a member the secretary. The old one stays on the staff, and is then free to leave."""
    with rights.locked(club):
        old = club.memberships.get(role=Role.SECRETARY)
        if old.player == successor:
            return rights.require_staff(actor, club)
        rights.require_secretary(actor, club)
        new = membership_of(club, successor)
        _require_able(new.player)
        give_role(actor, old, Role.STAFF)
        give_role(actor, new, Role.SECRETARY)
        if new.player.created_by_id or new.player.managing_club_id:
            managed_accounts.make_independent(new.player)
        _pass_on(actor, club, old.player, new.player)


def _require_able(successor: Player) -> None:
    """Nobody but an administrator can issue a link for a secretary, or take the club back."""
    if not successor.is_active:
        raise Refusal(400, "unknown_player", "That account is suspended.", field="player")
    if (successor.created_by_id or successor.managing_club_id) and not successor.last_login:
        detail = f"{successor.shown_label} has never signed in. Give them a sign-in link first."
        raise Refusal(409, "never_signed_in", detail, field="player")


def _end_credentials_held_by_others(player: Player) -> None:
    """Whoever looked after the account may hold a link or token, which must not gain rights."""
    if player.created_by_id or player.managing_club_id:
        Link.objects.filter(player=player, purpose=Link.Purpose.SIGNIN, email="").delete()
        tokens.tokens_of(player).delete()


def _pass_on(actor: Player, club: Club, giver: Player, taker: Player) -> None:
    """Whatever of the club's stands in the giver's name, and would keep them their access."""
    for event in club.events.filter(organiser=giver).order_by("pk"):
        with locked(event) as t:
            t.organiser = taker
            t.save(update_fields=["organiser"])
            log(t, actor, "handed_over")
    club.managed_accounts.filter(created_by=giver).update(created_by=taker)
    RatingList.objects.filter(club=club, keeper=giver).update(keeper=taker)
    club.series.filter(organiser=giver).update(organiser=taker)
