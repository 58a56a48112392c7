"""`me/blocks/`."""

from typing import cast

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api.shapes import validated
from games.models.block import Block
from games.queries.blocks import blocks_of
from games.services.lobby import blocks
from players.models import Player


class NewBlockSerializer(s.Serializer):
    player = s.CharField(help_text="An account name.")


class BlockSerializer(s.Serializer):
    player = s.CharField(source="blocked.name")
    created_at = s.DateTimeField()


@extend_schema(summary="The players whom I have blocked, the latest first", methods=["GET"])
class BlocksView(ListAPIView):
    permission_classes = [IsAuthenticated]
    serializer_class = BlockSerializer
    ordering = "-pk"

    def get_queryset(self) -> QuerySet[Block]:
        return blocks_of(cast(Player, self.request.user))

    @extend_schema(request=NewBlockSerializer, responses={201: BlockSerializer})
    def post(self, request: Request) -> Response:
        """Take no challenge, rematch or seek from this player or their bots. They are not told."""
        name = validated(request, NewBlockSerializer)["player"]
        return Response(BlockSerializer(blocks.block(cast(Player, request.user), name)).data, 201)


class BlockView(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, player: str) -> Response:
        """Unblock a player. Harmless to repeat."""
        blocks.unblock(cast(Player, request.user), player)
        return Response(status=204)


urlpatterns = [
    path("me/blocks/", BlocksView.as_view(), name="api-blocks"),
    path("me/blocks/<str:player>/", BlockView.as_view(), name="api-block"),
]
