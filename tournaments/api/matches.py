"""Matches: reading them, turning up for them, and entering their results."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import EventView
from tournaments.formats.size import MAX_GAMES
from tournaments.models import Match, Venue
from tournaments.queries.by_name import matches_of
from tournaments.queries.matches import MatchRow, match_rows, next_matches
from tournaments.services import rights
from tournaments.services.advancing import results
from tournaments.services.matchplay import matches
from web.paging import OffsetPages


def _results(**options: Any) -> s.ListField:
    text = (
        "One for each game, from the side of players[0]: 1-0, 0-1, draw, 1-0 forfeit, "
        "0-1 forfeit, 0-0 forfeit, or null for a void game. At a table of three or more, each "
        "player's place, as 1-2-2, with x for an absentee. Other usual spellings are read too."
    )
    return s.ListField(child=s.CharField(allow_null=True), help_text=text, **options)


class FixtureSerializer(s.Serializer):
    id = s.IntegerField()
    tournament = s.CharField()
    stage = s.IntegerField()
    bracket = s.ChoiceField(Match.Bracket.values)
    group = s.IntegerField(allow_null=True)
    round = s.IntegerField()
    number = s.IntegerField(help_text="Its board, or its position in the full bracket, from 1.")
    title = s.CharField()


class MatchSerializer(FixtureSerializer):
    players = s.ListField(
        child=s.CharField(allow_null=True),
        help_text="players[0] opens game 1. Null is not known yet; a bye has one.",
    )
    teams = s.ListField(
        child=s.CharField(), allow_null=True, help_text="Of a board, in the order of `players`."
    )
    team_match = s.IntegerField(allow_null=True, help_text="The id of a board's team match.")
    board = s.IntegerField(allow_null=True, help_text="From 1, within its team match.")
    status = s.ChoiceField(Match.Status.values)
    venue = s.ChoiceField(Venue.values)
    results = _results()
    winner = s.CharField(allow_null=True)
    decided_by = s.CharField(allow_null=True, help_text="higher_seed or less_time, if level.")
    games = s.ListField(child=s.CharField(), help_text="Ids. A walkover has no game.")
    ready = s.ListField(child=s.CharField(), help_text="Who has pressed Ready.")
    starts_at = s.DateTimeField(allow_null=True)
    due_at = s.DateTimeField(allow_null=True)


class VenueSerializer(s.Serializer):
    venue = s.ChoiceField(Venue.values)


@extend_schema_field(
    {"oneOf": [{"type": "boolean"}, {"type": "array", "items": {"type": "integer"}}]}
)
class ConfirmField(s.Field):
    def to_internal_value(self, data: Any) -> bool | list[int]:
        if not isinstance(data, list):
            try:
                return bool(s.BooleanField().run_validation(data))
            except s.ValidationError:
                pass
        elif len(data) <= MAX_GAMES and all(type(id_) is int for id_ in data):
            return data
        raise s.ValidationError("Give the list of the voided matches' ids, or true.")


class ResultsSerializer(s.Serializer):
    results = _results(max_length=1100)
    reason = s.CharField(required=False, allow_blank=True, allow_null=True, max_length=1000)
    confirm = ConfirmField(
        default=False,
        help_text="The ids of the matches that this voids, or true for whichever they are.",
    )


class AffectedSerializer(s.Serializer):
    id = s.IntegerField()
    title = s.CharField()
    stage = s.IntegerField()
    bracket = s.CharField()
    round = s.IntegerField()
    players = s.ListField(child=s.CharField())
    labels = s.ListField(child=s.CharField())
    results = _results()


class PreviewSerializer(s.Serializer):
    old = _results()
    new = _results()
    needs_confirmation = s.BooleanField()
    voided = AffectedSerializer(many=True, help_text="Matches begun or played that would be lost.")
    changed = AffectedSerializer(many=True, help_text="Other matches whose players would change.")
    lines = s.ListField(child=s.CharField(), help_text="All that would follow, in sentences.")


def describe(row: MatchRow) -> dict[str, Any]:
    match = row.match
    return {
        "id": match.pk,
        "tournament": match.tournament_id,
        "stage": row.stage,
        "bracket": match.bracket,
        "group": match.group or None,
        "round": match.round,
        "number": match.number,
        "title": row.title,
        "players": [entry and entry.player.shown_name for entry in row.entries],
        "teams": row.teams and [team.name for team in row.teams],
        "team_match": match.team_match_id,
        "board": match.board or None,
        "status": match.status,
        "venue": match.venue,
        "results": row.results,
        "winner": row.winner and row.winner.player.shown_name,
        "decided_by": match.decided_by or None,
        "games": row.games,
        "ready": [
            entry.player.shown_name for entry in row.entries if entry and entry.pk in row.ready
        ],
        "starts_at": row.starts_at,
        "due_at": row.due_at,
    }


class MatchesView(EventView):
    ordering = ["pk"]

    @extend_schema(
        parameters=[
            OpenApiParameter("round", int),
            OpenApiParameter("stage", int, description="With `round`, by default the current one."),
            OpenApiParameter("status", enum=Match.Status.values),
            OpenApiParameter("search", description="Parts of a player's name, or @account."),
        ],
        responses=MatchSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        """An event's matches, in the order they were made."""
        t, round, status = self.event(id), self.number("round"), request.query_params.get("status")
        listed = (self.stage(t).matches if round or self.number("stage") else t.matches).all()
        if round:
            listed = listed.filter(round=round)
        if status:
            listed = listed.filter(status=status)
        if search := request.query_params.get("search"):
            listed &= matches_of(t, search)
        rows = match_rows(self.paginate_queryset(listed) or [])
        return self.get_paginated_response([describe(row) for row in rows])


class MyMatchesView(EventView):
    permission_classes = [IsAuthenticated]
    pagination_class = OffsetPages

    @extend_schema(responses=MatchSerializer(many=True))
    def get(self, request: Request) -> Response:
        """My next match in each event."""
        rows: Any = next_matches(self.actor)
        return self.get_paginated_response(list(map(describe, self.paginate_queryset(rows) or [])))


class OneMatchView(EventView):
    def answer(self, id: int) -> Response:
        return Response(describe(match_rows([self.match(id)])[0]))

    def managed(self, id: int) -> Match:
        match = self.match(id)
        rights.require_manager(self.actor, match.tournament)
        return match

    def helped(self, id: int) -> Match:
        match = self.match(id)
        rights.require_helper(self.actor, match.tournament)
        return match


class MatchView(OneMatchView):
    @extend_schema(responses=MatchSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One match."""
        return self.answer(id)

    @extend_schema(request=VenueSerializer, responses=MatchSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Play this match over the board, or online, whatever the event's venue."""
        match = self.managed(id)
        if changes := self.read(VenueSerializer, partial=True):
            matches.set_venue(self.actor, match, **changes)
        return self.answer(id)


class ReadyView(OneMatchView):
    @extend_schema(request=None, responses=MatchSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Say that you are there. The game starts when all its players are."""
        matches.declare_ready(self.actor, self.match(id))
        return self.answer(id)

    @extend_schema(responses={200: MatchSerializer})
    def delete(self, request: Request, id: int) -> Response:
        """Take that back, before the game starts."""
        matches.declare_ready(self.actor, self.match(id), ready=False)
        return self.answer(id)


class ResultsView(OneMatchView):
    @extend_schema(request=ResultsSerializer, responses=MatchSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Enter or correct results. Games past the end of the list stay as they are.

        If matches begun or played would be voided, the answer is 409 `needs_confirmation`, with
        them in `matches`, until `confirm` is the list of their ids, or true.
        """
        match, data = self.helped(id), self.read(ResultsSerializer)
        data["reason"] = data.get("reason") or ""
        results.enter_results(self.actor, match, **data)
        return self.answer(id)


class PreviewView(OneMatchView):
    @extend_schema(request=ResultsSerializer, responses=PreviewSerializer)
    def post(self, request: Request, id: int) -> Response:
        """What these results would do. Nothing changes."""
        match, data = self.helped(id), self.read(ResultsSerializer)
        preview = results.preview_results(self.actor, match, data["results"])
        return Response(PreviewSerializer(preview).data)


urlpatterns = [
    path("tournaments/<str:id>/matches/", MatchesView.as_view(), name="api-matches"),
    path("me/matches/", MyMatchesView.as_view(), name="api-my-matches"),
    path("matches/<int:id>/", MatchView.as_view(), name="api-match"),
    path("matches/<int:id>/ready/", ReadyView.as_view(), name="api-ready"),
    path("matches/<int:id>/results/", ResultsView.as_view(), name="api-results"),
    path("matches/<int:id>/results/preview/", PreviewView.as_view(), name="api-preview"),
]
