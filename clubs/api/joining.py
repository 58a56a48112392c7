"""Joining and leaving a club, and its staff."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import ClubView, PersonSerializer
from clubs.models import Application
from clubs.queries import clubs
from clubs.services import leaving, membership, rights, roles
from games.api.shapes import players_named
from players.models import Club, Membership, Player

Role = Membership.Role
_TRUSTED = OpenApiParameter(
    "trusted", enum=["true"], description="Sign out nobody who used a link that they handed out."
)


class RoleSerializer(PersonSerializer):
    role = s.ChoiceField(Role.values)


class ApplicationSerializer(RoleSerializer):
    kind = s.ChoiceField([Application.Kind.INVITATION.value, Application.Kind.REQUEST.value])


class PlaceInClubSerializer(RoleSerializer):
    status = s.ChoiceField(["member", "invited", "asked"])


class InviteeSerializer(s.Serializer):
    player = s.CharField(max_length=60, help_text="An account name.")


class AppointmentSerializer(InviteeSerializer):
    role = s.ChoiceField([Role.HELPER.value, Role.STAFF.value])


def _place(club: Club, player: Player, joined: Membership | None) -> Response:
    """200 for a member, and 202 while the other side has yet to agree."""
    if joined:
        return Response(RoleSerializer(joined).data | {"status": "member"})
    waiting = club.applications.get(player=player)
    status = "asked" if waiting.kind == Application.Kind.REQUEST else "invited"
    return Response(RoleSerializer(waiting).data | {"status": status}, 202)


_PLACE = {200: PlaceInClubSerializer, 202: PlaceInClubSerializer}


class OwnMembershipView(ClubView):
    @extend_schema(request=None, responses=_PLACE)
    def post(self, request: Request, club: str) -> Response:
        """Accept the club's invitation, or else ask to join."""
        found = self.club()
        return _place(found, self.actor, membership.join(self.actor, found))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, club: str) -> Response:
        """Leave the club, decline its invitation, or withdraw my request."""
        found = self.club()
        leaving.remove_member(self.actor, found, self.actor)
        membership.decline(self.actor, found, self.actor)
        return Response(status=204)


class ApplicationsView(ClubView):
    @extend_schema(responses=ApplicationSerializer(many=True))
    def get(self, request: Request, club: str) -> Response:
        """The requests and invitations that wait for an answer. For staff."""
        rights.require_staff(self.actor, found := self.club())
        return self.page_of(clubs.waiting_in(found), ApplicationSerializer)

    @extend_schema(request=InviteeSerializer, responses=_PLACE)
    def post(self, request: Request, club: str) -> Response:
        """Accept that account's request, or else invite it. One that you look after joins."""
        rights.require_staff(self.actor, found := self.club())
        [player] = players_named([self.read(InviteeSerializer)["player"]])
        return _place(found, player, membership.add_member(self.actor, found, player))


class ApplicationView(ClubView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, club: str, name: str) -> Response:
        """Decline that account's request, or withdraw its invitation. For staff."""
        rights.require_staff(self.actor, found := self.club())
        membership.decline(self.actor, found, Player.objects.named(name))
        return Response(status=204)


class StaffView(ClubView):
    @extend_schema(responses=RoleSerializer(many=True))
    def get(self, request: Request, club: str) -> Response:
        """The secretary, staff and helpers, as far as the caller may know them."""
        members = clubs.members_for(self.actor, self.club())
        return self.page_of(members.filter(role__in=Membership.HELPING), RoleSerializer)

    @extend_schema(request=AppointmentSerializer, responses=_PLACE)
    def post(self, request: Request, club: str) -> Response:
        """Give a member that role, or invite someone to it. For the secretary."""
        rights.require_secretary(self.actor, found := self.club())
        given = self.read(AppointmentSerializer)
        [player] = players_named([given["player"]])
        return _place(found, player, membership.appoint(self.actor, found, player, given["role"]))


class OneOfStaffView(ClubView):
    @extend_schema(parameters=[_TRUSTED], responses={204: None})
    def delete(self, request: Request, club: str, name: str) -> Response:
        """Make them an ordinary member. For the secretary, or to step down."""
        rights.require_helper(self.actor, found := self.club())
        trusted = request.query_params.get("trusted") == "true"
        roles.remove_from_staff(self.actor, found, Player.objects.named(name), trusted=trusted)
        return Response(status=204)


urlpatterns = [
    path("clubs/<str:club>/membership/", OwnMembershipView.as_view()),
    path("clubs/<str:club>/applications/", ApplicationsView.as_view()),
    path("clubs/<str:club>/applications/<str:name>/", ApplicationView.as_view()),
    path("clubs/<str:club>/staff/", StaffView.as_view()),
    path("clubs/<str:club>/staff/<str:name>/", OneOfStaffView.as_view()),
]
