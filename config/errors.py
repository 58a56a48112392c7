"""Errors that no view handled: a problem document under /api/, a page elsewhere."""

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from config.api.problems import SERVER_ERROR, problem_response
from players.refusals import Refusal


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return problem_response(Refusal(400, "bad_request", f"Bad request: {exception}"))
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        detail = "There is no such route. Routes end in a slash; /api/v1/docs/ lists them."
        return problem_response(Refusal(404, "not_found", detail))
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return problem_response(SERVER_ERROR) if is_api(request) else defaults.server_error(request)
