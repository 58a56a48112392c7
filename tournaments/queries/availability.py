"""Who could play now: the scheduler's view of the online matches that have not started."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Min, Q

from players.models import Player
from players.time import now, now_ms
from tournaments.models import Booking, Entry, Match, Round, Tournament, Venue

# The house is many players' opponent at once, and thinks less when it is busy.
HOUSE_SLOTS = 8
# Where a round is due days from now, nobody should find that a game began while they slept.
READY_LASTS_MS = 15 * 60_000
_FEW = 400
_HUMAN, _HOUSE = Player.Kind.HUMAN.value, Player.Kind.HOUSE.value


class Side(NamedTuple):
    entry_id: int
    player_id: int
    human: bool
    here: bool
    room: int
    """How many more scheduled games the player takes."""
    ever_ready: bool


@dataclass(slots=True)
class Waiting:
    id: int
    tournament_id: str
    step: int
    grace_ms: int
    grace_used_ms: int
    grace_since_ms: int | None
    due_ms: int | None
    sides: list[Side] = field(default_factory=list)

    def grace_left_ms(self, moment: int) -> int:
        return self.grace_ms - self.grace_used_ms - (moment - (self.grace_since_ms or moment))

    def absentees(self) -> set[int]:
        """Who forfeits. With nobody here, having come earlier beats never having come."""
        missing = [side for side in self.sides if not side.here]
        never = [side for side in missing if not side.ever_ready]
        blamed = never if never and len(missing) == len(self.sides) else missing
        return {side.entry_id for side in blamed}


def capacity(kind: str, max_games: int) -> int:
    return max(max_games, HOUSE_SLOTS) if kind == _HOUSE else max_games


def slots_held(player_ids: Collection[int]) -> Counter[int]:
    held = Booking.objects.filter(slot__isnull=False)
    if len(player_ids) < _FEW:
        held = held.filter(player__in=player_ids)
    return Counter(held.values_list("player", flat=True))


def _unstarted() -> Q:
    return Q(
        match__status=Match.Status.READY,
        match__venue=Venue.ONLINE,
        match__tournament__status=Tournament.Status.RUNNING,
    )


def waiting_matches(where: Q) -> list[Waiting]:
    """Ready online matches of running events whose bookings meet `where`, earliest round first."""
    rows = list(
        Booking.objects.filter(where, _unstarted()).values_list(
            *("match", "entry", "player", "ready_at_ms"),
            *("player__kind", "player__present_until_ms", "player__max_games"),
            *("match__stage", "match__step", "match__tournament"),
            *("match__tournament__grace_seconds", "match__grace_used_ms", "match__grace_since_ms"),
        )
    )
    if not rows:
        return []
    moment, held = now_ms(), slots_held({row[2] for row in rows})
    timed = Round.objects.filter(stage__in={row[7] for row in rows}, due_at__isnull=False)
    dues = {
        (stage, number): int(due.timestamp() * 1000)
        for stage, number, due in timed.values_list("stage", "number", "due_at")
        if due
    }
    matches: dict[int, Waiting] = {}
    for pk, entry, player, ready, kind, until, most, stage, step, event, grace, used, since in rows:
        match = matches.get(pk)
        if match is None:
            due = dues.get((stage, step))
            match = matches[pk] = Waiting(pk, event, step, grace * 1000, used, since, due)
        if kind != _HUMAN:
            here = kind == _HOUSE or until > moment
        else:
            lasts = max(READY_LASTS_MS, match.grace_ms)
            here = ready is not None and (match.due_ms is None or moment - ready < lasts)
        room = capacity(kind, most) - held[player]
        match.sides.append(Side(entry, player, kind == _HUMAN, here, room, ready is not None))
    return sorted(matches.values(), key=lambda match: (match.step, match.id))


def missing_players(waiting: Sequence[Waiting]) -> list[Waiting]:
    """The matches whose grace time runs: they could start now, but for someone's absence.

    A person is expected only at their next match of an event, not at all of a round robin's at
    once. Where a round has a due time, grace is the stretch just before it.
    """
    moment = now_ms()
    lacking = [
        match
        for match in waiting
        if all(side.room > 0 for side in match.sides)
        and not all(side.here for side in match.sides)
        and (match.due_ms is None or moment >= match.due_ms - match.grace_ms)
    ]
    people = {side.entry_id for m in lacking for side in m.sides if side.human and not side.here}
    bookings = Booking.objects.filter(entry__in=people).values_list("entry")
    next_step = dict(bookings.annotate(Min("match__step"))) if people else {}
    return [
        match
        for match in lacking
        if all(s.here or next_step.get(s.entry_id, match.step) == match.step for s in match.sides)
    ]


def free_entries(t: Tournament) -> list[Entry]:
    """Active entrants who are present and have room; each gets `free_slots`.

    A slot is kept back for a match that waits in another event, or a ladder would starve it.
    """
    present = Q(player__kind=_HOUSE) | Q(player__present_until_ms__gt=now_ms())
    entries = list(t.entries.filter(present, status=Entry.Status.ACTIVE).select_related("player"))
    ids = [entry.player_id for entry in entries]
    held = slots_held(ids)
    later = set(Round.objects.filter(due_at__gt=now()).values_list("stage", "number"))
    waiting = Booking.objects.filter(_unstarted(), player__in=ids)
    steps = waiting.values_list("player", "match__stage", "match__step").distinct()
    held.update({player for player, stage, step in steps if (stage, step) not in later})
    free = []
    for entry in entries:
        room = capacity(entry.player.kind, entry.player.max_games) - held[entry.player_id]
        if room > 0:
            entry.free_slots = room
            free.append(entry)
    return free
