"""Pieces that the tournament routes share."""

from datetime import datetime
from typing import Any

from django.utils.dateparse import parse_datetime
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView

from games.api.shapes import validated
from players.models import Player
from tournaments.models import Match, Stage, Tournament
from tournaments.queries.season.categories import Category, category_named
from tournaments.services import rights
from web.paging import whole_number
from web.refusals import Refusal, or_404

STAGE = OpenApiParameter("stage", int, description="From 1; by default the current one.")
CATEGORY = OpenApiParameter(
    "category", description="`junior`, or a heading and a value such as `School:Oakfield`."
)


class LocalTimeField(s.DateTimeField):
    """Keeps a time without an offset as it is, for the services to read in the event's zone."""

    def __init__(self, **options: Any) -> None:
        text = "ISO 8601. Without an offset it is read in the event's time zone."
        super().__init__(**{"required": False, "allow_null": True, "help_text": text, **options})

    def to_internal_value(self, value: Any) -> datetime:
        try:
            moment = parse_datetime(value) if isinstance(value, str) else None
        except ValueError:
            moment = None
        if moment is None:
            raise s.ValidationError("Give a time such as 2027-03-21T23:55.")
        return moment


def count_field(text: str = "", **options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=1_000_000, help_text=text or None, **options)


def stage_field() -> s.IntegerField:
    return count_field("By default the current one.", required=False, allow_null=True)


def named(name: str) -> Player:
    """A player named in a request's body, where an unknown one is the body's fault."""
    try:
        return Player.objects.named(name)
    except Refusal as refusal:
        raise Refusal(400, refusal.code, refusal.detail) from None


class EventView(GenericAPIView):
    @property
    def actor(self) -> Player:
        assert isinstance(self.request.user, Player)
        return self.request.user

    def read(self, shape: type[s.Serializer], *, partial: bool = False) -> dict[str, Any]:
        return validated(self.request, shape, partial)

    def event(self, id: str) -> Tournament:
        visible = Tournament.objects.visible_to(self.request.user)
        t = visible.select_related("variant", "organiser").filter(pk=id).first()
        return or_404(t, "There is no such tournament. Check the id.")

    def managed_event(self, id: str) -> Tournament:
        t = self.event(id)
        rights.require_manager(self.actor, t)
        return t

    def match(self, id: int) -> Match:
        match = Match.objects.select_related("tournament").filter(pk=id).first()
        visible = Tournament.objects.visible_to(self.request.user)
        if match is None or not visible.filter(pk=match.tournament_id).exists():
            raise Refusal(404, "not_found", "There is no such match. Check the id.")
        return match

    def number(self, name: str) -> int | None:
        given = self.request.query_params.get(name)
        return whole_number(self.request.query_params, name, 1, 1) if given else None

    def category(self) -> Category | None:
        return category_named(self.request.query_params.get("category"))

    def stage(self, t: Tournament) -> Stage:
        return t.stage(self.number("stage"))
