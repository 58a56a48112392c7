"""How an event stands: the table, its tie-breaks, what it waits for, and its log."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from players.models import Player
from tournaments.api.fields import CATEGORY, STAGE, EventView
from tournaments.models import LogEntry
from tournaments.queries import blockers, standings
from tournaments.queries.season.categories import cut_by
from tournaments.queries.shared_standings import shared_standings
from tournaments.scoring.tiebreaks.ordering import Explanation
from tournaments.scoring.tiebreaks.terms import Term
from tournaments.services import rights
from web.paging import OffsetPages


class StandingSerializer(s.Serializer):
    rank = s.IntegerField(
        allow_null=True,
        help_text="Ties share one: 1, 2, 2, 4. The latest stage's groups are ranked apart. "
        "Null for the disqualified, and for those whom the event started without.",
    )
    category_rank = s.IntegerField(allow_null=True, help_text="Null without `category`.")
    player = s.CharField(source="entry.player.shown_name")
    label = s.CharField(source="entry.plain_label")  # type: ignore[assignment]
    country = s.CharField(source="affiliation.country", allow_blank=True)
    club = s.CharField(source="affiliation.club", allow_blank=True)
    title = s.CharField(source="affiliation.title", allow_blank=True)
    federation_id = s.CharField(source="affiliation.federation_id", allow_blank=True)
    status = s.CharField(source="entry.status", help_text="active, withdrawn or disqualified.")
    stage = s.IntegerField(help_text="The last one reached, which `group` and `tiebreaks` are of.")
    group = s.SerializerMethodField()
    points = s.FloatField()
    game_points = s.FloatField()
    tiebreaks = s.DictField(child=s.FloatField())
    played = s.IntegerField(help_text="Matches, without byes.")
    won = s.IntegerField()
    drawn = s.IntegerField()
    lost = s.IntegerField()
    faults = s.IntegerField(
        help_text="Games that the hosted bot lost by a crash, an illegal move, memory or time."
    )
    qualified = s.BooleanField(
        allow_null=True, help_text="For the next stage; null until that begins, and in the last."
    )
    note = s.CharField(allow_blank=True, help_text="What the figures do not say about the place.")

    def get_group(self, row: standings.StandingRow) -> int | None:
        return row.group or None


class TermSerializer(s.Serializer):
    round = s.IntegerField(allow_null=True)
    opponent = s.CharField(allow_null=True)
    value = s.FloatField()
    counted = s.BooleanField(help_text="False for a term that is cut.")
    note = s.CharField(allow_blank=True)


class ExplanationSerializer(s.Serializer):
    name = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    description = s.CharField()
    value = s.FloatField()
    terms = TermSerializer(many=True)
    note = s.CharField(allow_blank=True)


class BlockerSerializer(s.Serializer):
    kind = s.CharField(
        help_text="start, check_in, paused, pairing, organiser, playing, result, time, absent, busy"
    )
    text = s.CharField()
    match = s.IntegerField(source="row.id", allow_null=True)
    players = s.SerializerMethodField()
    forfeit_in_seconds = s.IntegerField(allow_null=True)

    def get_players(self, blocker: blockers.Blocker) -> list[str]:
        return [entry.player.shown_name for entry in blocker.entries]


class LogEntrySerializer(s.ModelSerializer):
    by = s.CharField(source="actor.shown_name", allow_null=True, help_text="Null for the server.")
    player = s.CharField(source="entry.player.shown_name", allow_null=True)
    text = s.CharField()

    class Meta:
        model = LogEntry
        fields = ["at", "by", "action", "text", "reason", "player", "match", "old", "new"]


def with_opponents(explained: list[Explanation], names: dict[int, str]) -> list[dict[str, Any]]:
    def named(term: Term) -> dict[str, Any]:
        return term._asdict() | {"opponent": names.get(term.opponent or 0), "note": term.note}

    return [vars(each) | {"terms": list(map(named, each.terms))} for each in explained]


class ListView(EventView):
    pagination_class: Any = OffsetPages

    def answer(self, rows: Any, shape: type[s.Serializer]) -> Response:
        return self.get_paginated_response(shape(self.paginate_queryset(rows), many=True).data)


class StandingsView(ListView):
    @extend_schema(
        parameters=[
            OpenApiParameter("stage", int, description="That stage's table alone."),
            CATEGORY,
        ],
        responses=StandingSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        """Every entrant, with figures over all stages. Those of the latest stage come first."""
        t = self.event(id)
        stage = self.stage(t) if self.number("stage") else None
        rows = cut_by(self.category(), t, shared_standings(t, stage), request.user)
        return self.answer(rows, StandingSerializer)


class TiebreaksView(ListView):
    @extend_schema(parameters=[STAGE], responses=ExplanationSerializer(many=True))
    def get(self, request: Request, id: str, player: str) -> Response:
        """One entrant's tie-breaks, term by term."""
        t = self.event(id)
        entry = rights.entry_of(t, Player.objects.named(player))
        names = {pk: each.player.shown_name for pk, each in standings.opponents_of(t.pk).items()}
        explained = with_opponents(standings.explain(self.stage(t), entry), names)
        return self.answer(explained, ExplanationSerializer)


class BlockersView(ListView):
    @extend_schema(responses=BlockerSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """What the event is waiting for: up to 200 things, the earliest round first."""
        return self.answer(blockers.blockers(self.event(id)), BlockerSerializer)


class LogView(ListView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=LogEntrySerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """Who did what and why, the latest first. For the event's organiser."""
        t = self.managed_event(id)
        return self.answer(t.log.select_related("actor", "entry__player"), LogEntrySerializer)


urlpatterns = [
    path("tournaments/<str:id>/standings/", StandingsView.as_view(), name="api-standings"),
    path(
        "tournaments/<str:id>/entries/<str:player>/tiebreaks/",
        TiebreaksView.as_view(),
        name="api-tiebreaks",
    ),
    path("tournaments/<str:id>/blockers/", BlockersView.as_view(), name="api-blockers"),
    path("tournaments/<str:id>/log/", LogView.as_view(), name="api-event-log"),
]
