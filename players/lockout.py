"""How django-axes counts wrong passwords, and the page for someone who is locked out.

Failures count per account and address, so a classroom behind one address is never locked out
together. A browser that has signed in to the account before has a count of its own (OWASP's
device cookie), so someone guessing from the next desk cannot keep its holder out either.
"""

import hashlib
import secrets
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from players import language_choice
from players.account_names import NAME_LENGTH
from players.models import Player

_COOKIE = "inarow_device"
_COOKIE_SECONDS = 365 * 24 * 3600


def failure_key(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The key under which this attempt's failures are counted, beside its address."""
    given = credentials or request.POST
    typed = str(given.get("username") or "").lower()
    if "@" in typed:
        # An address has a count of its own, as sharing an account's would tell whose it is. No
        # browser is exempt, since anyone can put the address on their own account to earn that.
        return "@" + hashlib.sha256(typed.strip().encode(errors="replace")).hexdigest()[:32]
    # No account name holds '#' or '?', so nothing typed can name another browser's count.
    name = "".join(c if c.isascii() and c.isprintable() and c != "#" else "?" for c in typed)
    name = name[: NAME_LENGTH + 1]
    device = request.get_signed_cookie(_COOKIE, default="", salt=name, max_age=_COOKIE_SECONDS)
    return f"{name}#{device}" if device else name


def sign_in(request: HttpRequest, player: Player, response: HttpResponse) -> HttpResponse:
    """Sign the player in, and set the cookie that marks this browser as theirs."""
    login(request, player, backend=settings.AUTHENTICATION_BACKENDS[-1])
    language_choice.speak_accounts_language(request)
    response.set_signed_cookie(
        _COOKIE,
        secrets.token_hex(8),
        salt=player.name.lower(),
        max_age=_COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def refuse(request: HttpRequest, *_: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    context = {"minutes": seconds // 60, "by_email": "@" in request.POST.get("username", "")}
    response = render(request, "players/locked.html", context, status=429)
    response["Retry-After"] = str(seconds)
    return response
