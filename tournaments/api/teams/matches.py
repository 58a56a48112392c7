"""Team matches, and the captains' reports of them."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import EventView, count_field
from tournaments.api.matches import FixtureSerializer
from tournaments.models import Match, TeamMatch, Tournament
from tournaments.queries.teams.matches import TeamMatchRow, team_match_rows
from tournaments.services.teams import reports
from tournaments.services.validation import invalid
from tournaments.teams.rules import MAX_BOARDS
from web.refusals import or_404


class BoardResultsSerializer(s.Serializer):
    board = count_field()
    results = s.ListField(
        child=s.CharField(),
        max_length=1000,
        help_text="One for each game, from the side of that board's players[0].",
    )


class TeamReportSerializer(s.Serializer):
    id = s.IntegerField(read_only=True)
    team = s.CharField(read_only=True, help_text="Whose captain made it.")
    boards = s.ListField(child=BoardResultsSerializer(), max_length=MAX_BOARDS)
    disputed = s.BooleanField(read_only=True)
    reason = s.CharField(read_only=True, help_text="Why it is disputed.")


class ConfirmationSerializer(s.Serializer):
    report = s.IntegerField(help_text="The id of the report that you have read.")


class DisputeSerializer(ConfirmationSerializer):
    reason = s.CharField(default="", allow_blank=True, max_length=reports.MAX_OBJECTION)


class TeamMatchSerializer(FixtureSerializer):
    teams = s.ListField(
        child=s.CharField(allow_null=True), help_text="Null is not known yet; a bye has one."
    )
    status = s.ChoiceField(Match.Status.values)
    game_points = s.ListField(child=s.FloatField())
    winner = s.CharField(allow_null=True)
    decided_by = s.CharField(
        allow_null=True, help_text="If level: board_count, bottom_board, less_time or higher_seed."
    )
    boards = s.ListField(child=s.IntegerField(), help_text="The ids of its matches, from board 1.")
    report = TeamReportSerializer(
        allow_null=True, help_text="One that waits. Shown to the captains, organiser and helpers."
    )


def _report(row: TeamMatchRow) -> dict[str, Any] | None:
    if (report := row.report) is None or not row.open_boards:
        return None
    return {
        "id": report.pk,
        "team": next(team.name for team in row.entries if team and team.pk == report.team_id),
        "boards": [
            {"board": number, "results": report.results[str(number)]}
            for number in sorted(map(int, report.results))
        ],
        "disputed": report.disputed_at is not None,
        "reason": report.objection,
    }


class AboutTeamMatches(EventView):
    ordering = ["pk"]

    def team_match(self, id: int) -> TeamMatch:
        visible = Tournament.objects.visible_to(self.request.user)
        found = TeamMatch.objects.filter(pk=id, tournament__in=visible).first()
        return or_404(found, "There is no such team match. Check the id.")

    def described(self, t: Tournament, matches: Any) -> list[dict[str, Any]]:
        me = self.request.user
        staff = t.helped_by(me)
        return [
            {
                "id": row.id,
                "tournament": t.pk,
                "stage": row.match.stage.number,
                "bracket": row.match.bracket,
                "group": row.match.group or None,
                "round": row.match.round,
                "number": row.match.number,
                "title": row.title,
                "teams": [team and team.name for team in row.entries],
                "status": row.status,
                "game_points": row.game_points,
                "winner": row.winner and row.winner.name,
                "decided_by": row.match.decided_by or None,
                "boards": [board.row.id for board in row.boards],
                "report": _report(row) if staff or row.led_by(me) else None,
            }
            for row in team_match_rows(matches)
        ]

    def answer(self, id: int) -> Response:
        match = self.team_match(id)
        return Response(self.described(match.tournament, [match])[0])


class TeamMatchesView(AboutTeamMatches):
    @extend_schema(
        parameters=[
            OpenApiParameter("round", int),
            OpenApiParameter("stage", int, description="With `round`, by default the current one."),
        ],
        responses=TeamMatchSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        """An event's team matches and byes, in the order they were made."""
        t, round = self.event(id), self.number("round")
        listed = (self.stage(t) if round or self.number("stage") else t).team_matches.all()
        page = self.paginate_queryset(listed.filter(round=round) if round else listed)
        return self.get_paginated_response(self.described(t, page or []))


class TeamMatchView(AboutTeamMatches):
    @extend_schema(responses=TeamMatchSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One team match."""
        return self.answer(id)


class ReportView(AboutTeamMatches):
    @extend_schema(request=TeamReportSerializer, responses=TeamMatchSerializer)
    def put(self, request: Request, id: int) -> Response:
        """As a captain, give every open board's results. They count once the other confirms."""
        match, given = self.team_match(id), self.read(TeamReportSerializer)["boards"]
        boards = {each["board"]: each["results"] for each in given}
        if len(boards) < len(given):
            raise invalid("boards", "Name each board once.")
        reports.report(self.actor, match, boards)
        return self.answer(id)


class ConfirmView(AboutTeamMatches):
    @extend_schema(request=ConfirmationSerializer, responses=TeamMatchSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Accept the other captain's report. The organiser or a helper may too."""
        match = self.team_match(id)
        reports.confirm(self.actor, match, self.read(ConfirmationSerializer)["report"])
        return self.answer(id)


class DisputeView(AboutTeamMatches):
    @extend_schema(request=DisputeSerializer, responses=TeamMatchSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Say that the other captain's report is wrong."""
        match, data = self.team_match(id), self.read(DisputeSerializer)
        reports.dispute(self.actor, match, data["report"], data["reason"])
        return self.answer(id)


urlpatterns = [
    path("tournaments/<str:id>/team-matches/", TeamMatchesView.as_view(), name="api-team-matches"),
    path("team-matches/<int:id>/", TeamMatchView.as_view(), name="api-team-match"),
    path("team-matches/<int:id>/report/", ReportView.as_view(), name="api-team-report"),
    path("team-matches/<int:id>/confirm/", ConfirmView.as_view(), name="api-team-confirm"),
    path("team-matches/<int:id>/dispute/", DisputeView.as_view(), name="api-team-dispute"),
]
