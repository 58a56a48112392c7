from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.house import LEVELS


class LevelSerializer(serializers.Serializer):
    player = serializers.CharField(source="name", help_text="The account to seat.")
    level = serializers.IntegerField(source="number", help_text="1 is the weakest.")
    description = serializers.CharField(source="about")


class HouseSerializer(serializers.Serializer):
    levels = LevelSerializer(many=True)


class HouseView(APIView):
    @extend_schema(summary="The house players, from the weakest", responses=HouseSerializer)
    def get(self, request: Request) -> Response:
        return Response(HouseSerializer({"levels": LEVELS.values()}).data)


urlpatterns = [path("house/", HouseView.as_view(), name="api-house")]
