"""Which language a request is answered in."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers

# Programs read the API, and organisers follow the manual, so these are the same for everyone.
_ENGLISH_PATHS = ("/api/", "/admin/")


def current() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def is_translated(request: HttpRequest) -> bool:
    return not request.path_info.startswith(_ENGLISH_PATHS)


def follow_browser(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Speak the language in the browser's cookie, or else the one that it asks for.

    Django's own middleware would translate the API and the admin too. This reads no database, so
    the page that says the database is down is translated.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_translated(request):
            with translation.override(settings.LANGUAGE_CODE):
                return get_response(request)
        with translation.override(translation.get_language_from_request(request)):
            response = get_response(request)
            response.headers.setdefault("Content-Language", current())
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        return response

    return middleware
