"""When entrants are expected: at an event's start, and in each round that has times.

Reminders and the calendar both read this.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Q, QuerySet

from tournaments.models import Absence, Entry, Match, Round, Stage, Tournament


@dataclass(frozen=True)
class Appointment:
    entry: Entry
    starts_at: datetime | None
    due_at: datetime | None = None
    round: Round | None = None
    """None for the event's start."""
    match: Match | None = None
    """None until the round is paired."""
    off: bool = False
    """The entrant does not play after all."""
    done: bool = False

    @property
    def key(self) -> str:
        """Names it within its event, whenever it takes place."""
        return f"{self.round.stage.number}-{self.round.number}" if self.round else "start"


def timed_rounds() -> QuerySet[Round]:
    exists = Q(stage__rounds=None) | Q(number__lte=F("stage__rounds"))
    rounds = Round.objects.filter(exists).exclude(starts_at=None, due_at=None)
    return rounds.select_related("stage").order_by("stage__number", "number")


def agenda_of(t: Tournament, entry: Entry) -> list[Appointment]:
    return list(appointments(t, [entry], list(timed_rounds().filter(stage__tournament=t))))


def appointments(
    t: Tournament, entries: Sequence[Entry], rounds: Sequence[Round]
) -> Iterator[Appointment]:
    """The event's start and these of its rounds, in playing order."""
    cancelled = t.status == Tournament.Status.CANCELLED
    for entry in entries if t.starts_at else ():
        off = cancelled or not entry.is_active
        yield Appointment(entry, t.starts_at, off=off, done=t.status != Tournament.Status.OPEN)
    if not (rounds and entries):
        return
    matches = _matches(entries, rounds)
    absences = Absence.objects.filter(stage__in={round.stage_id for round in rounds})
    absent = set(absences.values_list("stage", "round", "entry"))
    for round in rounds:
        for entry in entries:
            place = (round.stage_id, round.number, entry.pk)
            match = matches.get(place)
            done = match is not None and match.status == Match.Status.FINISHED
            if match:
                off = match.is_bye or match.walkover or (t.status in Tournament.OVER and not done)
            elif _is_expected(entry, round):
                passed_over = round.number <= round.stage.rounds_paired or place in absent
                off = passed_over or t.status in Tournament.OVER or not entry.is_active
            else:
                continue
            yield Appointment(entry, round.starts_at, round.due_at, round, match, off, done)


def _matches(entries: Sequence[Entry], rounds: Sequence[Round]) -> dict[tuple[int, ...], Match]:
    """By stage, round and entry."""
    stages = {round.stage_id: round.stage for round in rounds}
    matches = Match.objects.filter(stage__in=stages, step__in={round.number for round in rounds})
    if len(entries) == 1:  # The text search only narrows it down.
        matches = matches.filter(lineup__icontains=str(entries[0].pk))
    found: dict[tuple[int, ...], Match] = {}
    for match in matches.order_by("pk"):
        match.stage = stages[match.stage_id]
        found |= {(match.stage_id, match.step, entry): match for entry in match.lineup}
    return found


def _is_expected(entry: Entry, round: Round) -> bool:
    """Without a match: whether the entrant's place in this round does not depend on results."""
    stage = round.stage
    if stage.status == Stage.Status.WAITING:
        return stage.number == 1 and (round.number == 1 or not stage.rules.eliminates)
    return not stage.rules.eliminates and entry.pk in stage.seeds
