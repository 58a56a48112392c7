"""Who may open a watch socket, and on which games."""

import re
from importlib import import_module
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from django.http.cookie import parse_cookie

from games.models.actor import Actor
from games.queries.access import acquainted, may_see, no_such_game
from games.queries.visitors import actor_of
from games.storage import store
from players.authentication import digest_of, unknown_token
from web import validation
from web.refusals import Refusal

MOST_GAMES = 64
ROUTE = re.compile(r"/api/v1/(?:games/(\w{1,40})/)?watch/", re.ASCII)
_ID = re.compile(r"\w{1,40}", re.ASCII)


class View(NamedTuple):
    """How a socket was admitted to a game."""

    audience: str
    known: frozenset[int]  # the game's players whom it may see by name, listed or not
    language: str = settings.LANGUAGE_CODE


class Admission(NamedTuple):
    views: dict[str, View]  # by game
    counted: bool  # whether the socket adds to the game's number of watchers
    player_id: int | None = None


def is_own_origin(headers: dict[str, str]) -> bool:
    """Keep other sites' pages from using a visitor's cookies. Only browsers send an origin."""
    origin, host = headers.get("origin"), headers.get("host")
    own = (f"http://{host}", f"https://{host}", settings.PUBLIC_URL or None)
    return origin is None or origin in own


def admit(scope: dict[str, Any], headers: dict[str, str]) -> Admission:
    """A wall's socket leaves out the games it may not see, and does not count as a watcher."""
    [one] = ROUTE.findall(scope["path"])
    known = ("language",) if one else ("games", "language")
    query = validation.read_query(scope["query_string"].decode("latin-1"), known)
    ids = [one] if one else _listed(query.get("games", ""))
    language = _offered(query.get("language", settings.LANGUAGE_CODE))
    actor, games = _identify(headers), store.load_many(ids)
    open_to = {
        audience: may_see(audience, actor.player_id) for audience in {g.audience for g in games}
    }
    views = {
        game.id: View(game.audience, acquainted(game, actor), language)
        for game in games
        if open_to[game.audience] or game.seats_of(actor)
    }
    if not views:
        raise no_such_game()
    return Admission(views, bool(one) and not games[0].seats_of(actor), actor.player_id)


def _offered(language: str) -> str:
    offered = dict(settings.LANGUAGES)
    if language.lower() not in offered:
        raise Refusal(400, "invalid", f"Give language= one of {', '.join(offered)}.")
    return language.lower()


def _listed(text: str) -> list[str]:
    ids = text.split(",")
    if len(ids) > MOST_GAMES or not all(_ID.fullmatch(game_id) for game_id in ids):
        raise Refusal(400, "invalid", f"Give games=ID,ID with 1 to {MOST_GAMES} ids.")
    return ids


def _identify(headers: dict[str, str]) -> Actor:
    if "authorization" in headers:
        digest = digest_of(headers["authorization"])
        caller = store.callers([digest]).get(digest)
        if caller is None:
            raise unknown_token()
        return Actor(caller.id)
    return actor_of(browser_request(parse_cookie(headers.get("cookie", ""))))


def browser_request(cookies: dict[str, str]) -> HttpRequest:
    """What Django's middleware would make of these cookies. Nothing in it is ever saved."""
    request = HttpRequest()
    request.COOKIES = cookies
    key = cookies.get(settings.SESSION_COOKIE_NAME, "")
    sessions = import_module(settings.SESSION_ENGINE).SessionStore
    request.session = sessions(key if _ID.fullmatch(key) else None)
    request.user = auth.get_user(request)
    return request
