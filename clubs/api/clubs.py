"""Founding a club, its settings, and handing it over."""

from typing import Any

from django.db import transaction
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import ClubView
from clubs.queries import clubs
from clubs.services import founding, leaving, rights, roles
from games.api.shapes import players_named
from players.models import Club
from ratings.queries import lists
from web.paging import OffsetPages


class ClubSummarySerializer(s.Serializer):
    slug = s.CharField()
    name = s.CharField()
    description = s.CharField(allow_blank=True)
    members = s.IntegerField(source="size", help_text="How many, the unlisted included.")


class ClubSerializer(ClubSummarySerializer):
    secretary = s.CharField(source="secretary.shown_name")
    ladder_from = s.DateField(allow_null=True)
    rating_list = s.SerializerMethodField(help_text="Its id, if the caller can read it.")
    role = s.SerializerMethodField(help_text="The caller's; null unless they are a member.")

    def get_rating_list(self, club: Club) -> str | None:
        readable = lists.lists_for(self.context["viewer"]).filter(club=club)
        return readable.values_list("pk", flat=True).first()

    def get_role(self, club: Club) -> str | None:
        viewer = self.context["viewer"]
        return rights.role_of(viewer, club) if viewer.is_authenticated else None


class _AboutSerializer(s.Serializer):
    name = s.CharField(max_length=founding.NAME_LENGTH)
    description = s.CharField(
        required=False, allow_blank=True, max_length=founding.DESCRIPTION_LENGTH
    )


class NewClubSerializer(_AboutSerializer):
    slug = s.CharField(
        required=False, max_length=founding.SLUG_LENGTH, help_text="By default from the name."
    )


class ClubChangeSerializer(_AboutSerializer):
    ladder_from = s.DateField(allow_null=True, help_text="The ladder leaves out earlier games.")
    secretary = s.CharField(max_length=60, help_text="Hands the club to this member.")


class _AnsweringView(ClubView):
    def answer(self, slug: str, status: int = 200) -> Response:
        context: dict[str, Any] = {"viewer": self.actor}
        return Response(ClubSerializer(clubs.find_club(slug), context=context).data, status)


class ClubsView(_AnsweringView):
    pagination_class = OffsetPages

    @extend_schema(
        operation_id="clubs_list",
        parameters=[OpenApiParameter("search", description="A part of the name.")],
        responses=ClubSummarySerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Clubs, by name."""
        found = clubs.all_clubs(request.query_params.get("search", ""))
        return self.page_of(found, ClubSummarySerializer)

    @extend_schema(request=NewClubSerializer, responses={201: ClubSerializer})
    def post(self, request: Request) -> Response:
        """Found a club, and become its secretary. For organisers."""
        club = founding.create_club(self.actor, **self.read(NewClubSerializer))
        return self.answer(club.slug, 201)


class OneClubView(_AnsweringView):
    @extend_schema(responses=ClubSerializer)
    def get(self, request: Request, club: str) -> Response:
        """One club."""
        return self.answer(club)

    @extend_schema(request=ClubChangeSerializer, responses=ClubSerializer)
    def patch(self, request: Request, club: str) -> Response:
        """Change its settings, for staff; or hand it over, for the secretary."""
        found, given = self.club(), self.read(ClubChangeSerializer, partial=True)
        successor = given.pop("secretary", None)
        with transaction.atomic():
            founding.edit_club(self.actor, found, **given)
            if successor:
                roles.hand_over(self.actor, found, *players_named([successor]))
        return self.answer(club)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, club: str) -> Response:
        """Delete it, with its recorded games and rating list. For the secretary."""
        leaving.delete_club(self.actor, self.club())
        return Response(status=204)


urlpatterns = [
    path("clubs/", ClubsView.as_view()),
    path("clubs/<str:club>/", OneClubView.as_view()),
]
