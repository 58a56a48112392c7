"""A chosen language lives in the browser's cookie, and on the account of whoever is signed in.

web.languages has answered the cookie already. The account's choice wins over it.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from players.models import Player
from players.services import accounts, languages
from web.languages import is_translated


def of_account(request: HttpRequest) -> str:
    return languages.offered(getattr(request.user, "language", ""))


def _of_browser(request: HttpRequest) -> str:
    return languages.offered(request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""))


def in_force(request: HttpRequest) -> str:
    """Blank if the reader has chosen none."""
    return of_account(request) or _of_browser(request)


def give_to_new_account(request: HttpRequest, player: Player) -> None:
    """At once, as a worker may send its first letter ahead of the next page."""
    languages.note_browser(player, translation.get_language_from_request(request))
    if chosen := _of_browser(request):
        accounts.update_profile(player, language=chosen)


def speak_accounts_language(request: HttpRequest) -> None:
    """Until the request ends, when web.languages.follow_browser puts the language back."""
    if is_translated(request):
        translation.activate(of_account(request) or translation.get_language_from_request(request))


def keep_in_browser(request: HttpRequest, response: HttpResponse, code: str) -> HttpResponse:
    """Blank goes back to the browser's own. A message added after this is in the new language."""
    name = settings.LANGUAGE_COOKIE_NAME
    if code:
        request.COOKIES[name] = code
        response.set_cookie(
            name,
            code,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    elif request.COOKIES.pop(name, None) is not None:
        response.delete_cookie(name)
    translation.activate(translation.get_language_from_request(request))
    return response
