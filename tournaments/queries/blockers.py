"""What an event is waiting for."""

from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from players.models import Player
from tournaments import times
from tournaments.models import Entry, Match, Stage, Tournament, Venue
from tournaments.queries.availability import Waiting, states_of
from tournaments.queries.matches import MatchRow, match_rows
from tournaments.queries.submissions import lacks_program
from web.time import now, now_ms

MOST = 200


@dataclass(frozen=True)
class Blocker:
    """`kind`: start, check_in, paused, pairing, organiser, playing, result, time, absent, busy."""

    kind: str
    text: str
    row: MatchRow | None = None
    entries: list[Entry] = field(default_factory=list)
    forfeit_in_seconds: int | None = None


def blockers(t: Tournament) -> list[Blocker]:
    if t.status in Tournament.OVER:
        return []
    if t.status == Tournament.Status.OPEN:
        return _before_the_start(t)
    stage = t.stage()
    found = []
    if t.status == Tournament.Status.PAUSED:
        found.append(Blocker("paused", "The event is paused: no clock runs and no game starts."))
    rows = match_rows(awaited_matches(stage).order_by("step", "bracket", "number", "board")[:MOST])
    waiting = {each.id: each for each in states_of([row.id for row in rows])}
    found += [_of_match(t, row, waiting.get(row.id)) for row in rows if None not in row.entries]
    if stage.rules.pairs_by_round and not rows:
        found.append(_next_round(stage))
    return found


def awaited_matches(stage: Stage) -> QuerySet[Match]:
    """Those that are being played, may be played, or wait for their round's start time."""
    held = stage.round_set.filter(held=True).values("number")
    active = Q(status__in=[Match.Status.READY, Match.Status.PLAYING])
    return stage.matches.filter(active | Q(status=Match.Status.WAITING, step__in=held))


def _before_the_start(t: Tournament) -> list[Blocker]:
    when = f"at {times.show(t.starts_at, t.zone)}" if t.starts_at else "when the organiser says so"
    found = [Blocker("start", f"The event starts {when}.")]
    if t.check_in:
        missing = t.entries.filter(status=Entry.Status.ACTIVE, checked_in=False)
        if entries := list(missing.select_related("player")[:MOST]):
            names = _names(entries, missing.count())
            text = f"Not checked in, and left out if it starts now: {names}."
            found.append(Blocker("check_in", text, entries=entries))
    if t.deadline and t.deadline > now():
        text = f"Submissions are taken until {times.show(t.deadline, t.zone)}, or the start."
        found.append(Blocker("submissions", text))
    if t.hosted:
        missing = t.entries.filter(lacks_program(t), status=Entry.Status.ACTIVE)
        if entries := list(missing.select_related("player")[:MOST]):
            names = _names(entries, missing.count())
            text = f"No working submission, and left out if it starts now: {names}."
            found.append(Blocker("submissions", text, entries=entries))
    return found


def _next_round(stage: Stage) -> Blocker:
    number = stage.rounds_paired + 1
    if stage.round_set.filter(number=number, requested=True).exists():
        return Blocker("pairing", f"Round {number} is being paired.")
    return Blocker("organiser", f"Round {number} waits for the organiser to pair it.")


def _of_match(t: Tournament, row: MatchRow, waiting: Waiting | None) -> Blocker:
    entries = [entry for entry in row.entries if entry]
    if row.match.relayed:
        return Blocker("result", "It is relayed live, and has no result yet.", row, entries)
    if row.status == Match.Status.PLAYING:
        return Blocker("playing", "A game is being played.", row, entries)
    if row.status == Match.Status.WAITING and row.starts_at:
        return Blocker("time", f"It starts at {times.show(row.starts_at, t.zone)}.", row, entries)
    if row.match.venue == Venue.BOARD:
        due = f" It is due by {times.show(row.due_at, t.zone)}." if row.due_at else ""
        return Blocker("result", f"Its result has not been entered.{due}", row, entries)
    if waiting is None:
        return Blocker("paused", "It starts when the event resumes.", row, entries)
    busy = {side.entry_id for side in waiting.sides if side.free_slots <= 0}
    missing = {side.entry_id for side in waiting.sides if not side.here}
    named = [entry for entry in entries if entry.pk in (busy or missing)]
    if unready := [entry for entry in entries if entry.hosted_version == ""]:
        text = f"No submission is ready yet: {_names(unready, len(unready))}."
        return Blocker("absent", text, row, unready)
    if busy:
        return Blocker("busy", f"Busy with another game: {_names(named, len(named))}.", row, named)
    if not missing:
        return Blocker("playing", "It is about to start.", row, entries)
    left = None
    if waiting.grace_since_ms is not None:
        left = max(0, waiting.grace_left_ms(now_ms()) // 1000)
    return Blocker(
        "absent", " ".join(_why_absent(entry, waiting) for entry in named), row, named, left
    )


def _why_absent(entry: Entry, waiting: Waiting) -> str:
    if entry.player.kind == Player.Kind.HUMAN:
        return f"{entry.label} has not pressed Ready."
    if waiting.has_choices and not entry.player.procedures:
        return f"{entry.label} has not said that it can play this variant."
    return f"{entry.label} is not connected."


def _names(entries: list[Entry], total: int) -> str:
    more = f" and {total - 10:,} more" if total > 10 else ""
    labels = [entry.label for entry in entries[:10]]
    # A gradebook writes "Lovelace, Ada".
    return ("; " if any("," in label for label in labels) else ", ").join(labels) + more
