"""The request rate, counted by account, and for visitors by address.

Signing in takes a person out of their address's count, so it is never counted itself: one
runaway script in a classroom must not shut the others out.
"""

import math
from collections.abc import Hashable
from time import monotonic
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from config.guards.buckets import Buckets
from config.middleware import RefusalPages
from players.shares import share_of
from web.refusals import Refusal
from web.wording import number

ADDRESS_FACTOR = 3
ORGANISER_FACTOR = 10

_PLAY = {"api-move", "api-moves", "api-choice", "api-turns"}
_SIGNING_IN = {"signin", "link", "sign-on", "sign-on-callback", "sign-on-choose"}
_UNCOUNTED = {*_PLAY, *_SIGNING_IN, "healthz", "readyz"}

_buckets = Buckets()


class ApiRate(BaseThrottle):
    """Runs after DRF has read the token, so that counting costs no query."""

    def allow_request(self, request: Request, view: Any) -> bool:
        _count(request)
        return True


class PageRate(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> Any:
        if hasattr(view, "cls"):  # one of DRF's
            return None
        try:
            _count(request)
        except Refusal as refusal:
            # Django offers middleware only the exceptions of the view itself.
            return RefusalPages(self.get_response).process_exception(request, refusal)
        return None


def _count(request: HttpRequest | Request) -> None:
    route = request.resolver_match
    name = route.url_name if route else None
    if name in _UNCOUNTED or (route and name == "game-action" and route.kwargs["action"] == "move"):
        return
    user, limit = request.user, settings.REQUESTS_PER_MINUTE
    if user.is_authenticated:
        limit *= ORGANISER_FACTOR if getattr(user, "is_organiser", False) else 1
        if wait := _take(user.pk, limit, 60):
            rule = ngettext(
                "An account may make {count} request a minute.",
                "An account may make {count} requests a minute.",
                limit,
            )
            raise _throttled(rule, limit, wait)
        return
    address, limit = share_of(request), limit * ADDRESS_FACTOR
    if wait := _take(address, limit, 60):
        rule = ngettext(
            "Visitors at one address may make {count} request a minute. Sign in for your own.",
            "Visitors at one address may make {count} requests a minute. Sign in for your own.",
            limit,
        )
        raise _throttled(rule, limit, wait)
    if name == "signup" and request.method == "POST":
        limit = settings.SIGNUPS_PER_HOUR
        if wait := _take((name, address), limit, 3600):
            rule = ngettext(
                "One address may sign up {count} time an hour.",
                "One address may sign up {count} times an hour.",
                limit,
            )
            raise _throttled(rule, limit, wait)


def _take(key: Hashable, limit: int, seconds: int) -> int:
    """Count a request. Returns 0, or the seconds to wait if it is one too many."""
    return math.ceil(_buckets.take(key, limit, seconds, monotonic()))


def _throttled(rule: str, limit: int, wait: int) -> Refusal:
    advice = _("Try again in {seconds} s.").format(seconds=wait)
    detail = f"{rule.format(count=number(limit))} {advice}"
    return Refusal(429, "throttled", detail, retry_after=wait)
