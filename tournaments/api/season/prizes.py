"""The best of each category, and correcting who is in which."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from players.models import Player
from tournaments.api.fields import EventView
from tournaments.api.standings import ListView
from tournaments.models import Series, Tournament
from tournaments.queries.season.categories import USUAL_PRIZES, Categories
from tournaments.queries.shared_standings import shared_standings
from tournaments.services import rights
from tournaments.services.season import past_categories

PLACES = OpenApiParameter("places", int, description=f"In each category. Default {USUAL_PRIZES}.")


class WinnerSerializer(s.Serializer):
    category_rank = s.IntegerField(help_text="Ties share one.")
    rank = s.IntegerField(help_text="In the whole table.")
    player = s.CharField(source="entry.player.shown_name")
    label = s.CharField(source="entry.plain_label")  # type: ignore[assignment]
    points = s.FloatField()


class PrizeSerializer(s.Serializer):
    category = s.CharField(
        allow_null=True, help_text="As the filter `category` takes it. Null for the whole table."
    )
    players = s.IntegerField(help_text="How many are in it.")
    winners = WinnerSerializer(many=True)


class PrizeListView(ListView):
    def prizes(self, owner: Tournament | Series, rows: list[Any]) -> Response:
        categories = Categories(owner, rows, self.request.user)
        return self.answer(
            categories.prizes(self.number("places") or USUAL_PRIZES), PrizeSerializer
        )


class EventPrizesView(PrizeListView):
    @extend_schema(parameters=[PLACES], responses=PrizeSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The best of the whole event, then of each category."""
        t = self.event(id)
        return self.prizes(t, shared_standings(t))


class ClassedSerializer(s.Serializer):
    junior = s.BooleanField()
    categories = s.DictField(
        child=s.CharField(allow_blank=True), help_text="By heading. An empty value is no category."
    )


class CategoriesView(EventView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=ClassedSerializer)
    def get(self, request: Request, id: str, player: str) -> Response:
        """An entrant's categories in a finished event. For the organiser."""
        t = self.managed_event(id)
        entry = rights.entry_of(t, Player.objects.named(player))
        return Response(past_categories.classed(self.actor, t, entry)._asdict())

    @extend_schema(request=ClassedSerializer, responses=ClassedSerializer)
    def patch(self, request: Request, id: str, player: str) -> Response:
        """Correct them, for this event alone. What is left out stays as it is."""
        t = self.managed_event(id)
        entry = rights.entry_of(t, Player.objects.named(player))
        changes = self.read(ClassedSerializer, partial=True)
        return Response(past_categories.correct(self.actor, t, entry, **changes)._asdict())


urlpatterns = [
    path("tournaments/<str:id>/prizes/", EventPrizesView.as_view(), name="api-prizes"),
    path("tournaments/<str:id>/entries/<str:player>/categories/", CategoriesView.as_view()),
]
