"""Setting up an event and running it."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import Variant
from players import lookup
from tournaments.api.fields import EventView, named
from tournaments.api.settings import (
    TournamentChangeSerializer,
    TournamentSerializer,
    as_options,
    club_named,
    describe,
)
from tournaments.models import Entry, Tournament
from tournaments.queries import advice
from tournaments.services import rights
from tournaments.services.advancing import lifecycle
from tournaments.services.planning import handover, setup


class CopySerializer(s.Serializer):
    name = s.CharField(required=False, max_length=100)
    with_entries = s.BooleanField(required=False)


class ReasonSerializer(s.Serializer):
    reason = s.CharField(required=False, allow_blank=True, max_length=1000)


class OneEventView(EventView):
    def answer(self, t: Tournament, status: int = 200) -> Response:
        manages = t.managed_by(self.request.user)
        return Response(describe(t, manages, advice.warnings(t) if manages else []), status)


class TournamentsView(OneEventView):
    ordering = ["-created_at"]

    @extend_schema(
        operation_id="tournaments_list",
        parameters=[
            OpenApiParameter("status", enum=Tournament.Status.values),
            OpenApiParameter("variant", description="A slug."),
            OpenApiParameter("club", description="A slug."),
            OpenApiParameter("player", description="Events that this account is entered in."),
        ],
        responses=TournamentSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Events, the newest first."""
        query, events = request.query_params, Tournament.objects.visible_to(request.user)
        if status := query.get("status"):
            events = events.filter(status=status)
        if slug := query.get("variant"):
            events = events.filter(variant=Variant.objects.named(slug))
        if slug := query.get("club"):
            events = events.filter(club=club_named(slug))
        if name := query.get("player"):
            entered = Entry.objects.filter(player=lookup.find(name))
            events = events.filter(pk__in=entered.values("tournament"))
        events = events.select_related("variant", "organiser", "club").prefetch_related("stages")
        page = self.paginate_queryset(events) or []
        mine = Tournament.objects.managed_by(request.user).filter(pk__in=[t.pk for t in page])
        managed = set(mine.values_list("pk", flat=True))
        return self.get_paginated_response([describe(t, t.pk in managed) for t in page])

    @extend_schema(request=TournamentSerializer, responses={201: TournamentSerializer})
    def post(self, request: Request) -> Response:
        """Create an event. For organisers, and for a club's staff in their club."""
        if "club" not in request.data:
            rights.require_organiser(self.actor)
        options = as_options(self.read(TournamentSerializer))
        return self.answer(setup.create_tournament(self.actor, **options), 201)


class TournamentView(OneEventView):
    @extend_schema(responses=TournamentSerializer)
    def get(self, request: Request, id: str) -> Response:
        """One event."""
        return self.answer(self.event(id))

    @extend_schema(request=TournamentChangeSerializer, responses=TournamentSerializer)
    def patch(self, request: Request, id: str) -> Response:
        """Change settings. `stages`, if given, is the whole list."""
        t = self.managed_event(id)
        data = self.read(TournamentChangeSerializer, partial=True)
        read_from, successor = setup.settings_digest(t), data.pop("organiser", None)
        options = as_options(data, t)
        if "stages" in options and "stages" not in data:
            options["based_on"] = read_from
        club = options.pop("club", t.club)
        if successor is None and club == t.club:
            setup.edit_tournament(self.actor, t, **options)
            return self.answer(self.event(id))
        with handover.holding(t.club, club):
            if options:
                setup.edit_tournament(self.actor, t, **options)
            handover.move(self.actor, t, club)
            if successor:
                handover.hand_over(self.actor, t, named(successor))
        # Not `self.event`: the caller may just have given a private event away.
        return self.answer(Tournament.objects.get(pk=id))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Delete an event that has not started."""
        setup.delete_tournament(self.actor, self.event(id))
        return Response(status=204)


class CopyView(OneEventView):
    @extend_schema(request=CopySerializer, responses={201: TournamentSerializer})
    def post(self, request: Request, id: str) -> Response:
        """A new event with the same settings, and if asked the same entrants."""
        copy = setup.copy_tournament(self.actor, self.event(id), **self.read(CopySerializer))
        return self.answer(copy, 201)


class CancelView(OneEventView):
    @extend_schema(request=ReasonSerializer, responses=TournamentSerializer)
    def post(self, request: Request, id: str) -> Response:
        """End the event for good. Running games are aborted; finished ones stay rated."""
        t = self.event(id)
        lifecycle.cancel(self.actor, t, **self.read(ReasonSerializer))
        return self.answer(t)


def _switch(verb: str, description: str) -> Any:
    class SwitchView(OneEventView):
        @extend_schema(request=None, responses=TournamentSerializer, description=description)
        def post(self, request: Request, id: str) -> Response:
            t = self.event(id)
            getattr(lifecycle, verb)(self.actor, t)
            return self.answer(t)

    return path(f"tournaments/<str:id>/{verb}/", SwitchView.as_view(), name=f"api-event-{verb}")


urlpatterns = [
    path("tournaments/", TournamentsView.as_view(), name="api-events"),
    path("tournaments/<str:id>/", TournamentView.as_view(), name="api-event"),
    path("tournaments/<str:id>/copy/", CopyView.as_view(), name="api-event-copy"),
    path("tournaments/<str:id>/cancel/", CancelView.as_view(), name="api-event-cancel"),
    _switch("start", "Freeze the seeds and pair the first round. Harmless to repeat."),
    _switch("pause", "Stop the clocks and the grace time, and start no game."),
    _switch("resume", "Go on after a pause."),
    _switch("finish", "End an event that has no last round. Running games are aborted."),
]
