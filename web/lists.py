"""What a page with a list reads from its address: the search, and the page number."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

_LONGEST_SEARCH = 100


def searched(request: HttpRequest) -> str:
    return request.GET.get("q", "").strip()[:_LONGEST_SEARCH]


def asked_page(request: HttpRequest, rows: Any, size: int) -> Page:
    """A number that is no page's gives the nearest page."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
