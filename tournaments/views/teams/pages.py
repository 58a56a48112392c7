"""A team's page, the players' figures with the board prizes, and match cards to print."""

from itertools import groupby
from typing import Any

from django.http import HttpResponse

from tournaments.models import Team, Tournament
from tournaments.queries import standings
from tournaments.queries.shared_standings import shared_competitor_standings, shared_standings
from tournaments.queries.teams.matches import matches_of, team_match_rows
from tournaments.queries.teams.squads import prizes
from tournaments.services import team_access
from tournaments.services.teams import line_ups
from tournaments.views.frame import EventPage, event_path, number_in
from tournaments.views.panels import paged, panel
from tournaments.views.rounds import asked_round

_PLAYERS_A_PAGE = 250
_ON_EACH_BOARD = 10
_CARDS_A_PAGE = 100


@panel
def team_card(event: Tournament, *, team: Team) -> dict[str, Any]:
    teams, matches, sections = standings.competitors_of(event), matches_of(team), []
    for stage in reversed([stage for stage in event.stages.all() if team.pk in stage.seeds]):
        table = shared_competitor_standings(event, stage)
        if standing := next((row for row in table if row.competitor == team.pk), None):
            explained = [
                (each, [(term, teams.get(term.opponent or 0)) for term in each.terms])
                for each in standings.explain(stage, team)
            ]
            own = [row for row in matches if row.match.stage_id == stage.pk]
            sections.append((stage, standing, own, explained))
    figures = {row.competitor: row for row in shared_standings(event)}
    return {
        "sections": sections,
        "staged": event.stages.count() > 1,
        "players": [(entry, figures.get(entry.pk)) for entry in team.players],
    }


def team_page(page: EventPage, team_id: int) -> HttpResponse:
    event, me = page.event, page.request.user
    team = team_access.team_in(event, team_id)
    chooses = team.is_led_by(me) or event.managed_by(me)
    return page.render(
        "teams/team",
        team=team,
        card=team_card(page, team=team),
        open_rounds=line_ups.open_rounds(event, team) if chooses else [],
    )


@panel
def team_players(event: Tournament, *, number: int) -> dict[str, Any]:
    best, rows = prizes(event), shared_standings(event)
    boards = groupby(best.rows, lambda row: row[0].board)
    return paged(rows, _PLAYERS_A_PAGE, number, "") | {
        "boards": [(board, list(each)[:_ON_EACH_BOARD]) for board, each in boards],
        "games_needed": best.games_needed,
        "teams": standings.competitors_of(event),
    }


def players_page(page: EventPage) -> HttpResponse:
    team_access.require_teams(page.event)
    number = number_in(page.request.GET, "page") or 1
    return page.render("teams/players", table=team_players(page, number=number))


def cards_page(page: EventPage) -> HttpResponse:
    team_access.require_teams(page.event)
    stage = page.stage_among(page.begun, "round")
    round, _ = asked_round(page, stage)
    matches = stage.team_matches.filter(step=round).order_by("-bracket", "number")
    number = number_in(page.request.GET, "page") or 1
    listed = [match for match in matches if match.has_two_teams]
    context = paged(listed, _CARDS_A_PAGE, number, f"stage={stage.number}&round={round}&")
    context["rows"] = team_match_rows(context["rows"])
    return page.render("teams/cards", stage=stage, round=round, **context)


urlpatterns = [
    event_path("teams/<int:team_id>/", team_page, "tournament-team"),
    event_path("players/", players_page, "tournament-players"),
    event_path("rounds/cards/", cards_page, "tournament-cards"),
]
