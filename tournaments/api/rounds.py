"""Pairing round by round, and timing the rounds of any format."""

from collections.abc import Callable
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from players.models import Player
from tournaments import times
from tournaments.api.fields import STAGE, EventView, LocalTimeField, count_field, named, stage_field
from tournaments.formats.size import MAX_ENTRIES
from tournaments.models import Round, Stage, Tournament
from tournaments.services import timetable
from tournaments.services.advancing import rounds
from tournaments.services.entrants import squads
from web.paging import OffsetPages


def _two_names(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(), min_length=2, max_length=2, **options)


class WhichRoundSerializer(s.Serializer):
    stage = stage_field()
    round = count_field()


class PairingSerializer(WhichRoundSerializer):
    pairs = s.ListField(
        child=_two_names(),
        max_length=MAX_ENTRIES // 2,
        required=False,
        allow_null=True,
        help_text="To pair by hand: each player or team that is to play, the first mover first.",
    )
    bye = s.CharField(required=False, allow_null=True)


class SwapSerializer(WhichRoundSerializer):
    players = _two_names(help_text="They trade places; opponents trade sides.")


class TimesSerializer(WhichRoundSerializer):
    starts_at = LocalTimeField()
    due_at = LocalTimeField()
    repeat_days = count_field("Time each later round too, this many days on.", required=False)


class RoundSerializer(s.Serializer):
    stage = s.IntegerField()
    round = s.IntegerField()
    paired = s.BooleanField()
    method = s.CharField(
        allow_null=True, help_text="In a stage paired round by round: dutch, matching or hand."
    )
    note = s.CharField(allow_blank=True, help_text="Why a fallback paired it, and any rematches.")
    starts_at = s.DateTimeField(allow_null=True)
    due_at = s.DateTimeField(allow_null=True)
    due = s.CharField(allow_null=True, help_text="`due_at` in words, in the event's zone.")


def _describe(t: Tournament, stage: Stage, round: Round) -> dict[str, Any]:
    return {
        "stage": stage.number,
        "round": round.number,
        "paired": round.number <= stage.rounds_paired,
        "method": round.method or None,
        "note": round.note,
        "starts_at": round.starts_at,
        "due_at": round.due_at,
        "due": round.due_at and times.show(round.due_at, t.zone),
    }


def _finder(t: Tournament) -> Callable[[str], rounds.Named]:
    """From a name in a request to the account or, in a team event, to the team."""
    if t.teams:
        return squads.finder(t)
    known = {player.name: player for player in Player.objects.filter(entries__tournament=t)}
    return lambda name: known.get(name) or named(name)


class RoundView(EventView):
    def answer(self, t: Tournament, data: dict[str, Any]) -> Response:
        stage, number = t.stage(data["stage"]), data["round"]
        round = stage.round_set.filter(number=number).first() or Round(number=number)
        return Response(_describe(t, stage, round))


class RoundsView(RoundView):
    pagination_class = OffsetPages

    @extend_schema(parameters=[STAGE], responses=RoundSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """A stage's rounds, as far as they are known."""
        t = self.event(id)
        stage = self.stage(t)
        stored = {round.number: round for round in stage.round_set.all()}
        numbers: Any = list(range(1, stage.rounds + 1)) if stage.rounds else sorted(stored)
        page = [stored.get(n) or Round(number=n) for n in self.paginate_queryset(numbers) or []]
        return self.get_paginated_response([_describe(t, stage, round) for round in page])

    @extend_schema(request=PairingSerializer, responses=RoundSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Pair a round of a stage that is paired round by round. Harmless to repeat.

        This starts the event if need be. Without `pairs` a worker pairs the round shortly after.
        Other `pairs` replace the latest round while none of its matches has begun.
        """
        t = self.managed_event(id)
        data = self.read(PairingSerializer)
        data["stage"] = t.stage(data.get("stage")).number
        find = _finder(t)
        if data.get("pairs") is not None:
            data["pairs"] = [list(map(find, pair)) for pair in data["pairs"]]
        data["bye"] = find(data["bye"]) if data.get("bye") else None
        rounds.pair_round(self.actor, t, **data)
        return self.answer(t, data)


class SwapsView(RoundView):
    @extend_schema(request=SwapSerializer, responses=RoundSerializer)
    def post(self, request: Request, id: str) -> Response:
        """In a stage paired round by round, swap two players whose matches have not begun."""
        t = self.managed_event(id)
        data: dict[str, Any] = {"stage": t.current_stage} | self.read(SwapSerializer)
        first, second = map(_finder(t), data["players"])
        rounds.swap_players(self.actor, t, data["round"], first, second, stage=data["stage"])
        return self.answer(t, data)


class TimesView(RoundView):
    @extend_schema(request=TimesSerializer, responses=RoundSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Set when a round may begin and when it is due. A time left out is cleared."""
        t = self.managed_event(id)
        data: dict[str, Any] = {"stage": t.current_stage} | self.read(TimesSerializer)
        timetable.set_round_times(self.actor, t, **data)
        return self.answer(t, data)


urlpatterns = [
    path("tournaments/<str:id>/rounds/", RoundsView.as_view(), name="api-rounds"),
    path("tournaments/<str:id>/swaps/", SwapsView.as_view(), name="api-swaps"),
    path("tournaments/<str:id>/times/", TimesView.as_view(), name="api-times"),
]
