"""What the routes of a club have in common."""

from typing import Any

from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView

from clubs.queries import clubs
from games.api.shapes import validated
from players.models import Club


class ClubView(GenericAPIView):
    @property
    def actor(self) -> Any:
        return self.request.user

    def club(self) -> Club:
        return clubs.find_club(self.kwargs["club"])

    def read(self, shape: type[s.Serializer], *, partial: bool = False) -> dict[str, Any]:
        return validated(self.request, shape, partial)

    def page_of(self, rows: Any, shape: type[s.Serializer]) -> Any:
        return self.get_paginated_response(shape(self.paginate_queryset(rows), many=True).data)


class PersonSerializer(s.Serializer):
    """For a row that has a `player`."""

    player = s.CharField(source="player.shown_name", help_text="An account name.")
    label = s.CharField(source="player.plain_label")  # type: ignore[assignment]
