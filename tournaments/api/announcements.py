"""An event's announcements. A club's routes subclass these views."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import EventView
from tournaments.models.announcement import LONGEST_ANNOUNCEMENT
from tournaments.services import announcements


class AnnouncementSerializer(s.Serializer):
    id = s.IntegerField(read_only=True)
    text = s.CharField(help_text=f"Plain text, up to {LONGEST_ANNOUNCEMENT:,} characters.")
    author = s.CharField(source="author.shown_name", read_only=True)
    created_at = s.DateTimeField(read_only=True)


class AudienceView(EventView):
    def audience(self) -> announcements.Audience:
        return self.event(self.kwargs["id"])


class AnnouncementsView(AudienceView):
    ordering = "-pk"

    @extend_schema(responses=AnnouncementSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The announcements, newest first."""
        page = self.paginate_queryset(self.audience().announcements.shown())
        return self.get_paginated_response(AnnouncementSerializer(page, many=True).data)

    @extend_schema(request=AnnouncementSerializer, responses={201: AnnouncementSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Tell every entrant or member, and show it on the page. Harmless to repeat."""
        audience, text = self.audience(), self.read(AnnouncementSerializer)["text"]
        made = announcements.announce(self.actor, audience, text)
        return Response(AnnouncementSerializer(made).data, 201)


class AnnouncementView(AudienceView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, announcement_id: int, **_: Any) -> Response:
        """Take an announcement back. A letter that has gone out cannot be."""
        announcements.take_back(self.actor, self.audience(), announcement_id)
        return Response(status=204)


_LIST = "tournaments/<str:id>/announcements/"
urlpatterns = [
    path(_LIST, AnnouncementsView.as_view(), name="api-announcements"),
    path(f"{_LIST}<int:announcement_id>/", AnnouncementView.as_view(), name="api-announcement"),
]
