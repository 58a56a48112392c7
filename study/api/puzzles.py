"""Puzzles, the caller's attempts at them, and puzzle ratings."""

from collections.abc import Callable
from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api.shapes import MoveSerializer, RulesSerializer, validated
from games.models.actor import Actor
from players import lookup
from study.models.puzzles import Attempt, Puzzle, PuzzleResult
from study.queries import puzzles
from study.services.puzzles import attempts
from web.refusals import or_404


def _cell(text: str, **options: Any) -> s.ListField:
    return s.ListField(child=s.IntegerField(), help_text=text, **options)


def _cells(text: str, **options: Any) -> s.ListField:
    return s.ListField(child=s.ListField(child=s.IntegerField()), help_text=text, **options)


class PuzzleResultSerializer(s.ModelSerializer):
    class Meta:
        model = PuzzleResult
        fields = ["solved", "before", "after"]


class AttemptSerializer(s.Serializer):
    seq = s.IntegerField(help_text="The next move names it.")
    status = s.ChoiceField(Attempt.Status.values)
    rated = s.BooleanField(help_text="Whether its ending will move the puzzle rating.")
    line = _cells("The accepted moves, each followed by the reply.")
    win_in = s.IntegerField(
        source="moves_left", allow_null=True, help_text="From here. Null if too long to measure."
    )
    move = _cell("The last move that was sent.", allow_null=True)
    verdict = s.ChoiceField(Attempt.Verdict.values, allow_blank=True, help_text="On `move`.")
    refutation = _cell("The reply to a `wrong` move, where one is known.", allow_null=True)


class PuzzleSerializer(s.Serializer):
    id = s.IntegerField(source="puzzle.pk")
    variant = RulesSerializer(source="puzzle.variant")
    moves = _cells("From the empty board to the position.", source="puzzle.moves")
    to_move = s.IntegerField(source="puzzle.to_move")
    win_in = s.IntegerField(source="puzzle.length", help_text="Moves of the seat `to_move`.")
    rating = s.FloatField(source="puzzle.rating")
    attempt = AttemptSerializer()
    result = PuzzleResultSerializer(allow_null=True, help_text="Of your rated attempt.")
    solution = _cells("Null until the attempt is over.", allow_null=True)
    game = s.CharField(allow_null=True, help_text="Its game's id, once the attempt is over.")


class PuzzleRatingSerializer(s.Serializer):
    rating = s.FloatField(allow_null=True, help_text="Null before the first rated attempt.")
    provisional = s.BooleanField()
    attempts = s.IntegerField(help_text="The rated ones.")
    solved = s.IntegerField()


def _answer(request: Request, puzzle: Puzzle, act: Callable[..., Attempt], *args: Any) -> Response:
    attempt = act(puzzle, Actor(request.user.pk), *args)
    puzzle.refresh_from_db(fields=["rating"])
    game = puzzles.source_of(attempt, request.user)
    shown = {
        "puzzle": puzzle,
        "attempt": attempt,
        "result": puzzles.result_of(attempt),
        "solution": puzzle.solution if attempt.over else None,
        "game": game and game.id,
    }
    return Response(PuzzleSerializer(shown).data)


class PuzzleView(APIView):
    @extend_schema(responses=PuzzleSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A puzzle, and your attempt at it."""
        return _answer(request, puzzles.puzzle_numbered(id), puzzles.attempt_at)


class DailyPuzzle(APIView):
    @extend_schema(responses=PuzzleSerializer)
    def get(self, request: Request) -> Response:
        """Today's puzzle, which is the same for everyone until midnight UTC."""
        puzzle = or_404(puzzles.daily_puzzle(), "The site has no puzzles yet.", "no_puzzles")
        return _answer(request, puzzle, puzzles.attempt_at)


class NextPuzzle(APIView):
    @extend_schema(parameters=[OpenApiParameter("variant", str)], responses=PuzzleSerializer)
    def get(self, request: Request) -> Response:
        """A puzzle that you have not tried, near to your puzzle rating."""
        slug = request.query_params.get("variant", "")
        puzzle = puzzles.next_puzzle(Actor(request.user.pk), slug)
        return _answer(request, puzzle, puzzles.attempt_at)


class PuzzleMoves(APIView):
    @extend_schema(request=MoveSerializer, responses=PuzzleSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Play a move. The answer has the verdict on it, and the reply."""
        puzzle, move = puzzles.puzzle_numbered(id), validated(request, MoveSerializer)
        return _answer(request, puzzle, attempts.play, move["seq"], move.get("row"), move["col"])


class GiveUp(APIView):
    @extend_schema(request=None, responses=PuzzleSerializer)
    def post(self, request: Request, id: int) -> Response:
        """End your attempt as failed, and see the solution."""
        return _answer(request, puzzles.puzzle_numbered(id), attempts.give_up)


class Retry(APIView):
    @extend_schema(request=None, responses=PuzzleSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Start again, unrated, if your attempt is over."""
        return _answer(request, puzzles.puzzle_numbered(id), attempts.retry)


class PuzzleRating(APIView):
    @extend_schema(responses=PuzzleRatingSerializer)
    def get(self, request: Request, name: str) -> Response:
        """A player's puzzle rating."""
        return Response(puzzles.record_of(lookup.meant(name)))


urlpatterns = [
    path("puzzles/daily/", DailyPuzzle.as_view(), name="api-daily-puzzle"),
    path("puzzles/next/", NextPuzzle.as_view(), name="api-next-puzzle"),
    path("puzzles/<int:id>/", PuzzleView.as_view(), name="api-puzzle"),
    path("puzzles/<int:id>/moves/", PuzzleMoves.as_view(), name="api-puzzle-moves"),
    path("puzzles/<int:id>/give-up/", GiveUp.as_view(), name="api-puzzle-give-up"),
    path("puzzles/<int:id>/retry/", Retry.as_view(), name="api-puzzle-retry"),
    path("players/<str:name>/puzzles/", PuzzleRating.as_view(), name="api-puzzle-rating"),
]
