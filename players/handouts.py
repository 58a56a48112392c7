"""Pages that show new sign-in links or tokens, and can be reloaded without losing them.

The form's request stores the secrets, encrypted, and redirects to a page that shows them. The key
comes from the browser's CSRF cookie, which the site never stores and which changes at each sign-in.
So the database, a backup and the data folder together still reveal nothing.
"""

import json
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import wraps
from typing import Any, TypeVar

from cryptography.fernet import Fernet, InvalidToken
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from knox.models import AuthToken

from players.models import Handout
from players.services import links, tokens
from web import time

LIFETIME = timedelta(hours=1)
PARAMETER = "handout"

_Response = TypeVar("_Response", bound=HttpResponseBase)


class _SentTwice(Exception):
    """Rolls back the work of a form that another request has just carried out."""


def once_per_form(view: Callable[..., _Response]) -> Callable[..., _Response | HttpResponse]:
    """For a view that calls `hand_out`: a form that is sent again leads to its first handout."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> _Response | HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        earlier = Handout.objects.filter(pk=_submission(request))
        if not earlier.exists():
            with suppress(_SentTwice):
                response = view(request, *args, **kwargs)
                # After a double click, this request may have found its work done by the other.
                if not earlier.exists():
                    return response
        return _go_to(earlier.get())

    return guarded


def hand_out(request: HttpRequest, path: str, content: Any) -> HttpResponse:
    """Redirect to `path`, where `shown` gives `content`. Call this in the issuing transaction."""
    assert transaction.get_connection().in_atomic_block
    now = time.now()
    Handout.objects.filter(expires_at__lte=now).delete()
    encrypted = _cipher(request, path).encrypt(json.dumps(content).encode()).decode()
    handout, created = Handout.objects.get_or_create(
        pk=_submission(request),
        defaults={"path": path, "encrypted": encrypted, "expires_at": now + LIFETIME},
    )
    if not created:
        raise _SentTwice
    return _go_to(handout)


def shown(request: HttpRequest) -> Any:
    """The content that this page's address asks for, or None."""
    wanted = request.GET.get(PARAMETER, "")
    if request.method == "POST" or not wanted:
        return None
    current = Handout.objects.filter(expires_at__gt=time.now())
    if wanted.isascii() and wanted.isalnum() and (handout := current.filter(pk=wanted).first()):
        with suppress(InvalidToken):
            return json.loads(_cipher(request, request.path).decrypt(handout.encrypted))
    messages.warning(
        request,
        _(
            "New links and tokens are shown for an hour, and only in the browser that asked for "
            "them. They still work. If they are lost, make new ones."
        ),
    )
    return None


def still_working(handed: Iterable[str | None]) -> set[str]:
    """Those of these links and tokens that have not been used up, replaced or revoked since."""
    given = [secret for secret in handed if secret]
    by_id = {tokens.id_of(secret): secret for secret in given if "/" not in secret}
    stored = AuthToken.objects.filter(token_key__in=by_id).values_list("token_key", flat=True)
    return {by_id[key] for key in stored} | links.unspent(url for url in given if "/" in url)


def _go_to(handout: Handout) -> HttpResponse:
    return HttpResponseRedirect(f"{handout.path}?{PARAMETER}={handout.pk}")


def _submission(request: HttpRequest) -> str:
    """Equal when one form is sent twice. Django masks the CSRF field anew each time it is drawn."""
    drawn = request.POST.get("csrfmiddlewaretoken") or secrets.token_hex()
    sent = [drawn, request.path, sorted(request.POST.lists())]
    return _keyed(request, "form", json.dumps(sent)).hex()[:32]


def _cipher(request: HttpRequest, path: str) -> Fernet:
    return Fernet(urlsafe_b64encode(_keyed(request, "key", path)))


def _keyed(request: HttpRequest, purpose: str, text: str) -> bytes:
    get_token(request)  # This gives the browser a CSRF cookie if it has none.
    value = f"{request.META['CSRF_COOKIE']} {request.user.pk} {text}"
    return salted_hmac(f"players.handouts.{purpose}", value, algorithm="sha256").digest()
