"""Who could play now: the scheduler's view of the online matches that have not started."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Min, Q

from players.models import Player
from players.time import now, now_ms
from tournaments import store
from tournaments.models import Booking, Entry, Match, Round, Tournament, Venue

# The house is many players' opponent at once, and thinks less when it is busy.
HOUSE_SLOTS = 8
# Where a round is due days from now, nobody should find that a game began while they slept.
READY_LASTS_MS = 15 * 60_000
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


# Hand-written, like tournaments.store: it runs after every game of a round robin.
_HELD = """(
    SELECT COUNT(*) FROM tournaments_booking h WHERE h.player_id = {0}.id AND h.slot IS NOT NULL
)"""
_WAITING = f"""
    SELECT m.id, m.tournament_id, m.step, t.grace_seconds, m.grace_used_ms, m.grace_since_ms,
           r.due_at, b.entry_id, p.id, b.ready_at_ms, p.kind, p.present_until_ms, p.max_games,
           {_HELD.format("p")}
    FROM tournaments_booking b
    JOIN tournaments_match m ON m.id = b.match_id
    JOIN tournaments_tournament t ON t.id = m.tournament_id
    JOIN players_player p ON p.id = b.player_id
    LEFT JOIN tournaments_round r ON r.stage_id = m.stage_id AND r.number = m.step
    WHERE m.status = 'ready' AND m.venue = 'online' AND t.status = 'running'
      AND b.match_id IN (SELECT w.match_id FROM tournaments_booking w WHERE w.slot IS NULL {{}})
"""
_NOBODY_FULL = f"""AND NOT EXISTS (
    SELECT 1 FROM tournaments_booking o JOIN players_player q ON q.id = o.player_id
    WHERE o.match_id = w.match_id AND q.kind <> 'house' AND q.max_games <= {_HELD.format("q")}
)"""


def waiting_matches(*, players: Sequence[int] | None = None, event: str = "") -> list[Waiting]:
    """Ready online matches of running events whose players have room, earliest round first."""
    if players is not None:
        return _waiting(f"AND w.player_id IN ({store.marks(players)}) {_NOBODY_FULL}", players)
    if event:
        entered = "AND w.entry_id IN (SELECT id FROM tournaments_entry WHERE tournament_id = %s)"
        return _waiting(f"{entered} {_NOBODY_FULL}", [event])
    return _waiting(_NOBODY_FULL, [])


def states_of(match_ids: Sequence[int]) -> list[Waiting]:
    """The same view of these matches, whether or not their players have room."""
    return _waiting(f"AND w.match_id IN ({store.marks(match_ids)})", match_ids)


def _waiting(condition: str, params: Sequence[object]) -> list[Waiting]:
    moment = now_ms()
    matches: dict[int, Waiting] = {}
    for row in store.read(_WAITING.format(condition), params):
        pk, event, step, grace, used, since, due, entry, player, ready, kind, until, most, held = (
            row
        )
        match = matches.get(pk)
        if match is None:
            due_ms = due and int(store.as_utc(due).timestamp() * 1000)
            match = matches[pk] = Waiting(pk, event, step, grace * 1000, used, since, due_ms)
        if kind == _HUMAN:
            here = is_ready(ready, timed=due is not None, grace_ms=match.grace_ms)
        else:
            here = kind == _HOUSE or until > moment
        room = capacity(kind, most) - held
        match.sides.append(Side(entry, player, kind == _HUMAN, here, room, ready is not None))
    return sorted(matches.values(), key=lambda match: (match.step, match.id))


def is_ready(pressed_ms: int | None, *, timed: bool, grace_ms: int) -> bool:
    """Whether a press of Ready still holds. It lapses only in a round that has a due time."""
    if pressed_ms is None:
        return False
    return not timed or now_ms() - pressed_ms < max(READY_LASTS_MS, grace_ms)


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
    held = Counter(player for player, _ in store.slots_taken(ids))
    later = set(Round.objects.filter(due_at__gt=now()).values_list("stage", "number"))
    waiting = Booking.objects.filter(
        player__in=ids,
        match__status=Match.Status.READY,
        match__venue=Venue.ONLINE,
        match__tournament__status=Tournament.Status.RUNNING,
    )
    steps = waiting.values_list("player", "match__stage", "match__step").distinct()
    held.update({player for player, stage, step in steps if (stage, step) not in later})
    free = []
    for entry in entries:
        room = capacity(entry.player.kind, entry.player.max_games) - held[entry.player_id]
        if room > 0:
            entry.free_slots = room
            free.append(entry)
    return free
