"""Who may act on an event, and when."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils.translation import gettext as _

from players.models import Club, Player
from tournaments.models import Entry, Tournament
from web.refusals import Refusal


class System:
    """The site itself, acting on a timer or for a closed account. It has every right."""


SYSTEM = System()


def account_of(actor: Player | System) -> Player | None:
    """Whom to put on record for an action; nobody for the site's own."""
    return None if isinstance(actor, System) else actor


def manages(actor: Player | System | None, t: Tournament) -> bool:
    """None is a visitor, here as everywhere, and has no rights."""
    return isinstance(actor, System) or (actor is not None and t.managed_by(actor))


def require_manager(actor: Player | System | None, t: Tournament) -> None:
    if not manages(actor, t):
        raise Refusal(403, "not_the_organiser", "Only this event's organiser may do that.")


def helps(actor: Player | System | None, t: Tournament) -> bool:
    """Whether the actor may check in and enter results."""
    return isinstance(actor, System) or (actor is not None and t.helped_by(actor))


def require_helper(actor: Player | System | None, t: Tournament) -> None:
    if not helps(actor, t):
        detail = "Only this event's organiser and helpers may do that."
        raise Refusal(403, "not_the_organiser", detail)
    if isinstance(actor, Player) and actor.pk == t.organiser_id:
        require_trusted(actor, t)


def require_trusted(actor: Player | System | None, t: Tournament) -> None:
    """Any bot author manages their own duel, but cannot enter its results or make accounts."""
    if t.club_id is None:
        require_organiser(actor)


def require_organiser(actor: Player | System | None, club: Club | None = None) -> None:
    """For something that is to be a club's, it takes that club's staff instead."""
    if club and isinstance(actor, Player):
        if not club.managed_by(actor):
            raise Refusal(
                403, "not_club_staff", "Only that club's staff may do that.", field="club"
            )
    elif not (isinstance(actor, System) or (actor and (actor.is_organiser or actor.is_superuser))):
        raise Refusal(403, "not_an_organiser", "Only an organiser may do that.")


def is_self_or_owner(actor: Player | System | None, player: Player) -> bool:
    return isinstance(actor, Player) and actor.pk in (player.pk, player.owner_id)


def require_may_act_for(actor: Player | System | None, t: Tournament, player: Player) -> None:
    if not (is_self_or_owner(actor, player) or manages(actor, t)):
        raise Refusal(403, "not_yours", _("You may do that only for yourself and your own bots."))


def require_not_over(t: Tournament) -> None:
    if t.status == Tournament.Status.FINISHED:
        raise Refusal(409, "tournament_over", _("This event is finished."))
    if t.status == Tournament.Status.CANCELLED:
        raise Refusal(409, "tournament_over", _("This event is cancelled."))


def require_open(t: Tournament) -> None:
    if t.status != Tournament.Status.OPEN:
        raise Refusal(409, "already_started", _("That can be done only before the event starts."))


def require_active_accounts(players: Sequence[Player]) -> None:
    """Asks the database, since the accounts were read before the caller took the event's lock."""
    inactive = Player.objects.filter(is_active=False, pk__in=[player.pk for player in players])
    if found := inactive.first():
        if found.closed_at:
            detail = _("The account {name} is closed, so it cannot take part.")
        else:
            detail = _("The account {name} is suspended, so it cannot take part.")
        raise Refusal(400, "unknown_player", detail.format(name=found.name))


def require_allowance(t: Tournament, player: Player) -> None:
    """The limit on one person's entries, their bots' included. It does not bind the organiser."""
    if t.max_per_owner is not None:
        theirs = Q(player=player.person_id) | Q(player__owner=player.person_id)
        if t.entries.filter(theirs, status=Entry.Status.ACTIVE).count() >= t.max_per_owner:
            # Translators: {count} is a number of entries.
            detail = _("This event takes at most {count} from one person.")
            raise Refusal(409, "entry_limit", detail.format(count=t.max_per_owner))


def entry_of(t: Tournament, player: Player) -> Entry:
    entry = t.entries.filter(player=player).first()
    if entry is None:
        detail = _("{name} is not entered in this event.").format(name=player.name)
        raise Refusal(400, "not_entered", detail)
    entry.player = player
    return entry
