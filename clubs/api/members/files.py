"""The members list as a file, in and out."""

from django.http import HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.members.listing import ForStaff
from clubs.queries.members import as_file
from clubs.services.members import importing
from players.api import rosters
from players.api.columns import ColumnSerializer
from players.rosters.files import read_upload
from players.rosters.members import MEMBER_ROLES
from players.services.rosters.reading import Choices
from web.sheets import MEDIA_TYPES


class MembersFileSerializer(rosters.RosterFileSerializer):
    match_names = s.BooleanField(
        default=False,
        help_text="Let a row with only a full name mean the one account of that name which the "
        "caller created earlier, without a question. Members are always found by their names.",
    )


class MemberColumnSerializer(ColumnSerializer):
    role = s.ChoiceField(list(MEMBER_ROLES), help_text="What the column was taken for.")


class ImportedMembersSerializer(rosters.ReadingSerializer):
    columns = MemberColumnSerializer(many=True)
    added = s.IntegerField()
    updated = s.IntegerField()
    unchanged = s.IntegerField()
    invited = s.IntegerField(help_text="Accounts that you do not look after join by accepting.")


class Import(ForStaff):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Import the members list",
        request=MembersFileSerializer,
        responses=ImportedMembersSerializer,
        parameters=[rosters.DRY_RUN_PARAMETER],
    )
    def post(self, request: Request, club: str) -> Response:
        """All or nothing, as for an event's roster. Importing again updates and adds no twin."""
        actor, found = self.actor, self.staffed_club()
        asked = self.read(MembersFileSerializer)
        table = read_upload(asked["file"], asked["encoding"])
        choices = Choices(
            match_names=asked["match_names"] or None,
            answers=asked.get("answers", {}),
            columns=asked["columns"],
            header=asked["header"],
        )
        dry_run = rosters.dry_run_in_query(request) or asked["dry_run"]
        run = importing.preview_members if dry_run else importing.import_members
        plan = run(actor, found, table, choices)
        plan.require_sound()
        return Response(ImportedMembersSerializer(rosters.outcome(table, plan) | plan.counts).data)


class Export(ForStaff):
    @extend_schema(
        operation_id="clubs_members_export",
        parameters=[OpenApiParameter("extension", str, "path", enum=list(MEDIA_TYPES))],
        responses={(200, media): OpenApiTypes.BINARY for media in MEDIA_TYPES.values()},
    )
    def get(self, request: Request, club: str, extension: str) -> HttpResponse:
        """The members as a spreadsheet, which can be edited and imported again."""
        name, content = as_file(self.actor, self.staffed_club(), extension)
        headers = {
            "Content-Disposition": content_disposition_header(True, name),
            "Cache-Control": "private, no-store",
        }
        charset = "; charset=utf-8" if extension == "csv" else ""
        return HttpResponse(content, MEDIA_TYPES[extension] + charset, headers=headers)


urlpatterns = [
    path("clubs/<str:club>/roster/", Import.as_view(), name="api-members-import"),
    path("clubs/<str:club>/members.<slug:extension>", Export.as_view(), name="api-members-export"),
]
