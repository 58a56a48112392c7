"""An event's helpers."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import EventView, named
from tournaments.services.planning import helpers


class NewHelperSerializer(s.Serializer):
    player = s.CharField(help_text="An account name.")


class HelperSerializer(s.Serializer):
    player = s.CharField(source="name")
    label = s.CharField()  # type: ignore[assignment]


class HelpersView(EventView):
    permission_classes = [IsAuthenticated]
    ordering = ["name"]

    @extend_schema(responses=HelperSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """Those appointed for this event. Its club's helpers help too. For the organiser."""
        page = self.paginate_queryset(self.managed_event(id).helpers.all())
        return self.get_paginated_response(HelperSerializer(page, many=True).data)

    @extend_schema(request=NewHelperSerializer, responses={201: HelperSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Let an account check in and enter results, and nothing else. Harmless to repeat."""
        t = self.managed_event(id)
        player = named(self.read(NewHelperSerializer)["player"])
        helpers.appoint(self.actor, t, player)
        return Response(HelperSerializer(player).data, 201)


class HelperView(EventView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str, player: str) -> Response:
        """Remove a helper. The results that they entered stay. Harmless to repeat."""
        helpers.remove(self.actor, self.managed_event(id), player)
        return Response(status=204)


urlpatterns = [
    path("tournaments/<str:id>/helpers/", HelpersView.as_view(), name="api-helpers"),
    path("tournaments/<str:id>/helpers/<str:player>/", HelperView.as_view(), name="api-helper"),
]
