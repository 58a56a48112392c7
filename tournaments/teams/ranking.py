"""A stage's table for teams. A format's points are the match points."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from tournaments.formats.base import Format
from tournaments.formats.snapshot import Snapshot
from tournaments.scoring.match_score import game_points
from tournaments.scoring.ranking import ranked
from tournaments.scoring.results import parse
from tournaments.scoring.tally import Standing, leave_unwon_title_vacant
from tournaments.scoring.tiebreaks.ordering import Explanation, sort_key
from tournaments.teams.rules import TeamRules


def standings(rules: Format, stage: Snapshot, teams: TeamRules) -> list[Standing]:
    """Game points count board by board, and match points when the team match is over."""
    rows, ahead = rules.standings(_with_game_points(stage)), _under_way(rules, stage)
    for row in rows:
        row.tiebreaks.pop("game_points", None)
        row.game_points += ahead[row.competitor]
        row.by_game_points = teams.by_game_points
    if rules.eliminates:
        return rows
    table = []
    for _, members in groupby(rows, lambda row: row.group):
        group = []
        for rank, row in ranked(members, _key):
            row.rank, row.first_is_vacant = row.rank and rank, False
            group.append(row)
        leave_unwon_title_vacant(group)
        table += group
    return table


def explain(rules: Format, stage: Snapshot, team: int) -> list[Explanation]:
    return rules.explain(_with_game_points(stage), team)


def _key(row: Standing) -> tuple[bool, bool, float, float, list[float]]:
    return (
        row.rank is None,
        row.annulled,
        -row.score,
        -row.game_points,
        sort_key(row.points, row.tiebreaks),
    )


def _with_game_points(stage: Snapshot) -> Snapshot:
    """As the first tie-break, so that direct encounter is among teams level on both scores."""
    if "tiebreaks" not in stage.options:
        return stage
    names = list(dict.fromkeys(["game_points", *stage.options["tiebreaks"]]))
    return replace(stage, options={**stage.options, "tiebreaks": names})


def _under_way(rules: Format, stage: Snapshot) -> dict[int, float]:
    """The game points from unfinished team matches in which a game has been played.

    Before that a line-up can change, and with it the boards that a short team forfeits.
    """
    annulled = rules.annulled(stage)
    points: dict[int, float] = defaultdict(float)
    for match in stage.matches:
        played = (text and not parse(text, 2).forfeit for text in match.results)
        if not match.outcome and annulled.isdisjoint(match.lineup) and any(played):
            for team, scored in zip(match.lineup, game_points(match.results, 2), strict=True):
                points[team] += scored
    return points
