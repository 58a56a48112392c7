"""`players/` and `me/`."""

from typing import Any, cast

from django.db import transaction
from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from players import lookup
from players.models import Player
from players.services import accounts, languages, tokens
from web.refusals import Refusal


class AccountSerializer(serializers.Serializer[Player]):
    name = serializers.CharField()
    label = serializers.CharField(help_text="The display name, or else the name.")  # type: ignore[assignment]
    kind = serializers.ChoiceField(Player.Kind.values)
    owner = serializers.SerializerMethodField(help_text="Of a bot, unless hidden from you.")
    version = serializers.CharField(allow_blank=True)
    listed = serializers.BooleanField(help_text="An unlisted account is a 404 to outsiders.")
    country = serializers.CharField(allow_blank=True)
    club = serializers.CharField(allow_blank=True)
    title = serializers.CharField(allow_blank=True)
    federation_id = serializers.CharField(allow_blank=True)
    created_at = serializers.DateTimeField()

    def get_owner(self, player: Player) -> str | None:
        return owner.name if (owner := player.shown_owner) else None


class MeSerializer(AccountSerializer):
    display_name = serializers.CharField(allow_blank=True)
    max_games = serializers.IntegerField()
    procedures = serializers.BooleanField()
    time_zone = serializers.CharField(allow_blank=True)
    language = serializers.SerializerMethodField(
        help_text="Of pages and mail. Blank if not chosen."
    )
    organiser = serializers.BooleanField(source="is_organiser")
    junior = serializers.BooleanField(source="is_junior")
    bots = serializers.SerializerMethodField(help_text="The names of my bots.")

    def get_language(self, player: Player) -> str:
        return languages.offered(player.language)

    def get_bots(self, player: Player) -> list[str]:
        owned = player.bots.filter(closed_at=None).order_by("name")
        return list(owned.values_list("name", flat=True))


class MeChangeSerializer(serializers.Serializer[Any]):
    version = serializers.CharField(allow_blank=True, help_text="Each new game records it.")
    max_games = serializers.IntegerField(
        min_value=1,
        max_value=accounts.MOST_GAMES_AT_ONCE,
        help_text="How many scheduled games I take at once.",
    )
    procedures = serializers.BooleanField(help_text="I can follow opening procedures and passes.")
    display_name = serializers.CharField(allow_blank=True)
    time_zone = serializers.CharField(allow_blank=True, help_text="As in Europe/Berlin.")
    language = serializers.CharField(
        allow_blank=True, help_text="Of pages and mail, as in zh-hans. Blank follows the browser."
    )
    listed = serializers.BooleanField(help_text="False hides the account from outsiders.")


class NewAccountSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    kind = serializers.ChoiceField(["human", "bot"])
    display_name = serializers.CharField(required=False, allow_blank=True)
    email = serializers.CharField(required=False, allow_blank=True, help_text="Of a human.")
    listed = serializers.BooleanField(
        required=False, help_text="True by default, but an unlisted person's bots start unlisted."
    )


class CreatedAccountSerializer(AccountSerializer):
    token = serializers.CharField(help_text="Shown only here.")


@extend_schema(
    summary="Find accounts by name",
    parameters=[
        OpenApiParameter(
            "search", required=True, description="Parts of an account name or a display name."
        )
    ],
    methods=["GET"],
)
class AccountList(generics.ListAPIView[Player]):
    serializer_class = AccountSerializer
    ordering = "name"

    def get_queryset(self) -> QuerySet[Player]:
        if not (search := self.request.query_params.get("search", "")):
            raise Refusal(400, "invalid", "Give `search`, a name or a part of one.")
        visible = Player.objects.visible_to(self.request.user).select_related("owner")
        return visible.filter(lookup.matching(search), is_active=True)

    @extend_schema(
        summary="Create a bot of my own or, as an organiser, a person",
        request=NewAccountSerializer,
        responses={201: CreatedAccountSerializer},
    )
    def post(self, request: Request) -> Response:
        asked = NewAccountSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        with transaction.atomic():
            player = accounts.create_for(cast(Player, request.user), **asked.validated_data)
            token = tokens.issue_token(player)
        body = {**AccountSerializer(player).data, "token": token}
        return Response(body, 201, headers={"Cache-Control": "no-store"})


class AccountDetail(APIView):
    @extend_schema(summary="A player's public details", responses=AccountSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(AccountSerializer(Player.objects.named(name)).data)


class Me(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="The account that this token belongs to", responses=MeSerializer)
    def get(self, request: Request) -> Response:
        return Response(MeSerializer(cast(Player, request.user)).data)

    @extend_schema(summary="Change my settings", request=MeChangeSerializer, responses=MeSerializer)
    def patch(self, request: Request) -> Response:
        asked = MeChangeSerializer(data=request.data, partial=True)
        asked.is_valid(raise_exception=True)
        accounts.update_profile(cast(Player, request.user), **asked.validated_data)
        return self.get(request)


urlpatterns = [
    path("players/", AccountList.as_view(), name="api-players"),
    path("players/<str:name>/", AccountDetail.as_view(), name="api-player"),
    path("me/", Me.as_view(), name="api-me"),
]
