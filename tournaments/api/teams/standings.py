"""How the teams stand, their tie-breaks, and the best players on each board."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import STAGE
from tournaments.api.standings import ExplanationSerializer, ListView, with_opponents
from tournaments.models import Tournament
from tournaments.queries import standings
from tournaments.queries.shared_standings import shared_competitor_standings
from tournaments.queries.teams.squads import prizes
from tournaments.services import team_access


class TeamStandingSerializer(s.Serializer):
    rank = s.IntegerField(allow_null=True, help_text="As in `standings/`.")
    team = s.CharField(source="entry.name")
    id = s.IntegerField(source="competitor")
    game_points = s.FloatField()
    match_points = s.FloatField(source="points")
    tiebreaks = s.DictField(child=s.FloatField())
    status = s.CharField(source="entry.status", help_text="active, withdrawn or disqualified.")
    stage = s.IntegerField(help_text="The last one reached, which `group` and `tiebreaks` are of.")
    group = s.SerializerMethodField()
    played = s.IntegerField(help_text="Team matches, without byes.")
    won = s.IntegerField()
    drawn = s.IntegerField()
    lost = s.IntegerField()
    qualified = s.BooleanField(allow_null=True)
    note = s.CharField(allow_blank=True)

    def get_group(self, row: standings.StandingRow) -> int | None:
        return row.group or None


class BoardPrizeSerializer(s.Serializer):
    board = s.IntegerField()
    rank = s.IntegerField(allow_null=True, help_text="Null with too few games.")
    player = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    team = s.CharField()
    points = s.FloatField()
    games = s.IntegerField(help_text="Played ones, on any board.")
    percent = s.FloatField()


class AboutStandings(ListView):
    def team_event(self, id: str) -> Tournament:
        t = self.event(id)
        team_access.require_teams(t)
        return t


class TeamStandingsView(AboutStandings):
    @extend_schema(
        parameters=[OpenApiParameter("stage", int, description="That stage's table alone.")],
        responses=TeamStandingSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        """Every team, with figures over all stages. Those of the latest stage come first."""
        t = self.team_event(id)
        stage = self.stage(t) if self.number("stage") else None
        return self.answer(shared_competitor_standings(t, stage), TeamStandingSerializer)


class TeamTiebreaksView(AboutStandings):
    @extend_schema(parameters=[STAGE], responses=ExplanationSerializer(many=True))
    def get(self, request: Request, id: str, team: int) -> Response:
        """One team's game points and tie-breaks, term by term."""
        t = self.team_event(id)
        explained = standings.explain(self.stage(t), team_access.team_in(t, team))
        names = dict(t.entered_teams.values_list("pk", "name"))
        return self.answer(with_opponents(explained, names), ExplanationSerializer)


class BoardPrizesView(AboutStandings):
    @extend_schema(responses=BoardPrizeSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """Board by board, the players by their percentage."""
        rows = [
            vars(score)
            | {"player": entry.player.shown_name, "label": entry.plain_label}
            | {"team": str(entry.team), "percent": score.percent}
            for score, entry in prizes(self.team_event(id)).rows
        ]
        return self.answer(rows, BoardPrizeSerializer)


_EVENT = "tournaments/<str:id>/"
urlpatterns = [
    path(f"{_EVENT}team-standings/", TeamStandingsView.as_view(), name="api-team-standings"),
    path(
        f"{_EVENT}teams/<int:team>/tiebreaks/",
        TeamTiebreaksView.as_view(),
        name="api-team-tiebreaks",
    ),
    path(f"{_EVENT}board-prizes/", BoardPrizesView.as_view(), name="api-board-prizes"),
]
