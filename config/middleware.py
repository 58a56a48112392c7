"""What every page gets: a content security policy, refusals as pages, the site's name."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from config.api.problems import problem_response
from config.db.errors import explain
from config.errors import is_api
from players.refusals import Refusal

logger = logging.getLogger("inarow.web")

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class ContentSecurityPolicy:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response


class RefusalPages(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # PostgreSQL cannot hold or compare a NUL, so none may reach a query.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            refusal = Refusal(400, "invalid", "The address holds a NUL character. Remove it.")
            return self.process_exception(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database failed: %s", error)
            # Plain text, since drawing a page reads the database.
            return HttpResponse(explain(error).detail, "text/plain", explain(error).status)
        if not isinstance(error, Refusal):
            return None
        if is_api(request):
            return problem_response(error)
        context = {"refusal": error, "detail": error.detail}
        response = render(request, "refused.html", context, status=error.status)
        for name, value in error.headers.items():
            response[name] = value
        return response


def site_context(request: HttpRequest) -> dict[str, str]:
    return {"site_name": settings.SITE_NAME}
