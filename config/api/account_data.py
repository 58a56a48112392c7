from typing import cast

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from config.account_data import export
from players.models import Player


class Export(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        summary="My account and my bots' accounts, with their games, entries and ratings",
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        return export.download(cast(Player, request.user))


urlpatterns = [path("me/export/", Export.as_view(), name="api-me-export")]
