"""Pausing in an arena, and its score sheets."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.entries import EntrySerializer, PlayerView, WhoSerializer
from tournaments.api.standings import ListView
from tournaments.formats.arena import pausing, sheet
from tournaments.queries.standings import StandingRow, standings


class QueueSerializer(WhoSerializer):
    paused = s.BooleanField(
        default=False,
        help_text="True sits out. A person who joins counts as present for "
        f"{pausing.HERE_MS // 1000} s.",
    )


class SheetSerializer(s.Serializer):
    rank = s.IntegerField(allow_null=True)
    player = s.CharField(source="entry.player.shown_name")
    points = s.FloatField()
    scores = s.SerializerMethodField(help_text="What each game scored, the earliest first.")
    streak = s.SerializerMethodField(help_text="Whether the next game scores double.")
    paused = s.BooleanField(source="entry.is_paused")

    def get_scores(self, row: StandingRow) -> list[int]:
        return [sheet.WORTH[letter] for letter in row.sheet]

    def get_streak(self, row: StandingRow) -> bool:
        return sheet.on_streak(row.sheet)


class QueueView(PlayerView):
    @extend_schema(request=QueueSerializer, responses=EntrySerializer)
    def post(self, request: Request, id: str) -> Response:
        """Join an arena's queue again, or pause without penalty. A running game is played out."""
        t = self.event(id)
        player, data = self.read_about(QueueSerializer)
        return Response(EntrySerializer(pausing.set_paused(self.actor, t, player, **data)).data)


class SheetsView(ListView):
    @extend_schema(responses=SheetSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """An arena's standings, game by game."""
        t = self.event(id)
        return self.answer(standings(t, pausing.arena_of(t)), SheetSerializer)


urlpatterns = [
    path("tournaments/<str:id>/queue/", QueueView.as_view(), name="api-queue"),
    path("tournaments/<str:id>/sheets/", SheetsView.as_view(), name="api-sheets"),
]
