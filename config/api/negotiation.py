from collections.abc import Iterable

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class AlwaysJSON(DefaultContentNegotiation):
    """Answers in a route's own format whatever is accepted, and reads a body sent by a bare
    `curl -d` as the JSON that it is."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser | None:
        parsers = list(parsers)
        as_json = (parser for parser in parsers if parser.media_type == "application/json")
        chosen = super().select_parser(request, parsers)
        if chosen or request.content_type.startswith("multipart/"):
            return chosen
        return next(as_json, None)

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
