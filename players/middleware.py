from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from players import language_choice, visibility
from players.models import Player
from players.services import languages
from players.services.accounts import time_zones
from web.languages import current, is_translated

# Set by js/zone.js.
_BROWSER_ZONE_COOKIE = "inarow_zone"


def activate_viewer(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Make the request's user the viewer (see players.visibility), and use their time zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # The user is read late, because the API sets it from the token inside the view.
        with visibility.seen_by(lambda: request.user), timezone.override(_time_zone(request)):
            return get_response(request)

    return middleware


def _time_zone(request: HttpRequest) -> str | None:
    """Pages show times in the player's own zone, or else in the browser's. The API keeps UTC."""
    if request.path_info.startswith("/api/"):
        return None
    browsers = unquote(request.COOKIES.get(_BROWSER_ZONE_COOKIE, ""))
    zone = getattr(request.user, "time_zone", "") or browsers
    return zone if zone in time_zones() else None


def follow_account(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Speak the language that the account chose. Without one, note the browser's for its mail."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_translated(request) and isinstance(request.user, Player):
            if language_choice.of_account(request):
                language_choice.speak_accounts_language(request)
            elif _browser_opens_a_page(request):
                # A database that takes no writes can still show the page. The next one tries again.
                with suppress(DatabaseError):
                    languages.note_browser(request.user, current())
        return get_response(request)

    return middleware


def _browser_opens_a_page(request: HttpRequest) -> bool:
    """Scripts' requests do not count, or two devices in two languages would write at every poll."""
    names_a_language = "Accept-Language" in request.headers or language_choice.in_force(request)
    wants_a_page = "text/html" in request.headers.get("Accept", "text/html")
    return request.method == "GET" and wants_a_page and bool(names_a_language)
