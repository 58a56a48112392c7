"""Making an event recur."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.fields import EventView
from tournaments.models import Repeat, Tournament
from tournaments.recurrence import PERIODS
from tournaments.services.season import repeats

_DATES_SHOWN = 12


@extend_schema_field(str)
class ClockField(s.TimeField):
    """JSON Schema's format `time` has an offset from UTC, which a wall clock does not."""

    format = "%H:%M"
    input_formats = ["%H:%M", "%H:%M:%S"]


class RepeatDateSerializer(s.Serializer):
    day = s.DateField()
    starts_at = s.DateTimeField(allow_null=True)
    skipped = s.BooleanField()
    tournament = s.CharField(source="tournament.pk", allow_null=True, help_text="Null until made.")


class RepeatRuleSerializer(s.Serializer):
    every = s.ChoiceField(list(PERIODS))
    name = s.CharField(required=False, max_length=100, help_text="Each event adds its date.")
    first_day = s.DateField(
        required=False, help_text="It sets the weekday or the date. By default the event's day."
    )
    time = ClockField(
        required=False, help_text="Such as 19:30, in the event's time zone. By default its start."
    )
    until = s.DateField(required=False, allow_null=True, help_text="The last day, or null.")
    with_entries = s.BooleanField(
        required=False, help_text="Enter the last event's entrants. Default: if it is private."
    )


class RepeatSerializer(RepeatRuleSerializer):
    due_at = s.DateTimeField(
        read_only=True, allow_null=True, help_text="When the next is made. Null once it has ended."
    )
    tournaments = s.ListField(child=s.CharField(), read_only=True, help_text="Earliest first.")
    coming = RepeatDateSerializer(many=True, read_only=True)


class SkipSerializer(s.Serializer):
    day = s.DateField(help_text="In the event's time zone.")


class RepeatBaseView(EventView):
    permission_classes = [IsAuthenticated]

    def answer(self, t: Tournament) -> Response:
        repeat: Repeat = repeats.require_repeat(self.actor, t)
        made = Tournament.objects.visible_to(self.actor).filter(occurrence__repeat=repeat)
        shown = vars(repeat) | {
            "tournaments": made.order_by("occurrence__day").values_list("pk", flat=True),
            "coming": repeats.coming(repeat, _DATES_SHOWN),
        }
        return Response(RepeatSerializer(shown).data)


class RepeatView(RepeatBaseView):
    @extend_schema(responses=RepeatSerializer)
    def get(self, request: Request, id: str) -> Response:
        """The repeat that this event is part of. For its organiser."""
        return self.answer(self.event(id))

    @extend_schema(request=RepeatRuleSerializer, responses=RepeatSerializer)
    def put(self, request: Request, id: str) -> Response:
        """Begin, change or resume the repeat. A field that is left out stays as it is."""
        t = self.managed_event(id)
        repeats.set_repeat(self.actor, t, **self.read(RepeatRuleSerializer))
        return self.answer(t)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        """End the repeat. An event that has been made stays."""
        repeats.stop_repeat(self.actor, self.event(id))
        return Response(status=204)


class SkipsView(RepeatBaseView):
    @extend_schema(request=SkipSerializer, responses=RepeatSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Leave a day out. If its event has been made, that is cancelled and the next one made."""
        t = self.managed_event(id)
        repeats.skip(self.actor, t, **self.read(SkipSerializer))
        return self.answer(t)

    @extend_schema(
        parameters=[OpenApiParameter("day", required=True, description="Such as 2027-03-23.")],
        responses={204: None},
    )
    def delete(self, request: Request, id: str) -> Response:
        """Hold the event on a skipped day after all."""
        t, asked = self.managed_event(id), SkipSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        repeats.unskip(self.actor, t, **asked.validated_data)
        return Response(status=204)


urlpatterns = [
    path("tournaments/<str:id>/repeat/", RepeatView.as_view(), name="api-repeat"),
    path("tournaments/<str:id>/repeat/skips/", SkipsView.as_view(), name="api-repeat-skips"),
]
