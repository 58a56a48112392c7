"""The list of series, and a series' table and prizes."""

from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from players.pages import fresh_page
from tournaments.models import Series, Tournament
from tournaments.queries.season.categories import Categories, category_named
from tournaments.queries.season.table import events_in, series_table
from tournaments.views.cuts import about_cut, prize_list
from tournaments.views.frame import number_in
from tournaments.views.panels import paged
from tournaments.views.season.embedding import embeddable
from tournaments.views.season.events import PRINTED_ROWS
from web.refusals import or_404
from web.time import now

_SERIES_A_PAGE = 24
_ROWS_A_PAGE = 100


def _find(request: HttpRequest, series_id: str) -> Series:
    found = Series.objects.visible_to(request.user).select_related("club", "organiser")
    if request.user.is_authenticated:
        detail = _("There is no such series.")
    else:
        detail = _("There is no such series. If its events are private, sign in first.")
    return or_404(found.filter(pk=series_id).first(), detail)


def _show(request: HttpRequest, series: Series, template: str, **context: Any) -> HttpResponse:
    private = series.tournaments.filter(access=Tournament.Access.PRIVATE)
    seen = private.visible_to(request.user).count()
    # Only someone who knows of a private event here is told that there are more.
    context |= {"series": series, "has_private": seen, "partial": 0 < seen < private.count()}
    return render(request, f"tournaments/season/{template}.html", context)


def _table(request: HttpRequest, series: Series, size: int) -> dict[str, Any]:
    category = category_named(request.GET.get("category"))
    events, rows = series_table(series, request.user)
    categories = Categories(series, rows, request.user)
    query = f"{urlencode({'category': category.key})}&" if category else ""
    number = number_in(request.GET, "page") or 1
    context = paged(categories.cut(category) if category else rows, size, number, query)
    return context | about_cut(categories, category) | {"events": events, "today": now()}


@fresh_page
def all_series(request: HttpRequest) -> HttpResponse:
    seen = Tournament.objects.visible_to(request.user).exclude(status=Tournament.Status.CANCELLED)
    found = Series.objects.visible_to(request.user).select_related("club")
    counted = found.annotate(events=Count("tournaments", filter=Q(tournaments__in=seen)))
    number = number_in(request.GET, "page") or 1
    context = paged(counted.order_by("-created_at", "pk"), _SERIES_A_PAGE, number, "")
    return render(request, "tournaments/season/list.html", context)


@fresh_page
def series_page(request: HttpRequest, series_id: str) -> HttpResponse:
    series = _find(request, series_id)
    return _show(
        request,
        series,
        "series",
        manages=series.managed_by(request.user),
        upcoming=events_in(series, request.user).filter(status=Tournament.Status.OPEN),
        **_table(request, series, _ROWS_A_PAGE),
    )


@fresh_page
def prizes_page(request: HttpRequest, series_id: str) -> HttpResponse:
    series = _find(request, series_id)
    events, rows = series_table(series, request.user)
    prizes = prize_list(request, series, rows)
    return _show(request, series, "series_prizes", events=events, **prizes)


@fresh_page
def print_page(request: HttpRequest, series_id: str) -> HttpResponse:
    series = _find(request, series_id)
    return _show(request, series, "series_bare", **_table(request, series, PRINTED_ROWS))


@embeddable
def embed_page(request: HttpRequest, series_id: str) -> HttpResponse:
    series = _find(request, series_id)
    table = _table(request, series, _ROWS_A_PAGE)
    return _show(request, series, "series_bare", embedded=True, **table)


urlpatterns = [
    path("series/", all_series, name="all-series"),
    path("series/<str:series_id>/", series_page, name="series"),
    path("series/<str:series_id>/prizes/", prizes_page, name="series-prizes"),
    path("series/<str:series_id>/print/", print_page, name="series-print"),
    path("series/<str:series_id>/embed/", embed_page, name="series-embed"),
]
