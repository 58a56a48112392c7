"""Appointing an event's helpers. A club's helpers need no appointment for its events."""

from games.live import hub
from players.models import Player
from tournaments.models import Tournament
from tournaments.services import rights
from tournaments.services.entrants import viewers
from tournaments.services.event_log import log
from tournaments.services.locking import managing
from web.refusals import Refusal, bad_field

MOST_HELPERS = 50


def appoint(actor: Player, tournament: Tournament, player: Player) -> None:
    """Harmless to repeat."""
    with managing(actor, tournament) as t:
        rights.require_trusted(actor, t)
        if player.kind != Player.Kind.HUMAN:
            raise bad_field("player", f"{player.name} is a bot. Only a person can be a helper.")
        rights.require_active_accounts([player])
        if t.helpers.contains(player):
            return
        if t.helpers.count() >= MOST_HELPERS:
            detail = f"An event has at most {MOST_HELPERS} helpers. Remove one first."
            raise Refusal(409, "too_many_helpers", detail)
        t.helpers.add(player)
        viewers.reset_viewers(t)
        log(t, actor, "helper_added")


def remove(actor: Player, tournament: Tournament, name: str) -> None:
    """By account name, as the account may be suspended. Harmless to repeat."""
    with managing(actor, tournament) as t:
        if player := t.helpers.called(name).first():
            t.helpers.remove(player)
            viewers.reset_viewers(t)
            log(t, actor, "helper_removed")
            hub.publish_on_commit([hub.rights_topic(player.pk)])
