"""Keeping the present players of a stage with a queue in games."""

from django.utils.translation import gettext as _

from games.models import Seat
from players.models import Player
from tournaments.models import Booking, Entry, Stage, Tournament
from tournaments.queries import history
from tournaments.queries.availability import free_entries
from tournaments.queries.queue import RecentMatches, queued_players
from tournaments.services import jobs, rights
from tournaments.services.locking import locked
from tournaments.services.scheduling.next_match import start_next_matches
from web.refusals import Refusal
from web.time import now_ms

# A person is looking only while the waiting page keeps asking, so closing it is enough.
LOOKING_MS = 7000


def look_for_game(t: Tournament, player: Player) -> str | None:
    """The id of this person's running game in the event; until there is one, offer them."""
    entry = rights.entry_of(t, player)
    if not entry.is_active:
        raise Refusal(409, "not_entered", _("You have left this event. Join it again to play."))
    if entry.is_paused:
        raise Refusal(409, "entry_paused", _("You are paused. Join again on the event's page."))
    running = Seat.objects.filter(player=player, active=True, game__event=t.pk)
    game_id = running.values_list("game", flat=True).first()
    until = 0 if game_id else now_ms() + LOOKING_MS
    Entry.objects.filter(pk=entry.pk).update(looking_until_ms=until)
    if not game_id:
        jobs.serve_players([player.pk])
    return game_id


def stop_looking(t: Tournament, player: Player) -> None:
    entry = rights.entry_of(t, player)
    with locked(t):
        Entry.objects.filter(pk=entry.pk).update(looking_until_ms=0)


def supply(stage: Stage) -> None:
    # A player with room for several games takes one new opponent in each pass.
    while _pair_once(stage):
        pass


def _pair_once(stage: Stage) -> bool:
    free = {entry.pk: entry for entry in free_entries(stage.tournament)}
    if len(free) < 2 or all(entry.player.kind == Player.Kind.HOUSE for entry in free.values()):
        return False
    recent = RecentMatches(stage, len(free))
    field = queued_players(stage.tournament, list(free.values()), recent)
    pairs = stage.rules.pair_queue(history.for_pairing(stage), field, recent.under_way)
    started = [
        _start(stage, [free[entry] for entry in recent.lineup(one.id, other.id)])
        for one, other in pairs
    ]
    return any(started)


def _start(stage: Stage, entries: list[Entry]) -> bool:
    with locked(stage.tournament_id) as t:
        # Another worker may have paired these two since they were read.
        theirs = Booking.objects.filter(entry=entries[0]).values("match")
        if Booking.objects.filter(entry=entries[1], match__in=theirs).exists():
            return False
        ids = [entry.pk for entry in entries if entry.player.kind == Player.Kind.HUMAN]
        people = Entry.objects.filter(pk__in=ids)
        if people.filter(looking_until_ms__lte=now_ms()).exists():
            return False
        started = start_next_matches(t, stage, [entries])
        if started:
            # A person asks for one game at a time.
            people.update(looking_until_ms=0)
        return started
