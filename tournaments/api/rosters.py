"""Entering a whole list of people from a file."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import EventView, Strict
from tournaments.models import Tournament
from tournaments.rosters import MAX_BYTES, MAX_ROWS
from tournaments.services import rights, rosters


class RosterSerializer(Strict):
    file = s.FileField(
        allow_empty_file=True,
        help_text=f"CSV, TSV or xlsx; up to {MAX_BYTES // 10**6} MB and {MAX_ROWS:,} people.",
    )
    bots = s.BooleanField(
        default=None,
        allow_null=True,
        help_text="Enter each person's bot, creating it if need be. "
        "By default, true if the event admits only bots.",
    )
    match_names = s.BooleanField(
        default=False,
        help_text="Let a row without email or account mean the one account of that name "
        "which the caller created earlier.",
    )
    dry_run = s.BooleanField(default=False, help_text="Answer as for an import; change nothing.")


class LineSerializer(s.Serializer):
    line = s.IntegerField()
    why = s.CharField()


class HandoutSerializer(s.Serializer):
    line = s.IntegerField()
    label = s.CharField()  # type: ignore[assignment]
    email = s.CharField(allow_blank=True)
    player = s.CharField()
    signin_link = s.CharField(allow_null=True, help_text="Null if the account already existed.")
    bot = s.CharField(allow_null=True, help_text="The bot that was created, if one was.")
    token = s.CharField(allow_null=True, help_text="That bot's token.")


class ImportedRosterSerializer(s.Serializer):
    entered = s.IntegerField(help_text="New entries.")
    skipped = LineSerializer(many=True, help_text="People who were repeated or already entered.")
    ignored = LineSerializer(many=True, help_text="Headers, titles and notes.")
    accounts = HandoutSerializer(many=True, help_text="What was created. Shown only here.")


class RosterView(EventView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Import a roster", request=RosterSerializer, responses=ImportedRosterSerializer
    )
    def post(self, request: Request, id: str) -> Response:
        """All or nothing: a line at fault gives 400 `invalid_roster`, with each in `problems`."""
        t = self.event(id)
        rights.require_manager(self.actor, t)
        asked = self.read(RosterSerializer)
        table = rosters.read_upload(asked["file"])
        bots = t.admits == Tournament.Admits.BOTS if asked["bots"] is None else asked["bots"]
        options: dict[str, Any] = {"bots": bots, "match_names": asked["match_names"]}
        if asked["dry_run"]:
            plan = rosters.preview_roster(self.actor, t, table, **options)
            rosters.require_sound(plan)
            done = rosters.Imported(len(plan.steps), plan.skipped, plan.ignored, [])
        else:
            done = rosters.import_roster(
                self.actor, t, table, base=rosters.link_base(request), **options
            )
        return Response(ImportedRosterSerializer(done).data, headers={"Cache-Control": "no-store"})


urlpatterns = [path("tournaments/<str:id>/roster/", RosterView.as_view(), name="api-roster")]
