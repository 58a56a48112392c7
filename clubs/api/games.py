"""Recorded games, and the ladder that follows from them."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import ClubView, PersonSerializer
from clubs.models import RecordedGame
from clubs.models.recorded_game import Result
from clubs.queries import clubs, games
from clubs.queries.ladder import ladder_of
from clubs.services import recording, rights
from players.models import Club
from web.paging import OffsetPages


class RecordedGameSerializer(s.Serializer):
    id = s.CharField()
    players = s.SerializerMethodField()
    labels = s.SerializerMethodField()
    result = s.ChoiceField(Result.values, help_text="From the side of `players[0]`.")
    played_on = s.DateField()
    status = s.ChoiceField(RecordedGame.Status.values)

    def get_players(self, game: RecordedGame) -> list[str]:
        return [game.first.shown_name, game.second.shown_name]

    def get_labels(self, game: RecordedGame) -> list[str]:
        return [game.first.plain_label, game.second.plain_label]


class GameFactsSerializer(s.Serializer):
    players = s.ListField(
        child=s.CharField(max_length=150),
        min_length=2,
        max_length=2,
        help_text="Two members, by account name or by the name shown.",
    )
    result = s.ChoiceField(Result.values, help_text="From the side of `players[0]`.")
    played_on = s.DateField(required=False, help_text="By default today.")


class GameReportSerializer(GameFactsSerializer):
    key = s.CharField(
        required=False,
        max_length=64,
        help_text="Any text of yours. The same report with the same key is recorded once.",
    )


class RungSerializer(PersonSerializer):
    rank = s.IntegerField()
    won = s.IntegerField()
    drawn = s.IntegerField()
    lost = s.IntegerField()
    last_played = s.DateField()


def _facts(club: Club, given: dict[str, Any]) -> dict[str, Any]:
    named = (clubs.member_meant(club, name, "players") for name in given.pop("players", []))
    return given | dict(zip(("first", "second"), named, strict=False))


class RecordedGamesView(ClubView):
    pagination_class = OffsetPages

    @extend_schema(
        operation_id="clubs_games_list",
        parameters=[
            OpenApiParameter("search", description="Parts of a player's name."),
            OpenApiParameter("status", enum=RecordedGame.Status.values),
        ],
        responses=RecordedGameSerializer(many=True),
    )
    def get(self, request: Request, club: str) -> Response:
        """The newest first. One that does not count shows only to its players and the staff."""
        query = request.query_params
        found = games.games_for(self.actor, self.club(), query.get("search", ""))
        if status := query.get("status"):
            found = found.filter(status=status)
        return self.page_of(found, RecordedGameSerializer)

    @extend_schema(request=GameReportSerializer, responses={201: RecordedGameSerializer})
    def post(self, request: Request, club: str) -> Response:
        """Record a game. From staff or a helper it counts; a player's waits for the opponent."""
        found = self.club()
        rights.require_member(self.actor, found)
        facts = _facts(found, self.read(GameReportSerializer))
        game = recording.record_game(self.actor, found, **facts)
        return Response(RecordedGameSerializer(game).data, 201)


class _OneGameView(ClubView):
    def game(self) -> RecordedGame:
        return games.find_game(self.actor, self.club(), self.kwargs["id"])


class RecordedGameView(_OneGameView):
    @extend_schema(responses=RecordedGameSerializer)
    def get(self, request: Request, club: str, id: str) -> Response:
        """One recorded game."""
        return Response(RecordedGameSerializer(self.game()).data)

    @extend_schema(request=GameFactsSerializer, responses=RecordedGameSerializer)
    def patch(self, request: Request, club: str, id: str) -> Response:
        """Correct a game, which then counts. For staff."""
        game = self.game()
        facts = _facts(game.club, self.read(GameFactsSerializer, partial=True))
        corrected = recording.correct_game(self.actor, game, **facts)
        return Response(RecordedGameSerializer(corrected).data)


def _answer(verb: str, description: str) -> Any:
    class AnswerView(_OneGameView):
        @extend_schema(request=None, responses=RecordedGameSerializer, description=description)
        def post(self, request: Request, club: str, id: str) -> Response:
            game = getattr(recording, f"{verb}_game")(self.actor, self.game())
            return Response(RecordedGameSerializer(game).data)

    return path(f"clubs/<str:club>/games/<str:id>/{verb}/", AnswerView.as_view())


class LadderView(ClubView):
    pagination_class = OffsetPages

    @extend_schema(responses=RungSerializer(many=True))
    def get(self, request: Request, club: str) -> Response:
        """The over-the-board ladder, from the top."""
        return self.page_of(ladder_of(self.club()), RungSerializer)


urlpatterns = [
    path("clubs/<str:club>/ladder/", LadderView.as_view()),
    path("clubs/<str:club>/games/", RecordedGamesView.as_view()),
    path("clubs/<str:club>/games/<str:id>/", RecordedGameView.as_view()),
    _answer("confirm", "Agree to the opponent's report, so that the game counts."),
    _answer("decline", "Reject the opponent's report."),
    _answer("void", "Take a game off the record. For staff, or to withdraw a pending report."),
]
