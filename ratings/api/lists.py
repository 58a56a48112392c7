"""Keeping a rating list: its settings, its starting list and its members."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.shapes import validated
from players.api.columns import ColumnSerializer, ColumnsField
from players.models import Player
from ratings.api.shapes import ComputedList
from ratings.filters import MemberFilter
from ratings.models.lists import Member, RatingList
from ratings.queries import list_games, lists
from ratings.services.lists import keeping, members, starting
from web import text
from web.refusals import Refusal


class RatingListSerializer(s.ModelSerializer):
    latest = s.DateField(read_only=True, allow_null=True, help_text="The latest publication.")
    events = s.ListField(
        child=s.CharField(max_length=40),
        required=False,
        max_length=keeping.MOST_EVENTS,
        source="event_ids",
        help_text="Ids of tournaments. An answer has those that the caller may see.",
    )
    imported_events = s.ListField(
        child=s.IntegerField(min_value=1, max_value=2**31),
        required=False,
        max_length=keeping.MOST_EVENTS,
        source="imported_event_ids",
        help_text="Ids from `imported-events/`.",
    )

    class Meta:
        model = RatingList
        fields = [
            *("id", "name", "public", "method", "k_factor", "drift", "initial_rating"),
            *("least_games", "counts_from", "events", "imported_events", "latest"),
        ]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        seen = list_games.seen_by(self.context["request"].user, instance.events)
        instance.event_ids = seen.values_list("pk", flat=True)
        instance.imported_event_ids = instance.imported_events.standing().values_list(
            "pk", flat=True
        )
        return super().to_representation(instance)


class ImportedEventSerializer(s.Serializer):
    id = s.IntegerField()
    name = s.CharField()
    year = s.IntegerField(help_text="0 if no file gives it.")
    variant = s.CharField(source="variant.slug")


class StartingListSerializer(s.Serializer):
    file = s.FileField(
        allow_empty_file=True, help_text=f"As a roster, with up to {starting.MOST_PEOPLE:,} people."
    )
    encoding = s.CharField(
        default="", allow_blank=True, max_length=40, help_text="By default it is detected."
    )
    columns = ColumnsField()
    dry_run = s.BooleanField(default=False, help_text="Answer as for an import; change nothing.")

    def validate_encoding(self, name: str) -> str:
        if name and not text.lookup(name):
            raise s.ValidationError(text.UNKNOWN)
        return name


class LineNoteSerializer(s.Serializer):
    line = s.IntegerField()
    why = s.CharField()


class StartedSerializer(s.Serializer):
    added = s.IntegerField()
    updated = s.IntegerField()
    columns = ColumnSerializer(many=True, source="roster.columns")
    notes = LineNoteSerializer(many=True)
    ignored = LineNoteSerializer(many=True, source="roster.ignored", help_text="Headers and notes.")
    guessed_encoding = s.CharField(
        allow_null=True, help_text="Set if the encoding was guessed. Check the names."
    )


class MemberSerializer(s.ModelSerializer):
    player = s.CharField(
        source="account", allow_null=True, required=False, max_length=40, help_text="An account."
    )
    imported_names = s.ListField(child=s.CharField(max_length=100), required=False)

    class Meta:
        model = Member
        fields = [
            *("id", *lists.DETAILS, "player", "imported_names"),
            *("starting_rating", "starting_games", "omitted", "matched_by"),
        ]


class ListView(GenericAPIView):
    """What the routes of a rating list have in common."""

    @property
    def actor(self) -> Any:
        return self.request.user

    def kept_list(self) -> RatingList:
        rating_list = lists.find_list(self.actor, self.kwargs["id"])
        keeping.require_manager(self.actor, rating_list)
        return rating_list


class _SettingsView(ListView):
    serializer_class = RatingListSerializer

    def settings_given(self, *, partial: bool) -> dict[str, Any]:
        given = validated(self.request, RatingListSerializer, partial=partial)
        given["events"] = given.pop("event_ids", None)
        given["imported_events"] = given.pop("imported_event_ids", None)
        return given

    def answer(self, list_id: str, status: int = 200) -> Response:
        return Response(self.get_serializer(lists.find_list(self.actor, list_id)).data, status)


class RatingLists(ComputedList, _SettingsView):
    """The rating lists that the caller may read, by name."""

    def get_queryset(self) -> Any:
        return lists.lists_for(self.actor)

    @extend_schema(responses={201: RatingListSerializer})
    def post(self, request: Request) -> Response:
        """Start a rating list. For organisers."""
        keeping.require_organiser(self.actor)
        made = keeping.create_list(self.actor, **self.settings_given(partial=False))
        return self.answer(made.pk, 201)


class OneRatingList(_SettingsView):
    def get(self, request: Request, id: str) -> Response:
        """One rating list's settings."""
        return self.answer(id)

    def patch(self, request: Request, id: str) -> Response:
        """Change settings for the next publication. A list of events, if given, is the whole."""
        keeping.edit_list(self.actor, self.kept_list(), **self.settings_given(partial=True))
        return self.answer(id)

    def delete(self, request: Request, id: str) -> Response:
        """Delete a list that has never been published."""
        keeping.delete_list(self.actor, self.kept_list())
        return Response(status=204)


class ImportedEvents(ComputedList):
    """The events of imported games that a rating list can take, the newest first."""

    serializer_class = ImportedEventSerializer

    def get_queryset(self) -> Any:
        return list_games.imported_events()


class StartingList(ListView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=StartingListSerializer, responses=StartedSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Import people and their ratings. A line at fault gives 400, with each in `problems`."""
        rating_list, asked = self.kept_list(), validated(self.request, StartingListSerializer)
        table = starting.read_upload(asked["file"], asked["encoding"])
        run = starting.preview if asked["dry_run"] else starting.import_list
        plan = run(self.actor, rating_list, table, asked["columns"])
        starting.require_sound(plan.roster)
        return Response(StartedSerializer(plan).data)


@extend_schema(parameters=[MemberFilter])
class Members(ComputedList, ListView):
    """Who is who on a list. For its keeper."""

    serializer_class = MemberSerializer

    def get_queryset(self) -> Any:
        wanted = MemberFilter.read(self.request.query_params)
        return lists.members_of(self.actor, self.kept_list(), wanted["q"], wanted["group"])


class OneMember(ListView):
    serializer_class = MemberSerializer

    def patch(self, request: Request, id: str, member: int) -> Response:
        """Correct a member. An account or imported name is taken from whoever else had it."""
        found = lists.find_member(self.actor, self.kept_list(), member)
        changes = validated(self.request, MemberSerializer, partial=True)
        if "account" in changes:
            name = changes.pop("account")
            changes["player"] = name and Player.objects.find(name)
            if name and not changes["player"]:
                raise Refusal(400, "unknown_player", f"There is no player named {name!r}.")
        return Response(MemberSerializer(members.edit_member(self.actor, found, **changes)).data)


_ONE = "rating-lists/<str:id>/"
urlpatterns = [
    path("imported-events/", ImportedEvents.as_view(), name="api-imported-events"),
    path("rating-lists/", RatingLists.as_view(), name="api-rating-lists"),
    path(_ONE, OneRatingList.as_view(), name="api-rating-list"),
    path(f"{_ONE}starting-list/", StartingList.as_view(), name="api-starting-list"),
    path(f"{_ONE}members/", Members.as_view(), name="api-list-members"),
    path(f"{_ONE}members/<int:member>/", OneMember.as_view(), name="api-list-member"),
]
