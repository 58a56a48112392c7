"""Entering, checking in, sitting out and leaving."""

from typing import Any

from django.db.models import Q
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from players.models import Player
from tournaments.api.fields import STAGE, EventView, count_field, named, stage_field
from tournaments.models import Absence, Entry
from tournaments.services import rights
from tournaments.services.entrants import absences, entries, withdrawals
from web.refusals import Refusal


class WhoSerializer(s.Serializer):
    player = s.CharField(required=False, help_text="An account name; by default the caller.")


class SeedingSerializer(s.Serializer):
    seed = count_field("1 is the best. Organiser only.", required=False, allow_null=True)
    rating = s.FloatField(
        required=False, allow_null=True, help_text="To seed by, not the site's. Organiser only."
    )


class NewEntrySerializer(WhoSerializer, SeedingSerializer):
    code = s.CharField(required=False, allow_blank=True, help_text="The invitation code.")


class EntrySerializer(s.ModelSerializer):
    player = s.CharField(source="player.shown_name")
    label = s.CharField(source="plain_label")  # type: ignore[assignment]
    hosted_version = s.SerializerMethodField(help_text="What plays for it in a hosted event.")

    paused = s.BooleanField(source="is_paused", help_text="Whether it is sitting out of a queue.")

    def get_hosted_version(self, entry: Entry) -> str | None:
        return None if entry.player.is_hidden else entry.hosted_version or None

    class Meta:
        model = Entry
        fields = [
            *("player", "label", "seed", "rating", "status", "checked_in", "missed_check_in"),
            *("hosted_version", "paused"),
        ]


class CheckInSerializer(WhoSerializer):
    present = s.BooleanField(default=True)


class WithdrawalSerializer(WhoSerializer):
    disqualify = s.BooleanField(required=False, help_text="Organiser only.")
    reason = s.CharField(required=False, allow_blank=True, max_length=1000)


class WithdrawnSerializer(s.Serializer):
    player = s.CharField()
    status = s.ChoiceField([Entry.Status.WITHDRAWN.value, Entry.Status.DISQUALIFIED.value])


class AbsenceSerializer(WhoSerializer):
    stage = stage_field()
    round = count_field()
    points = s.FloatField(default=0, help_text="0, or from the organiser 0.5: what a draw scores.")


def _absence(absence: Absence) -> dict[str, Any]:
    return {
        "player": absence.entry.player.shown_name,
        "stage": absence.stage.number,
        "round": absence.round,
        "points": absence.points,
    }


class PlayerView(EventView):
    ordering = ["pk"]

    def read_about(self, shape: type[s.Serializer]) -> tuple[Player, dict[str, Any]]:
        data = self.read(shape)
        return named(data.pop("player")) if "player" in data else self.actor, data


class EntriesView(PlayerView):
    @extend_schema(responses=EntrySerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The entrants, in order of entry."""
        page = self.paginate_queryset(self.event(id).entries.select_related("player"))
        return self.get_paginated_response(EntrySerializer(page, many=True).data)

    @extend_schema(request=NewEntrySerializer, responses={201: EntrySerializer})
    def post(self, request: Request, id: str) -> Response:
        """Enter yourself or your bot, or as organiser anyone. Someone who withdrew rejoins."""
        t = self.event(id)
        player, data = self.read_about(NewEntrySerializer)
        return Response(EntrySerializer(entries.enter(self.actor, t, player, **data)).data, 201)


class EntryView(EventView):
    @extend_schema(request=SeedingSerializer, responses=EntrySerializer)
    def patch(self, request: Request, id: str, player: str) -> Response:
        """Change an entrant's seeding before the start."""
        t = self.managed_event(id)
        entry = rights.entry_of(t, Player.objects.named(player))
        changed = entries.edit_entry(self.actor, entry, **self.read(SeedingSerializer))
        return Response(EntrySerializer(changed).data)


class CheckInsView(PlayerView):
    @extend_schema(request=CheckInSerializer, responses=EntrySerializer)
    def post(self, request: Request, id: str) -> Response:
        """Confirm an entry. With `check_in` set, the event starts without those who have not."""
        t = self.event(id)
        player, data = self.read_about(CheckInSerializer)
        return Response(EntrySerializer(entries.check_in(self.actor, t, player, **data)).data)


class WithdrawalsView(PlayerView):
    @extend_schema(request=WithdrawalSerializer, responses=WithdrawnSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Leave the event, giving every walkover that follows. Before the start, the entry goes."""
        t = self.event(id)
        player, data = self.read_about(WithdrawalSerializer)
        withdrawals.withdraw(self.actor, t, player, **data)
        status = t.entries.filter(player=player).values_list("status", flat=True).first()
        return Response({"player": player.shown_name, "status": status or Entry.Status.WITHDRAWN})


class AbsencesView(PlayerView):
    @extend_schema(parameters=[STAGE], responses=AbsenceSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The requested byes of a stage that is paired round by round."""
        stage = self.stage(self.event(id))
        in_force = Q(round__lte=stage.rounds_paired) | Q(entry__status=Entry.Status.ACTIVE)
        listed = stage.absences.filter(in_force).select_related("entry__player")
        return self.get_paginated_response(
            list(map(_absence, self.paginate_queryset(listed) or []))
        )

    @extend_schema(request=AbsenceSerializer, responses={201: AbsenceSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Sit out a coming round of a stage that is paired round by round."""
        t = self.event(id)
        player, data = self.read_about(AbsenceSerializer)
        return Response(_absence(absences.request_absence(self.actor, t, player, **data)), 201)

    @extend_schema(
        parameters=[
            OpenApiParameter("round", int, required=True),
            OpenApiParameter("player", description="By default the caller."),
            STAGE,
        ],
        responses={204: None},
    )
    def delete(self, request: Request, id: str) -> Response:
        """Play that round after all."""
        t, name, round = self.event(id), request.query_params.get("player"), self.number("round")
        if round is None:
            raise Refusal(400, "invalid", "Say which round, as ?round=N.")
        player = named(name) if name else self.actor
        absences.cancel_absence(self.actor, t, player, round, stage=self.number("stage"))
        return Response(status=204)


urlpatterns = [
    path("tournaments/<str:id>/entries/", EntriesView.as_view(), name="api-entries"),
    path("tournaments/<str:id>/entries/<str:player>/", EntryView.as_view(), name="api-entry"),
    path("tournaments/<str:id>/check-ins/", CheckInsView.as_view(), name="api-check-ins"),
    path("tournaments/<str:id>/withdrawals/", WithdrawalsView.as_view(), name="api-withdrawals"),
    path("tournaments/<str:id>/absences/", AbsencesView.as_view(), name="api-absences"),
]
