"""A person's notifications, and how they want to be told."""

from typing import Any, cast

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from players.models import Notification, Player, Preferences
from players.notifications import addresses, preferences, telling
from players.notifications.batch import worded
from players.notifications.kinds import Level, Text

_UNREAD = OpenApiParameter("unread", str, enum=["true"], description="Only the unread ones.")


class NotificationSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    kind = s.CharField()
    title = s.CharField()
    detail = s.CharField()
    url = s.URLField(help_text="The page that it leads to.")
    moot = s.BooleanField(help_text="It has been overtaken, like a challenge that has lapsed.")
    read = s.BooleanField()
    created_at = s.DateTimeField()


class MarkReadSerializer(s.Serializer[Any]):
    ids = s.ListField(
        child=s.IntegerField(min_value=1, max_value=2**63 - 1),
        max_length=1000,
        required=False,
        help_text="By default all.",
    )


class UnreadSerializer(s.Serializer[Any]):
    unread = s.IntegerField(help_text="How many are left unread.")


class PreferencesSerializer(s.Serializer[Any]):
    mail = s.BooleanField(required=False, help_text="False stops all notifications by mail.")
    kinds = s.DictField(
        child=s.ChoiceField(Level.values), required=False, help_text="The level of each kind."
    )
    can_be_mailed = s.BooleanField(
        read_only=True, help_text="The site sends mail, and the address is confirmed or vouched."
    )


class CalendarSerializer(s.Serializer[Any]):
    url = s.URLField(help_text="It works without a token, so keep it secret.")


class PersonView(GenericAPIView[Any]):
    permission_classes = [IsAuthenticated]

    @property
    def person(self) -> Player:
        player = cast(Player, self.request.user)
        preferences.require_person(player)
        return player


def _describe(notification: Notification, text: Text) -> dict[str, Any]:
    return {
        "id": notification.pk,
        "kind": notification.kind,
        "title": text.title,
        "detail": text.detail,
        "url": settings.SITE_URL + text.path,
        "moot": text.moot,
        "read": notification.read_at is not None,
        "created_at": notification.created_at,
    }


class NotificationsView(PersonView):
    ordering = "-pk"

    @extend_schema(parameters=[_UNREAD], responses=NotificationSerializer(many=True))
    def get(self, request: Request) -> Response:
        """My notifications, newest first. This marks none as read."""
        mine = self.person.notifications.all()
        if request.query_params.get("unread"):
            mine = mine.filter(read_at=None)
        page = self.paginate_queryset(mine) or []
        rows = [_describe(each, text) for each, text in worded(page)]
        return self.get_paginated_response(rows)


class MarkReadView(PersonView):
    @extend_schema(request=MarkReadSerializer, responses=UnreadSerializer)
    def post(self, request: Request) -> Response:
        """Mark my notifications as read. Harmless to repeat."""
        mine, body = self.person.notifications.all(), MarkReadSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        ids = body.validated_data.get("ids")
        telling.mark_read(mine if ids is None else mine.filter(pk__in=ids))
        return Response({"unread": mine.filter(read_at=None).count()})


class PreferencesView(PersonView):
    @extend_schema(responses=PreferencesSerializer)
    def get(self, request: Request) -> Response:
        """Which kinds of notification I get, and which by mail."""
        me = self.person
        chosen = {"mail": preferences.of(me).mail, "kinds": preferences.levels_of(me)}
        return Response(chosen | {"can_be_mailed": preferences.can_be_mailed(me)})

    @extend_schema(request=PreferencesSerializer, responses=PreferencesSerializer)
    def patch(self, request: Request) -> Response:
        """Change them. What is left out stays as it is."""
        me, body = self.person, PreferencesSerializer(data=request.data, partial=True)
        body.is_valid(raise_exception=True)
        preferences.change(me, **body.validated_data)
        return self.get(request)


class CalendarView(PersonView):
    @extend_schema(responses=CalendarSerializer)
    def get(self, request: Request) -> Response:
        """The address of an iCalendar feed of my events, rounds and fixtures."""
        url = addresses.calendar_url(self.person)
        return Response({"url": url}, headers={"Cache-Control": "no-store"})

    @extend_schema(request=None, responses=CalendarSerializer)
    def post(self, request: Request) -> Response:
        """Give the feed a new address. The old one stops working."""
        Preferences.reset_calendar(self.person)
        return self.get(request)


urlpatterns = [
    path("me/calendar/", CalendarView.as_view(), name="api-calendar"),
    path("me/notifications/", NotificationsView.as_view(), name="api-notifications"),
    path("me/notifications/read/", MarkReadView.as_view(), name="api-notifications-read"),
    path("me/notifications/settings/", PreferencesView.as_view(), name="api-preferences"),
]
