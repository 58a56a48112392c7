"""`merges/`: two accounts of one person become one."""

from typing import Any, cast

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from config.account_data.merging import asking, rights
from config.account_data.merging.parts import Plan
from games.api.shapes import validated
from players.models import Merge, Player

_CONFIRM = "The `fingerprint` of the preview. Any other is a 409 `needs_confirmation`."


class MovingSerializer(s.Serializer[Any]):
    kind = s.CharField()
    count = s.IntegerField(source="number")
    names = s.ListField(child=s.CharField(), help_text="Of the first 20, where they have names.")


class MergeObstacleSerializer(s.Serializer[Any]):
    code = s.CharField()
    detail = s.CharField()


class MergedRatingSerializer(s.Serializer[Any]):
    variant = s.CharField()
    kept = s.FloatField(allow_null=True)
    duplicate = s.FloatField()
    after = s.FloatField(allow_null=True, help_text="Null if it takes a long replay to know.")


class MergePreviewSerializer(s.Serializer[Plan]):
    keep = s.CharField(source="kept.name")
    duplicate = s.CharField(source="duplicate.name")
    needs_consent = s.SerializerMethodField(help_text="The kept account's holder has to agree.")
    moves = MovingSerializer(many=True)
    ratings = MergedRatingSerializer(many=True, source="forecasts")
    notes = s.ListField(child=s.CharField())
    obstacles = MergeObstacleSerializer(many=True)
    fingerprint = s.CharField(help_text="Send it as `confirm`.")

    def get_needs_consent(self, plan: Plan) -> bool:
        return not rights.speaks_for(plan.viewer, plan.kept)


class MergeSerializer(s.Serializer[Merge]):
    id = s.CharField()
    keep = s.CharField(source="kept.shown_name")
    duplicate = s.CharField(source="duplicate.name")
    status = s.CharField(help_text="`asked`, `declined`, `running` or `done`.")
    asked_at = s.DateTimeField()


class MergeConfirmationSerializer(s.Serializer[Any]):
    confirm = s.CharField(default="", help_text=_CONFIRM)


class NewMergeSerializer(MergeConfirmationSerializer):
    keep = s.CharField(help_text="The account that stays.")
    duplicate = s.CharField(help_text="The account that is closed. You must look after it.")
    dry_run = s.BooleanField(default=False, help_text="Answer with the preview; change nothing.")


def _actor(request: Request) -> Player:
    return cast(Player, request.user)


@extend_schema(summary="The merges that concern me", methods=["GET"])
class MergeList(generics.ListAPIView[Merge]):
    permission_classes = [IsAuthenticated]
    serializer_class = MergeSerializer
    ordering = "-asked_at"

    def get_queryset(self) -> QuerySet[Merge]:
        return rights.merges_of(_actor(self.request))

    @extend_schema(
        summary="Preview a merge, begin it, or ask the kept account's holder for it",
        request=NewMergeSerializer,
        responses={200: MergePreviewSerializer, 202: MergeSerializer},
    )
    def post(self, request: Request) -> Response:
        actor, asked = _actor(request), validated(request, NewMergeSerializer)
        kept, duplicate = (asking.account_named(actor, asked[key]) for key in ("keep", "duplicate"))
        if asked["dry_run"]:
            return Response(MergePreviewSerializer(asking.preview(actor, kept, duplicate)).data)
        merge = asking.ask(actor, kept, duplicate, asked["confirm"])
        return Response(MergeSerializer(merge).data, 202)


class MergeDetail(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="How far a merge is", responses=MergeSerializer)
    def get(self, request: Request, id: str) -> Response:
        return Response(MergeSerializer(rights.find_merge(_actor(request), id)).data)

    @extend_schema(summary="Decline a request to merge, or take it back", responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        asking.call_off(_actor(request), rights.find_merge(_actor(request), id))
        return Response(status=204)


class MergeConsent(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="What I am asked to agree to", responses=MergePreviewSerializer)
    def get(self, request: Request, id: str) -> Response:
        merge = rights.find_merge(_actor(request), id)
        rights.require_may_answer(_actor(request), merge)
        return Response(MergePreviewSerializer(asking.preview_of(_actor(request), merge)).data)

    @extend_schema(
        summary="Agree to a merge into my account",
        request=MergeConfirmationSerializer,
        responses={202: MergeSerializer},
    )
    def post(self, request: Request, id: str) -> Response:
        merge = rights.find_merge(_actor(request), id)
        confirm = validated(request, MergeConfirmationSerializer)["confirm"]
        merge = asking.accept(_actor(request), merge, confirm)
        return Response(MergeSerializer(merge).data, 202)


urlpatterns = [
    path("merges/", MergeList.as_view(), name="api-merges"),
    path("merges/<slug:id>/", MergeDetail.as_view(), name="api-merge"),
    path("merges/<slug:id>/consent/", MergeConsent.as_view(), name="api-merge-consent"),
]
