"""The only pages that another site may frame."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from players import visibility

# With no script and no form, the page has nothing that a frame could trick a visitor into using.
_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'"
)


def embeddable(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Whoever is signed in, the view sees a visitor, so the organiser sees what everyone will."""

    @require_safe
    @xframe_options_exempt
    @wraps(view)
    def page(request: HttpRequest, **arguments: Any) -> HttpResponse:
        signed_in, request.user = request.user, AnonymousUser()
        try:
            with visibility.seen_by(AnonymousUser):
                response = view(request, **arguments)
        finally:
            request.user = signed_in
        response["Content-Security-Policy"] = _POLICY
        patch_cache_control(response, no_cache=True)
        return response

    return page
