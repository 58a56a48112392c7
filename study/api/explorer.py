from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api.review import cell_field
from games.api.shapes import GameSerializer
from ratings.api.shapes import ScoreSerializer
from study.canonical import DEPTH
from study.queries.explorer.exploration import SOURCES, Exploration, explore, read_sources
from study.queries.positions import DEFAULT_VARIANT, position_at


class ContinuationSerializer(ScoreSerializer):
    move = s.CharField(help_text="A cell's name, or `pass`.")
    cells = s.ListField(
        child=cell_field(),
        help_text="Its [row, col], and then those that are the same by symmetry. None for a pass.",
    )
    example = s.CharField(allow_null=True, help_text="The id of the game that was added last.")


class GamesBySourceSerializer(s.Serializer):
    people = s.IntegerField()
    bots = s.IntegerField(help_text="With a bot or the house in any seat.")
    imported = s.IntegerField()


class ExplorationSerializer(s.Serializer):
    variant = s.CharField(source="position.variant.slug")
    seat = s.IntegerField(help_text="The colour of the next stone, whose scores these are.")
    covered = s.BooleanField(help_text=f"False from {DEPTH} moves on, and once a seat has left.")
    catching_up = s.BooleanField(help_text="Many games have yet to be indexed.")
    games_by_source = s.SerializerMethodField(help_text="Whichever `sources` were asked for.")
    total = ScoreSerializer(source="score", help_text="Of the games that reached the position.")
    ended = s.IntegerField(help_text="How many of them ended here, or lost a seat here.")
    continuations = s.SerializerMethodField(help_text="The most played first.")
    examples = s.SerializerMethodField(help_text="The games that were added last.")

    @extend_schema_field(GamesBySourceSerializer)
    def get_games_by_source(self, found: Exploration) -> dict[str, int]:
        return {name: found.games_by_source[source] for name, source in SOURCES.items()}

    @extend_schema_field(ContinuationSerializer(many=True))
    def get_continuations(self, found: Exploration) -> list[dict[str, Any]]:
        plain = ScoreSerializer().to_representation
        return [
            {
                "move": each.names[0],
                "cells": each.cells,
                **plain(each.score),
                "example": each.example,
            }
            for each in found.continuations
        ]

    @extend_schema_field(GameSerializer(many=True))
    def get_examples(self, found: Exploration) -> list[dict[str, Any]]:
        return [example.game.as_json() for example in found.examples]


class ExplorerView(APIView):
    @extend_schema(
        parameters=[
            OpenApiParameter("variant", description=f"A slug; by default `{DEFAULT_VARIANT}`."),
            OpenApiParameter("moves", description="The steps so far, such as `h8,i9`."),
            OpenApiParameter(
                "sources", description=f"Any of `{','.join(SOURCES)}`; by default all."
            ),
        ],
        responses=ExplorationSerializer,
    )
    def get(self, request: Request) -> Response:
        """The moves that public games have played from a position, and how they scored."""
        sources = read_sources(request.query_params.get("sources", ""))
        found = explore(request.user, position_at(request.query_params), sources)
        return Response(ExplorationSerializer(found).data)


urlpatterns = [path("explorer/", ExplorerView.as_view(), name="api-explorer")]
