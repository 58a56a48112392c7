"""The house's opinion of any position."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api.review import VALUES, cell_field
from games.api.shapes import validated
from players.shares import share_of
from study.queries.positions import LONGEST_MOVES, position_at
from study.services.analysis.asking import ask_for_opinion


class AnalysedPositionSerializer(serializers.Serializer):
    variant = serializers.CharField(max_length=40)
    moves = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=LONGEST_MOVES,
        help_text="Such as `h8,i9`, or a game in any form that can be imported.",
    )


class CandidateSerializer(serializers.Serializer):
    cell = cell_field(allow_null=True)
    choice = serializers.CharField(allow_null=True, help_text="In place of a `cell`.")
    value = serializers.ChoiceField(VALUES, help_text="What is proved after it, for `seat`.")
    estimate = serializers.FloatField(allow_null=True, help_text="Null in an opening procedure.")


class ForeseenStoneSerializer(serializers.Serializer):
    seat = serializers.IntegerField()
    cell = cell_field()


class OpinionSerializer(serializers.Serializer):
    seat = serializers.IntegerField(help_text="The seat on turn, or 0 once the game is over.")
    value = serializers.ChoiceField(VALUES, help_text="What is proved for `seat`.")
    estimate = serializers.FloatField(help_text="The expected score of `seat`, from 0 to 1.")
    winner = serializers.IntegerField(allow_null=True, help_text="The seat that is proved to win.")
    best = CandidateSerializer(many=True, help_text="Up to three steps, the best first.")
    line = ForeseenStoneSerializer(many=True, help_text="One way in which `winner` wins.")
    hurried = serializers.BooleanField(help_text="A busy machine cut the search short.")


class AnalysisSerializer(serializers.Serializer):
    status = serializers.ChoiceField(("pending", "ready"))
    opinion = OpinionSerializer(allow_null=True)


class AnalysisView(APIView):
    @extend_schema(
        request=AnalysedPositionSerializer,
        responses={200: AnalysisSerializer, 202: AnalysisSerializer},
    )
    def post(self, request: Request) -> Response:
        """The house's opinion of a position. Ask again each second while the answer is 202."""
        game = position_at(validated(request, AnalysedPositionSerializer)).game
        opinion = ask_for_opinion(game, request.user, share_of(request))
        if opinion is None:
            return Response(
                {"status": "pending", "opinion": None}, 202, headers={"Retry-After": "1"}
            )
        return Response({"status": "ready", "opinion": opinion})


urlpatterns = [path("analysis/", AnalysisView.as_view(), name="api-analysis")]
