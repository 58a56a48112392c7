"""The tables that a team event shows in place of the usual ones."""

from itertools import groupby
from typing import Any

from tournaments.models import Stage, Tournament
from tournaments.queries.shared_standings import shared_competitor_standings
from tournaments.queries.teams.matches import team_match_rows
from tournaments.queries.teams.squads import teams_of
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from tournaments.views.panels import for_teams, paged

_MOST_TEAM_MATCHES = 60


@for_teams
def standings(
    event: Tournament, *, stage: Stage | None, size: int, number: int | None = None
) -> dict[str, Any]:
    rows = [row for row in shared_competitor_standings(event, stage) if row.seeded]
    context = paged(rows, size, number, f"stage={stage.number if stage else 0}&")
    groups = groupby(context["rows"], lambda row: row.group if stage else 0)
    names = rows[0].tiebreaks if rows and stage else ()
    return context | {
        "groups": [(group, list(each)) for group, each in groups],
        "tiebreaks": [(name, TIEBREAKS[name]) for name in names],
    }


@for_teams
def entrants(event: Tournament, *, size: int, number: int | None = None) -> dict[str, Any]:
    return paged(teams_of(event), size, number, "")


@for_teams
def pairings(
    event: Tournament, *, stage: Stage, round: int, size: int, number: int | None = None
) -> dict[str, Any]:
    matches = stage.team_matches.filter(step=round).order_by("-bracket", "number")
    query = f"stage={stage.number}&round={round}&"
    context = paged(matches, min(size, _MOST_TEAM_MATCHES), number, query)
    return context | {
        "rows": team_match_rows(context["rows"]),
        "details": stage.round_set.filter(number=round).first(),
        "absences": stage.team_absences.filter(round=round).select_related("entry"),
    }
