"""A team event's own tables."""

from collections.abc import Callable

from tournaments.exports.reports import account_name
from tournaments.models import Stage, Tournament
from tournaments.queries.shared_standings import shared_competitor_standings
from tournaments.queries.team_scores import TeamScores
from tournaments.queries.teams.squads import prizes
from tournaments.scoring.match_score import game_points
from web.sheets import Sheet, Value


def _standings(t: Tournament, stage: Stage | None) -> Sheet:
    rows = shared_competitor_standings(t, stage)
    names = list(dict.fromkeys(name for row in rows for name in row.tiebreaks))
    columns = ["rank", "team", "status", "stage", "group", "game_points", "match_points"]
    table: list[list[Value]] = [
        [
            *(row.rank, row.entry.name, row.entry.status, row.stage, row.group or None),
            *(row.game_points, row.points, row.played, row.won, row.drawn, row.lost),
            *(row.tiebreaks.get(name) for name in names),
            row.note or None,
        ]
        for row in rows
    ]
    return Sheet("Standings", [*columns, "played", "won", "drawn", "lost", *names, "note"], table)


def _results(t: Tournament, stage: Stage | None) -> Sheet:
    """A row for each team match. The report `results` has their boards."""
    stages = [stage] if stage else t.stages.all()
    matches = [match for each in stages for match in TeamScores(each).fill()]
    names: dict[int | None, str] = dict(t.entered_teams.values_list("pk", "name"))
    table: list[list[Value]] = []
    for match in matches:
        first, second = [*match.lineup, None][:2]
        scored = game_points(match.results, 2) if any(match.results) else (None, None)
        table.append(
            [
                *(match.pk, match.stage.number, match.bracket, match.group or None, match.round),
                *(match.number, match.status, names.get(first), scored[0], names.get(second)),
                *(scored[1], names.get(match.winner_id), match.decided_by or None),
            ]
        )
    columns = ["id", "stage", "bracket", "group", "round", "number", "status"]
    columns += ["first_team", "first_game_points", "second_team", "second_game_points"]
    return Sheet("Results", [*columns, "winner", "decided_by"], table)


def _board_prizes(t: Tournament, stage: Stage | None) -> Sheet:
    table: list[list[Value]] = [
        [
            *(score.board, score.rank, entry.plain_label, account_name(entry), str(entry.team)),
            *(score.points, score.games, score.percent),
        ]
        for score, entry in prizes(t).rows
    ]
    columns = ["board", "rank", "label", "player", "team", "points", "games", "percent"]
    return Sheet("Prizes", columns, table)


TEAM_SHEETS: dict[str, Callable[[Tournament, Stage | None], Sheet]] = {
    "team-standings": _standings,
    "team-results": _results,
    "board-prizes": _board_prizes,
}
