"""Matches ready to show, at a fixed number of queries however many there are."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Max, Min, Q

from players.models import Player
from tournaments.models import (
    Booking,
    Entry,
    Match,
    MatchGame,
    Round,
    Stage,
    Team,
    TeamMatch,
    Tournament,
)
from tournaments.queries.availability import is_ready
from tournaments.scoring.match_score import game_points


class FixtureRow:
    """What the rows of matches and of team matches share."""

    match: Any
    entries: list[Any]

    @property
    def id(self) -> int:
        return self.match.pk

    @property
    def title(self) -> str:
        return self.match.title

    @property
    def status(self) -> str:
        return self.match.status

    @property
    def is_bye(self) -> bool:
        return self.match.is_bye

    @property
    def game_points(self) -> tuple[float, ...]:
        return game_points(self.match.results, len(self.entries))


@dataclass(frozen=True)
class MatchRow(FixtureRow):
    match: Match
    entries: list[Entry | None]
    game_ids: list[str | None]
    """One for each result, and for the running game; None where there is no game."""
    ready: list[int]
    """The entries whose press of Ready holds."""
    starts_at: datetime | None
    due_at: datetime | None
    teams: list[Team] | None = None
    """For a board: the team of each player, and last the one that fields nobody, if any."""

    @property
    def stage(self) -> int:
        return self.match.stage.number

    @property
    def results(self) -> list[str | None]:
        return list(self.match.results)

    @property
    def games(self) -> list[str]:
        return [game for game in self.game_ids if game]

    @property
    def live_game(self) -> str | None:
        return None if self.match.live_number is None else self.game_ids[self.match.live_number]

    @property
    def winner(self) -> Entry | None:
        return next((e for e in self.entries if e and e.pk == self.match.winner_id), None)


def match_rows(matches: Iterable[Match]) -> list[MatchRow]:
    """Each row's match comes with its stage and tournament loaded."""
    listed = list(matches)
    ids = [match.pk for match in listed]
    stages = Stage.objects.select_related("tournament__variant").in_bulk(
        {match.stage_id for match in listed}
    )
    named = {entry for match in listed for entry in match.lineup if entry is not None}
    entries = {e.pk: e for e in Entry.everyone.select_related("player").filter(pk__in=named)}
    games: dict[int, dict[int, str]] = defaultdict(dict)
    match_games = MatchGame.objects.filter(match__in=ids, void=False)
    for match_id, number, game_id in match_games.values_list("match", "number", "game"):
        games[match_id][number] = game_id
    pressed = defaultdict(list)
    bookings = Booking.objects.filter(match__in=ids, ready_at_ms__isnull=False)
    for match_id, entry_id, at_ms in bookings.values_list("match", "entry", "ready_at_ms"):
        pressed[match_id].append((entry_id, at_ms))
    rounds = Round.objects.filter(stage__in=stages, number__in={match.step for match in listed})
    times = {(r.stage_id, r.number): (r.starts_at, r.due_at) for r in rounds}
    teams = _teams_of(listed, entries)
    rows = []
    for match in listed:
        match.stage = stages[match.stage_id]
        match.tournament = match.stage.tournament
        length = max(len(match.results), 0 if match.live_number is None else match.live_number + 1)
        starts_at, due_at = times.get((match.stage_id, match.step), (None, None))
        timed, grace_ms = due_at is not None, match.tournament.grace_seconds * 1000
        rows.append(
            MatchRow(
                match,
                [entries.get(entry) for entry in match.lineup],
                [games[match.pk].get(number) for number in range(length)],
                [
                    pk
                    for pk, at in pressed[match.pk]
                    if is_ready(at, timed=timed, grace_ms=grace_ms)
                ],
                starts_at,
                due_at,
                teams.get(match.pk),
            )
        )
    return rows


def _teams_of(matches: list[Match], entries: dict[int, Entry]) -> dict[int, list[Team]]:
    if not (boards := [match for match in matches if match.board]):
        return {}
    paired = TeamMatch.objects.filter(pk__in={board.team_match_id for board in boards})
    lineups: dict[int | None, list[int]] = dict(paired.values_list("pk", "lineup"))
    teams = Team.objects.in_bulk({pk for lineup in lineups.values() for pk in lineup if pk})
    found = {}
    for board in boards:
        first = entries[board.lineup[0]].team_id
        both = [teams[pk] for pk in lineups.get(board.team_match_id, []) if pk]
        found[board.pk] = both if both and both[0].pk == first else both[::-1]
    return found


def entry_rows(entry: Entry, limit: int = 500) -> list[MatchRow]:
    """An entrant's matches in playing order, the last `limit` of them."""
    matches = Match.objects.filter(tournament=entry.tournament_id)
    seats = range(entry.tournament.variant.seats)
    # The text search is the quicker and narrows it down; the ids are then compared exactly.
    near = matches.filter(lineup__icontains=str(entry.pk))
    seated = near.filter(reduce(or_, (Q(**{f"lineup__{seat}": entry.pk}) for seat in seats)))
    theirs = list(seated.order_by("-pk").values_list("pk", flat=True)[:limit])
    return match_rows(matches.filter(pk__in=theirs).order_by("stage__number", "step", "pk"))


def current_step(stage: Stage) -> int:
    """The earliest with a match that is not over, or else the last that has matches."""
    unfinished = stage.matches.exclude(status=Match.Status.FINISHED)
    return unfinished.aggregate(step=Min("step"))["step"] or last_step(stage) or 1


def last_step(stage: Stage) -> int:
    return stage.matches.aggregate(last=Max("step"))["last"] or 0


def current_round(stage: Stage) -> int:
    """For players: a round that is being played comes before an earlier one that is held back."""
    open_ = stage.matches.filter(status__in=[Match.Status.READY, Match.Status.PLAYING])
    earliest = None if stage.rules.eliminates else open_.aggregate(step=Min("step"))["step"]
    return earliest or current_step(stage)


def next_matches(player: Player, t: Tournament | None = None) -> list[MatchRow]:
    """The player's next match in each event: the one being played, or else the earliest."""
    bookings = Booking.objects.filter(player=player)
    if t is not None:
        bookings = bookings.filter(entry__tournament=t)
    rows = bookings.values_list("slot", "match__step", "match", "entry")
    chosen: dict[int, int] = {}
    for _, _, match_id, entry_id in sorted(rows, key=lambda row: (row[0] is None, row[1:])):
        chosen.setdefault(entry_id, match_id)
    urgency = [
        Match.Status.PLAYING,
        Match.Status.READY,
        Match.Status.WAITING,
        Match.Status.FINISHED,
    ]
    found = match_rows(Match.objects.filter(pk__in=chosen.values()))
    return sorted(found, key=lambda row: urgency.index(Match.Status(row.status)))
