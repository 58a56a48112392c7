"""Sitting out of an arena, by choice or for missing a game, and a person's signs of life."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from players.models import Player
from players.presence import LINGER_MS
from tournaments.formats.arena.format import Arena
from tournaments.formats.arena.scorebook import sheets_of
from tournaments.formats.arena.sheet import forfeits_in_a_row
from tournaments.models import Entry, Match, Stage, Tournament
from tournaments.services import jobs, rights
from tournaments.services.locking import locked
from web.refusals import Refusal
from web.time import now_ms

UNTIL_ASKED_MS = 1 << 60
# A person is present for this long after a sign of life. An open page gives one every 3 s.
HERE_MS = 12_000
_RENEWED_AFTER_MS = 4000
# Longer than a bot that has stopped still counts as present.
_BOT_PAUSE_MS = LINGER_MS + 10_000
_MOST_DOUBLINGS = 10


def arena_of(t: Tournament) -> Stage:
    stage = t.stage()
    if not isinstance(stage.rules, Arena):
        raise Refusal(404, "not_an_arena", _("This event is not an arena."))
    return stage


def set_paused(actor: Player, tournament: Tournament, player: Player, paused: bool) -> Entry:
    """A running game is played out, and a streak is kept. Harmless to repeat."""
    arena_of(tournament)
    rights.require_may_act_for(actor, tournament, player)
    with locked(tournament) as t:
        rights.require_not_over(t)
        entry = rights.entry_of(t, player)
        if not entry.is_active:
            detail = _("{name} has left this event. Enter again.").format(name=player.name)
            raise Refusal(409, "not_entered", detail)
        entry.paused_until_ms = UNTIL_ASKED_MS if paused else 0
        entry.save(update_fields=["paused_until_ms"])
        if not paused:
            if actor == player and player.kind == Player.Kind.HUMAN:
                mark_present(entry)
            jobs.serve_players([player.pk])
        return entry


def mark_present(entry: Entry) -> None:
    """For a person at the page. Whoever has a token is present while it polls."""
    left_ms = entry.looking_until_ms - now_ms()
    if left_ms <= HERE_MS - _RENEWED_AFTER_MS:
        Entry.objects.filter(pk=entry.pk).update(looking_until_ms=now_ms() + HERE_MS)
    if left_ms <= 0:
        jobs.serve_players([entry.player_id])


def pause_absentees(match: Match, entries: Sequence[Entry]) -> None:
    """A person stays paused until they join again.

    A bot cannot be asked, so it comes back by itself, but twice as late for each miss in a row.
    """
    for entry in entries:
        until_ms = UNTIL_ASKED_MS
        if entry.player.kind != Player.Kind.HUMAN:
            misses = forfeits_in_a_row(sheets_of(match.stage).get(entry.pk, ""))
            until_ms = now_ms() + (_BOT_PAUSE_MS << min(max(misses - 1, 0), _MOST_DOUBLINGS))
        unpaused = Entry.objects.filter(pk=entry.pk, paused_until_ms__lt=until_ms)
        unpaused.update(paused_until_ms=until_ms)
