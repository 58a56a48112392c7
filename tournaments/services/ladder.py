"""Keeping a ladder's present players in games."""

from players.models import Player
from tournaments.formats.ladder import pair_ladder
from tournaments.models import Booking, Entry, Stage
from tournaments.queries.availability import free_entries
from tournaments.queries.ladder import RecentMatches, climbers
from tournaments.services.locking import locked
from tournaments.services.next_match import start_next_match


def supply(stage: Stage) -> None:
    # A player with room for several games takes one new opponent in each pass.
    while _pair_once(stage):
        pass


def _pair_once(stage: Stage) -> bool:
    free = {entry.pk: entry for entry in free_entries(stage.tournament)}
    if len(free) < 2 or all(entry.player.kind == Player.Kind.HOUSE for entry in free.values()):
        return False
    recent = RecentMatches(stage, len(free))
    field = climbers(stage.tournament, list(free.values()), recent)
    started = [
        _start(stage, [free[entry] for entry in recent.lineup(one.id, other.id)])
        for one, other in pair_ladder(field, others_busy=recent.under_way)
    ]
    return any(started)


def _start(stage: Stage, entries: list[Entry]) -> bool:
    with locked(stage.tournament_id) as t:
        # Another worker may have paired these two since they were read.
        theirs = Booking.objects.filter(entry=entries[0]).values("match")
        if Booking.objects.filter(entry=entries[1], match__in=theirs).exists():
            return False
        return start_next_match(t, stage, entries)
