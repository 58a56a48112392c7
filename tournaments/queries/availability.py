"""Who could play now: the scheduler's view of the online matches that have not started."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Min, Q, QuerySet

from hosting.models import Submission
from players.models import Player
from tournaments import store
from tournaments.models import Booking, Entry, Match, Round, Tournament, Venue
from web.time import now, now_ms

# A house player takes this many games at once, and shortens its search when it is busy.
HOUSE_SLOTS = 8
# In a round with a due time, Ready lapses after this long, so that no game starts hours after
# the player left.
READY_LASTS_MS = 15 * 60_000
_HUMAN, _HOUSE = Player.Kind.HUMAN.value, Player.Kind.HOUSE.value


class Side(NamedTuple):
    entry_id: int
    player_id: int
    human: bool
    here: bool
    free_slots: int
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
    has_choices: bool
    sides: list[Side] = field(default_factory=list)

    def grace_left_ms(self, moment: int) -> int:
        return self.grace_ms - self.grace_used_ms - (moment - (self.grace_since_ms or moment))

    def absentees(self) -> set[int]:
        """Who forfeits. If all are missing, those who were ready earlier are spared."""
        missing = [side for side in self.sides if not side.here]
        never = [side for side in missing if not side.ever_ready]
        blamed = never if never and len(missing) == len(self.sides) else missing
        return {side.entry_id for side in blamed}


def capacity(kind: str, max_games: int) -> int:
    return max(max_games, HOUSE_SLOTS) if kind == _HOUSE else max_games


def waiting_matches(*, players: Sequence[int] | None = None, event: str = "") -> list[Waiting]:
    """Ready online matches of running events whose players have room, earliest round first."""
    return states_of(store.startable_matches(players, event))


def states_of(match_ids: Sequence[int]) -> list[Waiting]:
    """The same view of these matches, whether or not their players have room."""
    moment = now_ms()
    matches: dict[int, Waiting] = {}
    for pk, event, step, used, since, grace, due, has_choices in store.ready_matches(match_ids):
        if grace is not None:
            due_ms = due and int(store.as_utc(due).timestamp() * 1000)
            matches[pk] = Waiting(pk, event, step, grace * 1000, used, since, due_ms, has_choices)
    bookings = store.open_bookings(list(matches))
    players = {row[0]: row[1:] for row in store.player_loads(list({row[2] for row in bookings}))}
    checking = _being_checked({row[2] for row in bookings if row[4] == ""})
    for pk, entry, player, ready, version in bookings:
        match, (kind, until, procedures, most, held) = matches[pk], players[player]
        if kind == _HUMAN:
            here = is_ready(ready, timed=match.due_ms is not None, grace_ms=match.grace_ms)
        elif version is not None:
            here = bool(version)
        else:
            # A bot that cannot follow the variant's procedure counts as absent.
            here = kind == _HOUSE or (until > moment and (procedures or not match.has_choices))
        # A bot whose submission the site has yet to check counts as busy, so no grace runs.
        room = 0 if version == "" and player in checking else capacity(kind, most) - held
        match.sides.append(Side(entry, player, kind == _HUMAN, here, room, ready is not None))
    # One that started between the reads has no sides here.
    found = (match for match in matches.values() if match.sides)
    return sorted(found, key=lambda match: (match.step, match.id))


def _being_checked(player_ids: set[int]) -> set[int]:
    if not player_ids:
        return set()
    unchecked = Submission.objects.filter(status=Submission.Status.CHECKING)
    return player_ids & set(unchecked.values_list("player", flat=True))


def is_ready(pressed_ms: int | None, *, timed: bool, grace_ms: int) -> bool:
    """Whether a press of Ready still holds. It lapses only in a round that has a due time."""
    if pressed_ms is None:
        return False
    return not timed or now_ms() - pressed_ms < max(READY_LASTS_MS, grace_ms)


def missing_players(waiting: Sequence[Waiting]) -> list[Waiting]:
    """The matches whose grace time runs: they could start now, but for someone's absence.

    A person is expected only at their next match of an event, not at all of a fixed schedule's
    at once. Where a round has a due time, grace is the stretch just before it.
    """
    moment = now_ms()
    lacking = [
        match
        for match in waiting
        if all(side.free_slots > 0 for side in match.sides)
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


def present_in(t: Tournament) -> Q:
    """The entries whose players are there to be paired from a queue.

    A connected bot is present in all its events, a person only where they look for a game.
    """
    moment = now_ms()
    connected = Q(player__kind=Player.Kind.BOT, player__present_until_ms__gt=moment)
    if t.variant.rules.has_choices:
        connected &= Q(player__procedures=True)
    if t.hosted:
        connected = Q(hosted_version__gt="")
    return Q(player__kind=_HOUSE) | connected | Q(looking_until_ms__gt=moment)


def free_entries(t: Tournament) -> list[Entry]:
    """Active entrants who are present and have room."""
    return with_room(t.entries.filter(present_in(t), status=Entry.Status.ACTIVE))


def with_room(candidates: QuerySet[Entry]) -> list[Entry]:
    """Those whose players could take another game; each gets `free_slots`.

    A slot is kept back for a match that waits in another event, or a queue would starve it.
    """
    entries = list(candidates.select_related("player"))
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
