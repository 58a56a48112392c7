"""What the pages of every app that act for a signed-in player have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from players.models import Player

form_page = require_http_methods(["GET", "HEAD", "POST"])


def fresh_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A page that is only read, and never from a cache."""
    return require_safe(never_cache(view))


def personal_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Call `view(request, player, ...)` for the signed-in player; send others to sign in."""

    @form_page
    @never_cache
    @wraps(view)
    def page(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not isinstance(request.user, Player):
            return redirect_to_login(request.get_full_path())
        return view(request, request.user, **arguments)

    return page


def posted(request: HttpRequest, action: str) -> QueryDict | None:
    """The posted data, if it is meant for this one of the page's forms."""
    return request.POST if request.POST.get("action") == action else None


def next_url(request: HttpRequest) -> str:
    """The page of this site that `?next=` names; blank if it names none, or another site's."""
    url = request.GET.get("next", "")
    local = url.startswith("/") and url.isprintable() and len(url) < 2000
    return url if local and url_has_allowed_host_and_scheme(url, allowed_hosts=None) else ""
