"""What players and organisers do to one match before it is played."""

from django.utils.translation import gettext as _

from players.models import Player
from tournaments.models import Entry, Match, Venue
from tournaments.services import jobs, rights
from tournaments.services.event_log import log
from tournaments.services.locking import locked, reload
from tournaments.services.rights import System
from web.refusals import Refusal
from web.time import now_ms


def declare_ready(actor: Player, match: Match, ready: bool = True) -> None:
    """A person says that they are at the screen, or no longer. Harmless to repeat."""
    with locked(match.tournament_id) as t:
        match = reload(t, match.pk)
        known = [entry for entry in match.lineup if entry is not None]
        if not Entry.everyone.filter(player=actor, pk__in=known).exists():
            raise Refusal(403, "not_a_player", _("You are not playing in this match."))
        rights.require_not_over(t)
        if match.status == Match.Status.FINISHED:
            raise Refusal(409, "match_over", _("This match is over."))
        if match.venue == Venue.BOARD:
            raise Refusal(409, "over_the_board", _("This match is played over the board."))
        if ready and match.status == Match.Status.WAITING:
            detail = _("This match still waits for an opponent or its start time.")
            raise Refusal(409, "match_not_ready", detail)
        match.bookings.filter(player=actor).update(ready_at_ms=now_ms() if ready else None)
        if ready:
            jobs.serve_players([actor.pk])


def set_venue(actor: Player | System, match: Match, venue: str) -> None:
    """Play one match over the board in an online event, or the other way round."""
    rights.require_manager(actor, match.tournament)
    rights.require_trusted(actor, match.tournament)
    if venue not in Venue.values:
        raise Refusal(400, "invalid", "The venue is online or board.")
    with locked(match.tournament_id) as t:
        match = reload(t, match.pk)
        if match.venue == venue:
            return
        rights.require_not_over(t)
        if match.status in (Match.Status.PLAYING, Match.Status.FINISHED):
            raise Refusal(409, "match_begun", f"This match is {match.status}, so its venue stands.")
        if venue == Venue.ONLINE and not t.timed:
            raise Refusal(409, "untimed", "Give the event a clock before playing a match online.")
        match.venue, match.grace_used_ms, match.grace_since_ms = venue, 0, None
        match.save(update_fields=["venue", "grace_used_ms", "grace_since_ms"])
        log(t, actor, "moved_online" if venue == Venue.ONLINE else "moved_to_board", match=match)
        jobs.serve_event(t.pk)
