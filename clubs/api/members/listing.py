"""A club's members, one by one. All of it is for the club's staff."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import ClubView
from clubs.queries.members import find_member, members_of
from clubs.services import leaving, rights
from clubs.services.members import editing
from games.api.shapes import players_named
from players.models import Club, Membership, Player
from web.paging import OffsetPages

_MOST_CONFIRMED = 100


class ClubMemberSerializer(s.Serializer):
    player = s.CharField(source="player.name", help_text="The account name.")
    name = s.CharField(source="player.label")
    email = s.CharField(allow_blank=True, help_text="Empty unless `managed`.")
    managed = s.BooleanField(help_text="Whether you look after the account.")
    role = s.ChoiceField(Membership.Role.values, source="membership.role")
    junior = s.BooleanField(source="player.is_junior")
    alias = s.CharField(allow_blank=True, help_text="What outsiders call a junior.")
    member_id = s.CharField(source="membership.number", allow_blank=True)
    starting_rating = s.FloatField(source="membership.starting_rating", allow_null=True)
    categories = s.DictField(child=s.CharField(), source="membership.categories")
    joined_at = s.DateTimeField(source="membership.joined_at")


class ClubMemberChangeSerializer(s.Serializer):
    name = s.CharField(required=False)
    email = s.CharField(required=False, allow_blank=True)
    junior = s.BooleanField(required=False)
    alias = s.CharField(required=False, allow_blank=True, help_text="Empty for the site's own.")
    member_id = s.CharField(required=False, allow_blank=True)
    starting_rating = s.FloatField(required=False, allow_null=True)
    categories = s.DictField(
        child=s.CharField(allow_blank=True),
        required=False,
        help_text='As `{"School": "Oakfield"}`. An empty value removes one, and the others stay.',
    )


@extend_schema_field(
    {"oneOf": [{"type": "boolean"}, {"type": "array", "items": {"type": "string"}}]}
)
class _NamesOrTrue(s.Field):
    def to_internal_value(self, data: Any) -> bool | list[str]:
        is_list = isinstance(data, list) and len(data) <= _MOST_CONFIRMED
        if isinstance(data, bool) or (is_list and all(type(name) is str for name in data)):
            return data
        raise s.ValidationError("Give the list of the duplicates' account names, or true.")


class NewClubMemberSerializer(ClubMemberChangeSerializer):
    player = s.CharField(required=False, help_text="An account to add, in place of `name`.")
    confirm = _NamesOrTrue(
        default=False,
        help_text="The account names of the `duplicates`, to say that this is someone else. "
        "True says so of whichever there are.",
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("name" in given) == ("player" in given):
            raise s.ValidationError("Give `name` for a new account, or `player`: one of the two.")
        return given


class InvitedSerializer(s.Serializer):
    invited = s.CharField(help_text="The account, which joins once its holder accepts.")


class ForStaff(ClubView):
    permission_classes = [IsAuthenticated]
    pagination_class = OffsetPages

    def staffed_club(self) -> Club:
        rights.require_staff(self.actor, club := self.club())
        return club


def _shown(actor: Player, club: Club, player: Player, status: int = 200) -> Response:
    return Response(ClubMemberSerializer(find_member(actor, club, player.name)).data, status)


class Members(ForStaff):
    @extend_schema(
        operation_id="clubs_members_list",
        parameters=[
            OpenApiParameter("search", description="Parts of a name, address, alias or category.")
        ],
        responses=ClubMemberSerializer(many=True),
    )
    def get(self, request: Request, club: str) -> Response:
        """The members, by name."""
        rows: Any = members_of(
            self.actor, self.staffed_club(), request.query_params.get("search", "")
        )
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(ClubMemberSerializer(page, many=True).data)

    @extend_schema(
        request=NewClubMemberSerializer,
        responses={201: ClubMemberSerializer, 202: InvitedSerializer},
    )
    def post(self, request: Request, club: str) -> Response:
        """Add a member. One who may have an account gives 409 `needs_confirmation`."""
        actor, found = self.actor, self.staffed_club()
        given = self.read(NewClubMemberSerializer)
        if "name" in given:
            return _shown(actor, found, editing.add_newcomer(actor, found, **given).player, 201)
        [player] = players_named([given.pop("player")])
        if editing.add_account(actor, found, player, **given):
            return _shown(actor, found, player, 201)
        return Response({"invited": player.name}, 202)


class OneMember(ForStaff):
    serializer_class = ClubMemberSerializer

    def get(self, request: Request, club: str, name: str) -> Response:
        """One member."""
        return Response(
            ClubMemberSerializer(find_member(self.actor, self.staffed_club(), name)).data
        )

    @extend_schema(request=ClubMemberChangeSerializer)
    def patch(self, request: Request, club: str, name: str) -> Response:
        """Change a member. `name`, `email`, `junior` and `alias` need a `managed` account."""
        actor, found = self.actor, self.staffed_club()
        player = find_member(actor, found, name).player
        editing.edit_member(actor, found, player, **self.read(ClubMemberChangeSerializer))
        return _shown(actor, found, player)

    def delete(self, request: Request, club: str, name: str) -> Response:
        """Remove a member. Their account, games and entries stay."""
        actor, found = self.actor, self.staffed_club()
        leaving.remove_member(actor, found, find_member(actor, found, name).player)
        return Response(status=204)


urlpatterns = [
    path("clubs/<str:club>/members/", Members.as_view(), name="api-members"),
    path("clubs/<str:club>/members/<str:name>/", OneMember.as_view(), name="api-member"),
]
