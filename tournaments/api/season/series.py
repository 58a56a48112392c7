"""Series: setting one up, its table, its prizes and its files."""

from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.exports import as_response, file_responses
from tournaments.api.fields import CATEGORY, EventView, named
from tournaments.api.season.prizes import PLACES, PrizeListView, PrizeSerializer
from tournaments.api.settings import club_named
from tournaments.api.standings import ListView
from tournaments.exports.files import TABLE_TYPES
from tournaments.exports.season import REPORTS, export_series
from tournaments.models import Series, Tournament
from tournaments.models.series import MAX_EVENTS
from tournaments.queries.season.categories import cut_by
from tournaments.queries.season.table import in_order, series_table
from tournaments.services import rights
from tournaments.services.season import series as services
from web.refusals import or_404


class SeriesSerializer(s.ModelSerializer):
    organiser = s.CharField(
        required=False, max_length=60, help_text="Name another to hand the series over."
    )
    club = s.CharField(
        required=False,
        allow_null=True,
        max_length=60,
        help_text="A slug. The club's staff share the series, and its categories cut the table.",
    )
    tournaments = s.ListField(
        child=s.CharField(max_length=20),
        required=False,
        max_length=MAX_EVENTS,
        help_text="Ids of public events and of your own. Answers list those that you may see.",
    )
    place_points = s.ListField(
        child=s.FloatField(),
        required=False,
        max_length=services.MAX_PLACES,
        help_text="With `scoring` `places`, from first place down. "
        "Default 25, 18, 15, 12, 10, 8, 6, 4, 2, 1.",
    )

    class Meta:
        model = Series
        fields = [
            *("id", "name", "description", "organiser", "club", "tournaments", "scoring"),
            *("place_points", "best", "created_at"),
        ]
        read_only_fields = ["id", "created_at"]
        extra_kwargs = {"best": {"help_text": "How many of a player's events count. Default all."}}


class EventScoreSerializer(s.Serializer):
    tournament = s.CharField()
    points = s.FloatField(help_text="What the event is worth in the series.")
    place = s.IntegerField(allow_null=True)
    counted = s.BooleanField(help_text="False for a score outside the player's `best`.")
    disqualified = s.BooleanField()


class SeriesRowSerializer(s.Serializer):
    rank = s.IntegerField(
        allow_null=True,
        help_text="Ties share one. Null for a player disqualified from all their events.",
    )
    category_rank = s.IntegerField(allow_null=True, help_text="Null without `category`.")
    player = s.CharField(source="entry.player.shown_name")
    label = s.CharField(source="entry.plain_label")  # type: ignore[assignment]
    points = s.FloatField()
    events = EventScoreSerializer(many=True, help_text="Those they took part in, earliest first.")


class SeriesBaseView(EventView):
    def visible(self) -> QuerySet[Series]:
        events = in_order(Tournament.objects.visible_to(self.request.user))
        visible = Series.objects.visible_to(self.request.user).select_related("organiser", "club")
        return visible.prefetch_related(Prefetch("tournaments", events))

    def series(self, id: str) -> Series:
        found = Series.objects.visible_to(self.request.user).filter(pk=id).first()
        return or_404(found, "There is no such series. Check the id.")

    def options_sent(self, *, partial: bool = False) -> dict[str, Any]:
        sent = self.read(SeriesSerializer, partial=partial)
        if "organiser" in sent:
            sent["organiser"] = named(sent["organiser"])
        if "club" in sent:
            sent["club"] = club_named(sent["club"])
        return sent

    def show(self, series: Series, status: int = 200) -> Response:
        events = in_order(series.tournaments.visible_to(self.request.user))
        return Response(_describe(series, events), status)


def _describe(series: Series, events: Any) -> dict[str, Any]:
    return {
        **{name: getattr(series, name) for name in SeriesSerializer.Meta.fields},
        "organiser": series.organiser.shown_name,
        "club": series.club and series.club.slug,
        "tournaments": [t.pk for t in events],
    }


class AllSeriesView(SeriesBaseView):
    ordering = ["-created_at"]

    @extend_schema(
        operation_id="series_list",
        parameters=[
            OpenApiParameter("club", description="A slug."),
            OpenApiParameter("tournament", description="Those that count this event."),
        ],
        responses=SeriesSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Series, the newest first."""
        found = self.visible()
        if slug := request.query_params.get("club"):
            found = found.filter(club=club_named(slug))
        if id := request.query_params.get("tournament"):
            found = found.filter(tournaments=self.event(id))
        page = self.paginate_queryset(found) or []
        return self.get_paginated_response([_describe(one, one.tournaments.all()) for one in page])

    @extend_schema(request=SeriesSerializer, responses={201: SeriesSerializer})
    def post(self, request: Request) -> Response:
        """Create a series. For organisers, and for a club's staff in their club."""
        if "club" not in request.data:
            rights.require_organiser(self.actor)
        return self.show(services.create_series(self.actor, **self.options_sent()), 201)


class SeriesView(SeriesBaseView):
    @extend_schema(responses=SeriesSerializer)
    def get(self, request: Request, id: str) -> Response:
        """One series."""
        return self.show(self.series(id))

    @extend_schema(request=SeriesSerializer, responses=SeriesSerializer)
    def patch(self, request: Request, id: str) -> Response:
        """Change it, or hand it over. `tournaments`, if given, is the whole list."""
        series = self.series(id)
        services.require_manager(self.actor, series)
        return self.show(
            services.edit_series(self.actor, series, **self.options_sent(partial=True))
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Delete the series. Its events stay."""
        services.delete_series(self.actor, self.series(id))
        return Response(status=204)


class SeriesStandingsView(SeriesBaseView, ListView):
    @extend_schema(parameters=[CATEGORY], responses=SeriesRowSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The table, over the running and finished events that you may see."""
        series, category = self.series(id), self.category()
        rows = cut_by(category, series, series_table(series, request.user).rows, request.user)
        return self.answer(rows, SeriesRowSerializer)


class SeriesPrizesView(SeriesBaseView, PrizeListView):
    @extend_schema(parameters=[PLACES], responses=PrizeSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The best of the whole table, then of each category."""
        series = self.series(id)
        return self.prizes(series, series_table(series, request.user).rows)


class SeriesExportView(SeriesBaseView):
    @extend_schema(
        operation_id="series_export",
        parameters=[
            OpenApiParameter("report", str, "path", enum=list(REPORTS)),
            OpenApiParameter("extension", str, "path", enum=list(TABLE_TYPES)),
            CATEGORY,
        ],
        responses=file_responses(TABLE_TYPES),
    )
    def get(self, request: Request, id: str, report: str, extension: str) -> HttpResponse:
        """Download the table or the prize list."""
        series, category = self.series(id), self.category()
        return as_response(
            export_series(series, report, extension, category=category, viewer=request.user)
        )


urlpatterns = [
    path("series/", AllSeriesView.as_view(), name="api-all-series"),
    path("series/<str:id>/", SeriesView.as_view(), name="api-series"),
    path("series/<str:id>/standings/", SeriesStandingsView.as_view(), name="api-series-standings"),
    path("series/<str:id>/prizes/", SeriesPrizesView.as_view(), name="api-series-prizes"),
    path(
        "series/<str:id>/export/<slug:report>.<slug:extension>",
        SeriesExportView.as_view(),
        name="api-series-export",
    ),
]
