"""A chosen language lives in the browser's cookie, and on the account of whoever is signed in.

web.languages has answered the cookie already. The account's choice wins over it.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from players.services import languages
from web.languages import is_translated


def of_account(request: HttpRequest) -> str:
    return languages.offered(getattr(request.user, "language", ""))


def in_force(request: HttpRequest) -> str:
    """Blank if the reader has chosen none."""
    in_cookie = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return of_account(request) or languages.offered(in_cookie)


def speak_accounts_language(request: HttpRequest) -> None:
    """Until the request ends, when web.languages.follow_browser puts the language back."""
    if is_translated(request) and (code := of_account(request)):
        translation.activate(code)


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
