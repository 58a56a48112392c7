"""Leaving a club, being removed from it, and the end of the club itself."""

from clubs.services import rating_list, recording, rights, roles
from games.live import hub
from players.models import Club, Membership, Player
from ratings.models.lists import Publication
from tournaments.services.planning import handover

Role = Membership.Role


def remove_member(actor: Player, club: Club, player: Player) -> None:
    """By themselves or by staff; a helper or staff only by the secretary. Harmless to repeat."""
    with rights.locked(club):
        membership = club.memberships.filter(player=player).first()
        if actor != player:
            appointed = membership and membership.role != Role.MEMBER
            (rights.require_secretary if appointed else rights.require_staff)(actor, club)
        if membership is None:
            return
        roles.require_successor(membership)
        roles.give_role(actor, membership, Role.MEMBER)
        recording.void_pending(actor, club, player)
        membership.delete()
        rating_list.ask_for_update(club)
        hub.publish_on_commit([hub.rights_topic(player.pk)])


def forget_player(player: Player) -> None:
    """For an account that is being closed. Its recorded games stay, as they are others' too."""
    for club in Club.objects.filter(memberships__player=player).order_by("pk"):
        remove_member(player, club, player)
    player.applications.all().delete()


def delete_club(actor: Player, club: Club) -> None:
    """Its events and accounts become the secretary's own. The rest goes with it."""
    with rights.locked(club):
        rights.require_secretary(actor, club)
        secretary = club.secretary()
        for membership in club.memberships.exclude(role__in=[Role.MEMBER, Role.SECRETARY]):
            roles.give_role(actor, membership, Role.MEMBER)
        for event in club.events.order_by("pk"):
            handover.take_out_of_club(actor, event, secretary)
        club.managed_accounts.update(managing_club=None, created_by=secretary)
        # Before the list, whose members cannot go while a publication has them.
        Publication.objects.filter(rating_list__club=club).delete()
        Club.objects.filter(pk=club.pk).delete()
