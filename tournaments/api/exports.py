"""An event's standings and results as files."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from tournaments.api.fields import CATEGORY, EventView
from tournaments.exports.files import MEDIA_TYPES, REPORTS, Download, export


def file_responses(extensions: Iterable[str]) -> dict[Any, Any]:
    return {
        (200, MEDIA_TYPES[kind]): OpenApiTypes.OBJECT if kind == "json" else OpenApiTypes.BINARY
        for kind in extensions
    }


def as_response(file: Download) -> HttpResponse:
    charset = "; charset=utf-8" if file.media_type.startswith("text/") else ""
    response = HttpResponse(file.content, content_type=file.media_type + charset)
    response["Content-Disposition"] = content_disposition_header(True, file.name) or ""
    response["Cache-Control"] = "private, no-store"
    return response


class ExportView(EventView):
    @extend_schema(
        operation_id="tournaments_export",
        summary="Download the standings, the results, the grades or a FIDE report",
        parameters=[
            OpenApiParameter("report", str, "path", enum=list(REPORTS)),
            OpenApiParameter("extension", str, "path", enum=list(MEDIA_TYPES)),
            OpenApiParameter("stage", int, description="From 1; by default the whole event."),
            CATEGORY,
        ],
        responses=file_responses(MEDIA_TYPES),
    )
    def get(self, request: Request, id: str, report: str, extension: str) -> HttpResponse:
        """`standings`, `prizes` and `results` come as csv, xlsx or json; a format's report as trf.

        A team event also has `team-standings`, `team-results` and `board-prizes`.
        `grades.csv` is for the organiser.
        """
        t = self.event(id)
        stage = self.stage(t) if self.number("stage") else None
        return as_response(
            export(t, report, extension, stage=stage, viewer=request.user, category=self.category())
        )


urlpatterns = [
    path(
        "tournaments/<str:id>/export/<slug:report>.<slug:extension>",
        ExportView.as_view(),
        name="api-tournament-export",
    )
]
