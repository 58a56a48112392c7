"""Lists in the API: `{"results": [...], "next": URL or null}`."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from web.refusals import Refusal

DEFAULT_PAGE_SIZE = 100
MAX_PAGE_SIZE = 1000


def whole_number(query: Mapping[str, Any], name: str, default: int, least: int = 0) -> int:
    text = query.get(name) or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) >= least):
        # Translators: {name} is a parameter of an address, such as "move".
        detail = _("{name} must be a whole number from {least}.")
        raise Refusal(400, "invalid", detail.format(name=name, least=least))
    return int(text)


class KeysetPages(CursorPagination):
    """Pages a queryset by the view's `ordering`, at the same cost on every page."""

    page_size = DEFAULT_PAGE_SIZE
    page_size_query_param = "page_size"
    page_size_query_description = f"Rows a page: {DEFAULT_PAGE_SIZE}, or up to {MAX_PAGE_SIZE}."
    offset_cutoff = 1_000_000  # rows that tie on the first ordering field are paged by offset

    def get_page_size(self, request: Request) -> int:
        size = whole_number(request.query_params, "page_size", DEFAULT_PAGE_SIZE, 1)
        return min(size, MAX_PAGE_SIZE)

    def get_ordering(self, request: Request, queryset: Any, view: Any) -> tuple[str, ...]:
        ordering = getattr(view, "ordering", "pk")
        return (ordering,) if isinstance(ordering, str) else tuple(ordering)

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        try:
            return super().paginate_queryset(queryset, request, view)
        except (ValueError, OverflowError):
            raise Refusal(400, "invalid", "Bad cursor. Follow `next` as it was given.") from None

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        following = {"type": "string", "format": "uri", "nullable": True}
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": following},
        }


class OffsetPages(KeysetPages):
    """Pages a computed list, or a short queryset in its own order."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        start, size = whole_number(request.query_params, "cursor", 0), self.get_page_size(request)
        rows = list(queryset[start : start + size + 1])
        self._next = None
        if len(rows) > size:
            self._next = replace_query_param(request.build_absolute_uri(), "cursor", start + size)
        return rows[:size]

    def get_next_link(self) -> str | None:
        return self._next
