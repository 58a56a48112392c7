"""Errors that no view handled: a problem document under /api/, a page elsewhere."""

import sys

from django.conf import settings
from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views import defaults

from config.api.problems import SERVER_ERROR, problem_response
from config.db.errors import explain
from web.refusals import Refusal
from web.wording import number


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal_response(
    request: HttpRequest, refusal: Refusal, *, personal: bool = True
) -> HttpResponse:
    """A page that is not `personal` has no account menu, and so reads no database."""
    if is_api(request):
        return problem_response(refusal)
    context = {"refusal": refusal, "detail": refusal.detail, "site_name": settings.SITE_NAME}
    response = render(request if personal else None, "refused.html", context, status=refusal.status)
    for name, value in refusal.headers.items():
        response[name] = value
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = _("This site does not answer under that name. Open {address} instead.")
        refusal = Refusal(400, "bad_request", detail.format(address=f"{settings.SITE_URL}/"))
        return refusal_response(request, refusal)
    if detail := _limit_passed(exception):
        return refusal_response(request, Refusal(413, "too_large", detail))
    if is_api(request):
        return problem_response(Refusal(400, "bad_request", f"Bad request: {exception}"))
    return defaults.bad_request(request, exception)


def _limit_passed(exception: Exception) -> str:
    match exception:
        case TooManyFilesSent():
            count = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            detail = ngettext(
                "A request may carry {count} file at most.",
                "A request may carry {count} files at most.",
                count,
            )
        case TooManyFieldsSent():
            count = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
            detail = ngettext(
                "A request may carry {count} field at most.",
                "A request may carry {count} fields at most.",
                count,
            )
        case RequestDataTooBig():
            count = settings.MAX_BODY_BYTES // 1024
            detail = _("A request may carry {count} KB outside its files at most.")
        case _:
            return ""
    return detail.format(count=number(count))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        detail = "There is no such route. Routes end in a slash; /api/v1/docs/ lists them."
        return problem_response(Refusal(404, "not_found", detail))
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    # Middleware reads and saves the session, outside the view whose errors RefusalPages sees.
    if isinstance(error := sys.exception(), OperationalError | InterfaceError):
        return refusal_response(request, explain(error), personal=False)
    return problem_response(SERVER_ERROR) if is_api(request) else defaults.server_error(request)
