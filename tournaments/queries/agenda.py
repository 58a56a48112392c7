"""When people are expected: at an event's start, and in each round that has times.

Reminders and the calendar both read this.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from players.models import Player
from tournaments.models import Absence, Entry, Match, Round, Stage, TeamAbsence, Tournament


class Attendee(NamedTuple):
    player_id: int
    entry_id: int | None
    """None for a captain who does not play."""
    competitor_id: int
    """What the format pairs: their entry, or their team."""
    is_active: bool


@dataclass(frozen=True)
class Appointment:
    who: Attendee
    starts_at: datetime | None
    due_at: datetime | None = None
    round: Round | None = None
    """None for the event's start."""
    match: Match | None = None
    """None until the round is paired."""
    teams: tuple[str, ...] = ()
    """The names of the two teams that meet."""
    off: bool = False
    """They are not wanted after all."""
    begun: bool = False

    @property
    def key(self) -> str:
        """Names it within its event, whenever it takes place."""
        return f"{self.round.stage.number}-{self.round.number}" if self.round else "start"

    @property
    def title(self) -> str:
        title = self.match.round_title if self.match else str(self.round or "")
        if not self.teams:
            return title
        first, second = self.teams
        # Translators: A round's title, and the two teams that meet in it.
        return _("{round} ({first} v {second})").format(round=title, first=first, second=second)


def timed_rounds() -> QuerySet[Round]:
    exists = Q(stage__rounds=None) | Q(number__lte=F("stage__rounds"))
    rounds = Round.objects.filter(exists).exclude(starts_at=None, due_at=None)
    return rounds.select_related("stage").order_by("stage__number", "number")


def attendees(t: Tournament, people: QuerySet[Player]) -> list[Attendee]:
    """Those of these people who play in the event or lead one of its teams."""
    found, active = {}, Entry.Status.ACTIVE
    for team in t.entered_teams.filter(captain__in=people) if t.teams else ():
        assert team.captain_id is not None
        found[team.captain_id] = Attendee(team.captain_id, None, team.pk, team.is_active)
    entries = t.entries.filter(player__in=people).values_list("player", "pk", "team", "status")
    for player, entry, team_id, status in entries:
        found[player] = Attendee(player, entry, team_id or entry, status == active)
    return list(found.values())


def agenda_of(t: Tournament, player_id: int) -> list[Appointment]:
    rounds = list(timed_rounds().filter(stage__tournament=t))
    return list(appointments(t, attendees(t, Player.objects.filter(pk=player_id)), rounds))


def appointments(
    t: Tournament, people: Sequence[Attendee], rounds: Sequence[Round]
) -> Iterator[Appointment]:
    """The event's start and these of its rounds, in playing order."""
    for who in people if t.starts_at else ():
        off = t.status == Tournament.Status.CANCELLED or not who.is_active
        yield Appointment(who, t.starts_at, off=off, begun=t.status != Tournament.Status.OPEN)
    if people and rounds:
        plan = _Plan(t, people, rounds)
        yield from filter(None, (plan.part_of(who, round) for round in rounds for who in people))


class _Plan:
    """What is stored about some rounds. A key names a stage, a round and a competitor."""

    def __init__(self, t: Tournament, people: Sequence[Attendee], rounds: Sequence[Round]) -> None:
        self.over = t.status in Tournament.OVER
        self.stages = {round.stage_id: round.stage for round in rounds}
        within = Q(stage__in=self.stages, step__in={round.number for round in rounds})
        # For one person, a text search narrows a long schedule down.
        alone = people[0] if len(people) == 1 else None
        own = Q(lineup__icontains=str(alone.entry_id)) if alone else Q()
        self.matches = self._by_place(t.matches.filter(within, own))
        own = Q(lineup__icontains=str(alone.competitor_id)) if alone else Q()
        team_matches = t.team_matches.filter(within, own).prefetch_related("boards")
        self.team_matches = self._by_place(team_matches) if t.teams else {}
        self.team_names = dict(t.entered_teams.values_list("pk", "name")) if t.teams else {}
        absences: Any = (TeamAbsence if t.teams else Absence).objects
        self.absent = set(
            absences.filter(stage__in=self.stages).values_list("stage", "round", "entry")
        )

    def _by_place(self, matches: QuerySet[Any]) -> dict[tuple[int | None, ...], Any]:
        found: dict[tuple[int | None, ...], Any] = {}
        for match in matches.order_by("pk"):
            match.stage = self.stages[match.stage_id]
            found |= {(match.stage_id, match.step, one): match for one in match.lineup if one}
        return found

    def part_of(self, who: Attendee, round: Round) -> Appointment | None:
        """None where their place in the round depends on results that are yet to come."""
        stage, place = round.stage, (round.stage_id, round.number, who.competitor_id)
        part, out = Appointment(who, round.starts_at, round.due_at, round), not who.is_active
        team_match = self.team_matches.get(place)
        if team_match and team_match.has_two_teams:
            part = replace(part, teams=tuple(self.team_names[pk] for pk in team_match.lineup))
        if match := self.matches.get((stage.pk, round.number, who.entry_id)):
            begun = match.begun or match.status == Match.Status.FINISHED
            off = match.is_bye or match.walkover or (self.over and not begun)
            return replace(part, match=match, off=off, begun=begun)
        if team_match:
            left_out = team_match.has_two_teams and who.entry_id is not None
            begun = any(board.begun for board in team_match.boards.all())
            off = team_match.is_bye or left_out or ((self.over or out) and not begun)
            return replace(part, off=off, begun=begun)
        if stage.status == Stage.Status.WAITING:
            known = stage.number == 1 and (round.number == 1 or not stage.rules.eliminates)
        else:
            known = not stage.rules.eliminates and who.competitor_id in stage.seeds
        passed_over = round.number <= stage.rounds_paired or place in self.absent
        return replace(part, off=passed_over or self.over or out) if known else None
