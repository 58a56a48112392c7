"""What the pages and routes of this app take in their query strings; both read it here."""

import math
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from games.models import Variant
from ratings.maths import elo
from ratings.models import Competitor, Result
from ratings.queries.lists import MEMBER_GROUPS
from ratings.queries.lookups import find_competitor, find_variant
from web.refusals import Refusal

_WHO = "An account's name or display name, or `imported:NAME` for a name in imported games."


class VariantField(serializers.CharField):
    def to_internal_value(self, data: Any) -> Variant:  # type: ignore[override]
        return find_variant(super().to_internal_value(data))

    def run_validators(self, value: Any) -> None:
        """Nothing to validate: finding the object by its name has done that."""


class CompetitorField(VariantField):
    def to_internal_value(self, data: Any) -> Competitor:  # type: ignore[override]
        return find_competitor(str(data).strip())


class Filter(serializers.Serializer):
    variant = VariantField(required=False, help_text="A variant's slug.")

    @classmethod
    def read(cls, query: Any) -> dict[str, Any]:
        """The values given; one left empty, as a form sends it, counts as not given."""
        parsed = cls(data={name: value for name, value in query.items() if value})
        if not parsed.is_valid():
            faults = (f"{name}: {errors[0]}" for name, errors in parsed.errors.items())
            raise Refusal(400, "invalid", " ".join(faults))
        return parsed.validated_data


class RatingFilter(Filter):
    player = CompetitorField(required=False, help_text=_WHO)
    kind = serializers.ChoiceField(
        ["human", "bot", "imported"],
        required=False,
        help_text="By default humans and bots. The house counts among the bots.",
    )


class LedgerFilter(Filter):
    player = CompetitorField(required=False, help_text=_WHO)
    game = serializers.CharField(required=False, help_text="A game's id.")


class HistoryFilter(Filter):
    outcome = serializers.ChoiceField(Result.Outcome.values, required=False)
    seat = serializers.IntegerField(min_value=0, max_value=7, required=False)
    opponent = CompetitorField(required=False, help_text=_WHO)
    rated = serializers.BooleanField(required=False)


class HeadToHeadFilter(Filter):
    player = CompetitorField(help_text=_WHO)
    opponent = CompetitorField(help_text=_WHO)
    version = serializers.CharField(required=False, help_text="Only this version of the player.")
    opponent_version = serializers.CharField(required=False)


class AnchorFilter(Filter):
    anchor = serializers.CharField(
        required=False, help_text="`NAME` or `NAME@VERSION`: whose rating fixes the scale."
    )
    anchor_rating = serializers.FloatField(min_value=-10_000, max_value=10_000, default=elo.START)

    def validate_anchor_rating(self, rating: float) -> float:
        if math.isnan(rating):
            self.fields["anchor_rating"].fail("invalid")
        return rating


class StrengthFilter(AnchorFilter):
    tournament = serializers.CharField(required=False, help_text="Give this or `variant`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "anchor_rating" in self.initial_data and "anchor" not in attrs:
            raise ValidationError({"anchor_rating": "Give `anchor` too."})
        return attrs


class SearchFilter(Filter):
    variant = None  # type: ignore[assignment]
    q = serializers.CharField(
        default="", max_length=100, help_text="Words of a name, country, club, title or id."
    )


class MemberFilter(SearchFilter):
    group = serializers.ChoiceField(
        list(filter(None, MEMBER_GROUPS)),
        default="",
        help_text="Only those whom the site matched, or those with no starting rating.",
    )


class PageFilter(Filter):
    variant = None  # type: ignore[assignment]
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)
    before = serializers.IntegerField(min_value=1, max_value=2**62, required=False)


def page_of(rows: Any, query: Any, size: int) -> dict[str, Any]:
    """The context of ratings/parts/pager.html. One row more is read, so that none is counted."""
    page = PageFilter.read(query)["page"]
    found = list(rows[(page - 1) * size : page * size + 1])
    return {"rows": found[:size], "page": page, "more": len(found) > size}
