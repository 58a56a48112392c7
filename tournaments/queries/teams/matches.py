"""Team matches ready to show, at a fixed number of queries for each stage."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tournaments.models import Entry, Match, Report, Stage, Team, TeamMatch, Tournament, Venue
from tournaments.queries.matches import FixtureRow, MatchRow, match_rows
from tournaments.queries.team_scores import TeamScores
from tournaments.scoring.match_score import marks
from tournaments.teams.boards import Board


@dataclass(frozen=True)
class BoardRow:
    """A board with its players under their teams, which is how a match card has them."""

    row: MatchRow
    players: list[Entry | None]
    """None where a short team has nobody."""
    first_side: int
    marks: list[str]

    @property
    def number(self) -> int:
        return self.row.match.board

    @property
    def is_open(self) -> bool:
        """Whether captains can report it."""
        match = self.row.match
        playable = match.status in (Match.Status.READY, Match.Status.PLAYING)
        return playable and match.venue == Venue.BOARD

    @property
    def results(self) -> tuple[str | None, ...]:
        """As the first team sees them."""
        if self.row.is_bye:
            sides = [side for side, player in enumerate(self.players) if player]
            return Board(self.number, sides).from_side_0(self.row.match.rules.games)
        return self.turned(self.row.results)

    def turned(self, results: Iterable[str | None]) -> tuple[str | None, ...]:
        """The first mover's results as the first team sees them, or the other way round."""
        given = list(results)
        sides = self.first_side, 1 - self.first_side
        return Board(self.number, sides, given).from_side_0(len(given))


@dataclass(frozen=True)
class TeamMatchRow(FixtureRow):
    """It answers what a bracket asks of a `MatchRow`."""

    match: TeamMatch
    entries: list[Team | None]
    boards: list[BoardRow]
    report: Report | None
    """Only for the captains and for those who run the event."""

    ready = games = ()
    live_game = None

    @property
    def score(self) -> list[str]:
        """Each team's game points as text; empty until the match has begun."""
        shown = self.match.has_two_teams and self.status in ("playing", "finished")
        return marks("", self.match.results, 2) if shown else []

    @property
    def results(self) -> list[str | None]:
        return list(self.match.results) if self.score else []

    @property
    def winner(self) -> Team | None:
        return next((t for t in self.entries if t and t.pk == self.match.winner_id), None)

    @property
    def open_boards(self) -> list[BoardRow]:
        return [board for board in self.boards if board.is_open]

    def led_by(self, user: Any) -> list[Team]:
        return [team for team in self.entries if team and team.is_led_by(user)]


def team_match_rows(matches: Iterable[TeamMatch]) -> list[TeamMatchRow]:
    if not (listed := list(matches)):
        return []
    stages = Stage.objects.select_related("tournament").filter(pk__in={m.stage_id for m in listed})
    for stage in stages:
        TeamScores(stage).fill(match for match in listed if match.stage_id == stage.pk)
    named = {pk for match in listed for pk in match.lineup if pk}
    teams = (
        Team.objects.select_related("captain").prefetch_related("members__player").in_bulk(named)
    )
    boards = defaultdict(list)
    for row in match_rows(Match.objects.filter(team_match__in=listed).order_by("board")):
        boards[row.match.team_match_id].append(row)
    reports = {r.team_match_id: r for r in Report.objects.filter(team_match__in=listed)}
    return [
        TeamMatchRow(
            match,
            [teams.get(pk) for pk in match.lineup],
            [_board_row(match, row) for row in boards[match.pk]],
            reports.get(match.pk),
        )
        for match in listed
    ]


def fixture_rows(t: Tournament, fixtures: Iterable[Any]) -> list[Any]:
    """Rows for some of a stage's `fixtures`, whether they are matches or team matches."""
    return team_match_rows(fixtures) if t.teams else match_rows(fixtures)


def _board_row(match: TeamMatch, row: MatchRow) -> BoardRow:
    of_team = {entry.team_id: entry for entry in row.entries if entry}
    players = [of_team.get(team) for team in match.lineup]
    first_side = (match.first_side + row.match.board - 1) % 2
    if row.is_bye:
        return BoardRow(row, players, first_side, ["+" if one else "−" for one in players])
    scored = marks(row.match.outcome, row.match.results, 2)
    return BoardRow(row, players, first_side, scored[::-1] if first_side else scored)


def matches_of(team: Team) -> list[TeamMatchRow]:
    """In playing order."""
    near = team.tournament.team_matches.filter(lineup__icontains=str(team.pk))
    ordered = near.order_by("stage__number", "step", "pk")
    return team_match_rows(match for match in ordered if team.pk in match.lineup)
