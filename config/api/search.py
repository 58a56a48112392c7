from django.conf import settings
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from config.search import HEADINGS, Hit, search
from web.paging import OffsetPages
from web.refusals import Refusal


class HitSerializer(s.Serializer):
    kind = s.ChoiceField(list(HEADINGS))
    id = s.CharField(help_text="What its own routes take: an account name, a slug or an id.")
    label = s.CharField()  # type: ignore[assignment]
    details = s.ListField(child=s.CharField(), help_text="For people to read.")
    url = s.SerializerMethodField(help_text="Its page.")

    def get_url(self, hit: Hit) -> str:
        return settings.SITE_URL + hit.path


class SearchView(GenericAPIView):
    pagination_class = OffsetPages

    @extend_schema(
        parameters=[
            OpenApiParameter(
                "q", required=True, description="Parts of a name, two players, or a game's id."
            )
        ],
        responses=HitSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Players, clubs, tournaments, series and games: up to ten of each."""
        if not (text := request.query_params.get("q", "").strip()):
            raise Refusal(400, "invalid", "Give `q`, a name or a part of one.")
        page = self.paginate_queryset(search(request.user, text))
        return self.get_paginated_response(HitSerializer(page, many=True).data)


urlpatterns = [path("search/", SearchView.as_view(), name="api-search")]
