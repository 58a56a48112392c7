from typing import Any

from django.urls import path
from rest_framework import generics, serializers

from games.models import Variant
from games.models.variant import RULE_FIELDS
from games.services.variants import require_organiser, save_variant


class VariantSerializer(serializers.ModelSerializer):
    class Meta:
        model = Variant
        fields = ["slug", "name", *RULE_FIELDS, "k_factor"]
        # The service reports a slug that is taken.
        extra_kwargs: dict[str, Any] = {"slug": {"validators": []}}

    def create(self, validated_data: dict[str, Any]) -> Variant:
        return save_variant(self.context["request"].user, Variant(**validated_data))


class VariantsView(generics.ListCreateAPIView):
    """The variants. Organisers may define more."""

    queryset = Variant.objects.all()
    serializer_class = VariantSerializer

    def create(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        require_organiser(request.user)
        return super().create(request, *args, **kwargs)


class VariantView(generics.RetrieveAPIView):
    """One variant."""

    queryset = Variant.objects.all()
    serializer_class = VariantSerializer
    lookup_field = "slug"


urlpatterns = [
    path("variants/", VariantsView.as_view(), name="api-variants"),
    path("variants/<slug:slug>/", VariantView.as_view(), name="api-variant"),
]
