"""An event's teams: entering them, their line-ups, and sitting out or leaving."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import STAGE, EventView, count_field, named, stage_field
from tournaments.models import Entry, Stage, Team
from tournaments.queries.teams.squads import line_up, teams_of
from tournaments.services import team_access
from tournaments.services.entrants import squads
from tournaments.services.teams import leaving, line_ups
from tournaments.services.validation import check_round
from tournaments.teams.rules import MAX_BOARDS, MAX_RESERVES
from web.refusals import Refusal


def _players(text: str) -> s.ListField:
    return s.ListField(child=s.CharField(), max_length=MAX_BOARDS + MAX_RESERVES, help_text=text)


class TeamSerializer(s.Serializer):
    id = s.IntegerField(read_only=True)
    name = s.CharField(max_length=squads.MAX_NAME)
    players = _players("Account names in board order, with the reserves last.")
    captain = s.CharField(
        required=False, allow_null=True, help_text="Any account. By default the first player."
    )
    seed = count_field("1 is the best. By default by ratings.", required=False, allow_null=True)
    status = s.ChoiceField(Entry.Status.values, read_only=True)


class LineUpSerializer(s.Serializer):
    stage = stage_field()
    round = count_field("In a double elimination, as the timetable counts them.")
    players = _players("One for each board, in the team's board order.")


class TeamWithdrawalSerializer(s.Serializer):
    disqualify = s.BooleanField(required=False)
    reason = s.CharField(required=False, allow_blank=True, max_length=1000)


class TeamAbsenceSerializer(s.Serializer):
    stage = stage_field()
    round = count_field()
    points = s.FloatField(default=0, help_text="0, or from the organiser 0.5: what a draw scores.")


def _describe(team: Team) -> dict[str, Any]:
    captain = team.acting_captain
    return {
        "id": team.pk,
        "name": team.name,
        "players": [entry.player.shown_name for entry in team.players],
        "captain": captain and captain.shown_name,
        "seed": team.seed,
        "status": team.status,
    }


class AboutTeams(EventView):
    ordering = ["pk"]

    def team(self, id: str, team: int) -> Team:
        return team_access.team_in(self.event(id), team)

    def managed_team(self, id: str, team: int) -> Team:
        return team_access.team_in(self.managed_event(id), team)

    def read_team(self, *, partial: bool = False) -> dict[str, Any]:
        data = self.read(TeamSerializer, partial=partial)
        if "players" in data:
            data["players"] = list(map(named, data["players"]))
        if data.get("captain") is not None:
            data["captain"] = named(data["captain"])
        return data

    def round(self) -> int:
        if (round := self.number("round")) is None:
            raise Refusal(400, "invalid", "Say which round, as ?round=N.")
        return round


class TeamsView(AboutTeams):
    @extend_schema(operation_id="tournaments_teams_list", responses=TeamSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The teams, in order of entry."""
        page = self.paginate_queryset(teams_of(self.event(id))) or []
        return self.get_paginated_response(list(map(_describe, page)))

    @extend_schema(request=TeamSerializer, responses={201: TeamSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Enter a team with its players. For the organiser."""
        t = self.managed_event(id)
        return Response(_describe(squads.enter_team(self.actor, t, **self.read_team())), 201)


class TeamView(AboutTeams):
    @extend_schema(responses=TeamSerializer)
    def get(self, request: Request, id: str, team: int) -> Response:
        """One team."""
        return Response(_describe(self.team(id, team)))

    @extend_schema(request=TeamSerializer, responses=TeamSerializer)
    def patch(self, request: Request, id: str, team: int) -> Response:
        """Change a team. After the start, players can only be added at the end of its order."""
        found = self.managed_team(id, team)
        changed = squads.edit_team(self.actor, found, **self.read_team(partial=True))
        return Response(_describe(changed))


class TeamWithdrawalView(AboutTeams):
    @extend_schema(request=TeamWithdrawalSerializer, responses={204: None})
    def post(self, request: Request, id: str, team: int) -> Response:
        """Take the team out, giving every walkover that follows. Before the start, it goes."""
        found = self.managed_team(id, team)
        leaving.withdraw_team(self.actor, found, **self.read(TeamWithdrawalSerializer))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str, team: int) -> Response:
        """Bring the team back."""
        leaving.bring_back(self.actor, self.managed_team(id, team))
        return Response(status=204)


_ROUND = OpenApiParameter("round", int, required=True)


class LineUpView(AboutTeams):
    permission_classes = [IsAuthenticated]

    def led_team(self, id: str, team: int) -> Team:
        found = self.team(id, team)
        team_access.require_captain(self.actor, found.tournament, found)
        return found

    def answer(self, team: Team, stage: Stage, round: int) -> Response:
        check_round(stage, round)
        players = [entry.player.shown_name for entry in line_up(team, stage, round)]
        return Response({"stage": stage.number, "round": round, "players": players})

    @extend_schema(parameters=[_ROUND, STAGE], responses=LineUpSerializer)
    def get(self, request: Request, id: str, team: int) -> Response:
        """Who plays in that round, as things stand. For the captain."""
        found = self.led_team(id, team)
        return self.answer(found, self.stage(found.tournament), self.round())

    @extend_schema(request=LineUpSerializer, responses=LineUpSerializer)
    def put(self, request: Request, id: str, team: int) -> Response:
        """Choose who plays in a round, until one of its boards begins. For the captain."""
        found, data = self.led_team(id, team), self.read(LineUpSerializer)
        stage = found.tournament.stage(data.get("stage"))
        entries = {entry.player.shown_name.lower(): entry.pk for entry in found.players}
        picked = [entries.get(name.lower(), 0) for name in data["players"]]
        line_ups.set_line_up(self.actor, found, data["round"], picked, stage=stage.number)
        return self.answer(found, stage, data["round"])


class TeamAbsencesView(AboutTeams):
    @extend_schema(request=TeamAbsenceSerializer, responses={201: TeamAbsenceSerializer})
    def post(self, request: Request, id: str, team: int) -> Response:
        """Have the team sit out a coming round of a Swiss. For the captain."""
        found = self.team(id, team)
        asked = leaving.request_absence(self.actor, found, **self.read(TeamAbsenceSerializer))
        described = {"stage": asked.stage.number, "round": asked.round, "points": asked.points}
        return Response(described, 201)

    @extend_schema(parameters=[_ROUND, STAGE], responses={204: None})
    def delete(self, request: Request, id: str, team: int) -> Response:
        """Play that round after all."""
        found = self.team(id, team)
        leaving.cancel_absence(self.actor, found, self.round(), stage=self.number("stage"))
        return Response(status=204)


_TEAM = "tournaments/<str:id>/teams/<int:team>/"
urlpatterns = [
    path("tournaments/<str:id>/teams/", TeamsView.as_view(), name="api-teams"),
    path(_TEAM, TeamView.as_view(), name="api-team"),
    path(f"{_TEAM}withdrawal/", TeamWithdrawalView.as_view(), name="api-team-withdrawal"),
    path(f"{_TEAM}line-up/", LineUpView.as_view(), name="api-line-up"),
    path(f"{_TEAM}absences/", TeamAbsencesView.as_view(), name="api-team-absences"),
]
