"""Reviews of finished games, and hints in casual ones."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.models.actor import Actor
from games.models.review import Review
from games.queries.visitors import game_for
from games.services.computer.hints import give_hint
from games.services.computer.review import request_review, review_of, why_no_review
from players.shares import share_of
from web.refusals import Refusal

VALUES = ("win", "draw", "loss", "unknown")


def cell_field(**options: Any) -> serializers.ListField:
    number = serializers.IntegerField()
    return serializers.ListField(child=number, min_length=2, max_length=2, **options)


class RemarkSerializer(serializers.Serializer):
    number = serializers.IntegerField(help_text="The place in the game's `moves`, from 1.")
    seat = serializers.IntegerField()
    cell = cell_field(allow_null=True, help_text="Null for a pass.")
    before = serializers.ChoiceField(VALUES, help_text="What was proved for the mover.")
    after = serializers.ChoiceField(VALUES)
    estimate = serializers.FloatField(
        allow_null=True,
        help_text="The mover's expected score after it, from 0 to 1. Null if none was made.",
    )
    mark = serializers.ChoiceField(("missed_win", "allowed_win"), allow_null=True)
    proved = serializers.BooleanField(help_text="A marked move is proved to make things worse.")
    better = cell_field(allow_null=True)
    line = serializers.ListField(child=cell_field(), help_text="`better`, and the play after it.")
    refutation = serializers.ListField(child=cell_field(), help_text="How the move played loses.")


class ReviewSerializer(serializers.Serializer):
    game = serializers.CharField(source="game_id")
    status = serializers.ChoiceField(Review.Status.values)
    moves = RemarkSerializer(source="remarks", many=True, help_text="Empty until first `ready`.")


class HintSerializer(serializers.Serializer):
    seq = serializers.IntegerField(help_text="The hint can be sent back as a move, or a choice.")
    row = serializers.IntegerField(required=False)
    col = serializers.IntegerField(required=False)
    choice = serializers.CharField(required=False, help_text="In place of `row` and `col`.")


class ReviewView(APIView):
    @extend_schema(responses=ReviewSerializer)
    def get(self, request: Request, id: str) -> Response:
        """The review of a finished game, once somebody has asked for it."""
        game = game_for(request, id)
        review = review_of(game)
        if review is None:
            detail = "Nobody has asked for this review yet. POST here to ask."
            raise why_no_review(game) or Refusal(404, "no_review", detail)
        return Response(ReviewSerializer(review).data)

    @extend_schema(request=None, responses={200: ReviewSerializer, 202: ReviewSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Ask for a review: 202 while it is `pending`, 200 once it is `ready`."""
        review = request_review(game_for(request, id), share_of(request), request.user)
        ready = review.status == Review.Status.READY
        return Response(ReviewSerializer(review).data, 200 if ready else 202)


class HintView(APIView):
    @extend_schema(request=None, responses=HintSerializer)
    def post(self, request: Request, id: str) -> Response:
        """A good move or choice, on your turn in a casual game against house players."""
        game = game_for(request, id)
        step = give_hint(game, Actor(request.user.pk))
        hint = {"choice": step} if isinstance(step, str) else {"row": step[0], "col": step[1]}
        return Response({"seq": game.seq, **hint})


urlpatterns = [
    path("games/<str:id>/review/", ReviewView.as_view(), name="api-review"),
    path("games/<str:id>/hint/", HintView.as_view(), name="api-hint"),
]
