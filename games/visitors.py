"""Who is behind a page request. A guest is known by a key in the session."""

import secrets

from django.http import HttpRequest

from games.state import Actor

_KEY = "guest_key"


def actor_of(request: HttpRequest) -> Actor:
    return Actor(request.user.pk, request.session.get(_KEY, ""))


def seatable_actor(request: HttpRequest) -> Actor:
    """Gives the browser a key if it has none. Just looking at pages stores no session."""
    request.session.setdefault(_KEY, secrets.token_hex(16))
    return actor_of(request)
