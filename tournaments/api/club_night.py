"""Those who come unannounced or late: walk-ins, and an extra board for them."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.entries import EntrySerializer
from tournaments.api.fields import EventView, named
from tournaments.api.matches import MatchSerializer, describe
from tournaments.api.rounds import WhichRoundSerializer
from tournaments.queries.matches import match_rows
from tournaments.services import rights
from tournaments.services.advancing import extra_boards
from tournaments.services.entrants import walk_ins


class WalkInSerializer(s.Serializer):
    player = s.CharField(required=False, help_text="The account of someone who has one.")
    name = s.CharField(required=False, help_text="The name of someone who needs an account.")
    junior = s.BooleanField(required=False, help_text="With `name`.")
    confirm = s.BooleanField(
        required=False, help_text="With `name`: this is none of the people with a similar name."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.keys() != {"player"} and ("player" in attrs or "name" not in attrs):
            raise s.ValidationError("Give either `player` alone, or a new person's `name`.")
        return attrs


class ExtraBoardSerializer(WhichRoundSerializer):
    players = s.ListField(
        child=s.CharField(), min_length=2, max_length=2, help_text="The first mover first."
    )


class WalkInsView(EventView):
    @extend_schema(request=WalkInSerializer, responses={201: EntrySerializer})
    def post(self, request: Request, id: str) -> Response:
        """Enter a person and check them in, as the organiser or a helper.

        If `name` may mean someone who has an account, the answer is 409 `needs_confirmation`,
        with them in `duplicates`. Send that `player`, or the name again with `confirm`.
        """
        t = self.event(id)
        rights.require_helper(self.actor, t)
        data = self.read(WalkInSerializer)
        if "player" in data:
            entry = walk_ins.admit(self.actor, t, named(data["player"]))
        else:
            entry = walk_ins.admit_newcomer(self.actor, t, **data)
        return Response(EntrySerializer(entry).data, 201)


class ExtraBoardsView(EventView):
    @extend_schema(request=ExtraBoardSerializer, responses={201: MatchSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Pair two players who have no opponent in the latest round. Harmless to repeat."""
        t = self.managed_event(id)
        data = self.read(ExtraBoardSerializer)
        first, second = map(named, data["players"])
        match = extra_boards.add_board(
            self.actor, t, data["round"], first, second, stage=data.get("stage")
        )
        return Response(describe(match_rows([match])[0]), 201)


urlpatterns = [
    path("tournaments/<str:id>/walk-ins/", WalkInsView.as_view(), name="api-walk-ins"),
    path("tournaments/<str:id>/extra-boards/", ExtraBoardsView.as_view(), name="api-extra-boards"),
]
