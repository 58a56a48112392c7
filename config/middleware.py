"""What every page gets: a content security policy, refusals as pages, the site's name."""

import logging

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from config.db.errors import explain
from config.errors import refusal_response
from web.refusals import Refusal

logger = logging.getLogger("inarow.web")

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class ContentSecurityPolicy(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response


class AddSlashToReads(CommonMiddleware):
    """Clients follow a redirected POST as a GET, and would take its 200 for success."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        # The host is checked here, and a monitor calls each process by its internal name.
        return None if request.path in settings.MONITOR_PATHS else super().process_request(request)

    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        return request.method in {"GET", "HEAD"} and super().should_redirect_with_slash(request)


class RefusalPages(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if refusal := request.META.get("asgi.scope", {}).get("refusal"):
            return refusal_response(request, refusal)
        # PostgreSQL cannot hold or compare a NUL, so none may reach a query.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            refusal = Refusal(400, "invalid", _("The address holds a NUL character. Remove it."))
            return refusal_response(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database failed: %s", error)
            return refusal_response(request, explain(error), personal=False)
        return refusal_response(request, error) if isinstance(error, Refusal) else None


def site_context(request: HttpRequest) -> dict[str, str]:
    return {"site_name": settings.SITE_NAME, "sign_on_name": settings.OIDC_NAME}
