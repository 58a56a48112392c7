"""Who may open a watch socket, and on which games."""

import re
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from django.http.cookie import parse_cookie

from games import store
from games.queries import may_see
from games.state import Actor
from games.visitors import actor_of
from players.authentication import digest_of, unknown_token
from players.refusals import Refusal

MOST_GAMES = 64
_ONE_GAME = re.compile(r"/api/v1/games/(\w{1,40})/watch/", re.ASCII)
_MANY_GAMES = "/api/v1/watch/"
_ID = re.compile(r"\w{1,40}", re.ASCII)


class Ticket(NamedTuple):
    audiences: dict[str, str]  # by game
    counted: bool


def is_watch_route(path: str) -> bool:
    return path == _MANY_GAMES or bool(_ONE_GAME.fullmatch(path))


def is_own_origin(headers: dict[str, str]) -> bool:
    """A browser sends its cookies with any site's socket, and says which site. A bot says none."""
    origin, host = headers.get("origin"), headers.get("host")
    own = (f"http://{host}", f"https://{host}", settings.PUBLIC_URL or None)
    return origin is None or origin in own


def admit(scope: dict[str, Any], headers: dict[str, str]) -> Ticket:
    """A wall's socket leaves out the games it may not see, and does not count as a watcher."""
    one = _ONE_GAME.fullmatch(scope["path"])
    ids = [one[1]] if one else _listed(scope["query_string"])
    actor, games = _identify(headers), store.load_many(ids)
    open_to = {
        audience: may_see(audience, actor.player_id) for audience in {g.audience for g in games}
    }
    audiences = {g.id: g.audience for g in games if open_to[g.audience] or g.seats_of(actor)}
    if not audiences:
        raise Refusal(404, "not_found", "There is no such game. Check its id.")
    return Ticket(audiences, counted=bool(one) and not games[0].seats_of(actor))


def _listed(query: bytes) -> list[str]:
    ids = parse_qs(query.decode("latin-1")).get("games", [""])[0].split(",")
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
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
    if not _ID.fullmatch(key):
        return Actor()
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    request.user = auth.get_user(request)
    return actor_of(request)
