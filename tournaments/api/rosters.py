"""Entering a whole list of people from a file."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from players.api.rosters import (
    DRY_RUN_PARAMETER,
    ReadingSerializer,
    RosterFileSerializer,
    dry_run_in_query,
    outcome,
)
from players.rosters.files import read_upload
from tournaments.api.fields import EventView
from tournaments.services.entrants import rosters
from tournaments.services.entrants.roster_plan import Options


class RosterSerializer(RosterFileSerializer):
    bots = s.BooleanField(
        default=None,
        allow_null=True,
        help_text="Enter each person's bot, creating it if need be. "
        "By default, true if the event admits only bots, or is hosted.",
    )
    match_names = s.BooleanField(
        default=False,
        help_text="Let a row with only a full name mean the one account of that name "
        "which the caller created earlier.",
    )


class HandoutSerializer(s.Serializer):
    line = s.IntegerField()
    label = s.CharField()  # type: ignore[assignment]
    email = s.CharField(allow_blank=True)
    player = s.CharField()
    signin_link = s.CharField(allow_null=True, help_text="Null if the account already existed.")
    bot = s.CharField(allow_null=True, help_text="The bot that was created, if one was.")
    token = s.CharField(allow_null=True, help_text="That bot's token.")


class ImportedRosterSerializer(ReadingSerializer):
    entered = s.IntegerField(help_text="New entries.")
    updated = s.IntegerField(
        help_text="Existing accounts that got a country, club, title or federation id."
    )
    accounts = HandoutSerializer(many=True, help_text="What was created. Shown only here.")


class RosterView(EventView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Import a roster",
        request=RosterSerializer,
        responses=ImportedRosterSerializer,
        parameters=[DRY_RUN_PARAMETER],
    )
    def post(self, request: Request, id: str) -> Response:
        """All or nothing: a line at fault gives 400 `invalid_roster`, with each in `problems`."""
        t = self.managed_event(id)
        asked = self.read(RosterSerializer)
        table = read_upload(asked["file"], asked["encoding"])
        bots = t.is_for_bots if asked["bots"] is None else asked["bots"]
        chosen = {name: asked[name] for name in ("match_names", "columns", "header")}
        options = Options(bots, answers=asked.get("answers", {}), **chosen)
        accounts: list[rosters.Credentials] = []
        if dry_run_in_query(request) or asked["dry_run"]:
            plan = rosters.preview_roster(self.actor, t, table, options)
            plan.require_sound()
        else:
            base = rosters.link_base(request)
            plan, accounts = rosters.import_roster(self.actor, t, table, options, base=base)
        more = {"accounts": accounts, "entered": len(plan.steps), "updated": len(plan.affiliations)}
        answer = ImportedRosterSerializer(outcome(table, plan) | more)
        return Response(answer.data, headers={"Cache-Control": "no-store"})


urlpatterns = [path("tournaments/<str:id>/roster/", RosterView.as_view(), name="api-roster")]
