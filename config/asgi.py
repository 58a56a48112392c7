"""The ASGI router: play and the watch socket are handled natively, the rest by Django on threads.

Import this only after `django.setup()`; `inarow serve` does.
"""

import asyncio
import logging
import re
import time
from contextlib import closing
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.utils.translation import gettext_lazy

from config.db.sqlite.lock import ahead_of_others
from config.serving import play
from config.serving.callers import identify, visitor
from config.serving.http import Receive, Scope, Send, send_problem
from config.serving.lanes import Lane
from config.serving.threads import Threads
from config.serving.uploads import SMALL_BYTES, Body
from games.services.uptime import arrivals
from games.sockets import watch
from web.refusals import Refusal

logger = logging.getLogger("inarow.requests")

_django = WSGIHandler()
_pages = Threads("page", _django, 4, per_share=3, per_part=2)

# What a person does in a game has a thread of its own, and never queues behind spectators.
_IN_A_GAME = re.compile(r"/games/\w+/do/|/api/v1/games/\w+/(moves|choices|draw|undo|resign)/").match
_BATCH = "/api/v1/moves/"
_players = Threads("in-game", ahead_of_others()(_django), 1)

# Files and hints take seconds, so they keep off the threads of the pages.
_EXPORT = re.compile(r"/(api/v1|account)/.*/export[./]").match
_exports = Threads("export", _django, 3, per_share=2)
# An export that is half read holds some memory, so a caller's further ones wait for these.
_open_exports = Lane(10_000, per_share=32, per_part=32)
_HINT = re.compile(r"(/api/v1)?/games/\w+/hint/").fullmatch
_hints = Threads("hint", _django, 1)

# These wait for the sign-on provider, which must not hold up other pages when it is slow.
_SIGN_ON = "/sso/"
_sign_ons = Threads("sign-on", _django, 4, per_share=3, per_part=3)

# `/healthz` needs no database, so it must not wait behind a monitor that does.
_monitors = {path: Threads(path[1:], _django, 1) for path in settings.MONITOR_PATHS}


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await watch.serve((await identify(scope)).share, scope, receive, send)
    elif logger.isEnabledFor(logging.INFO):
        await _logged(scope, receive, send)
    else:
        await _http(scope, receive, send)


async def _http(scope: Scope, receive: Receive, send: Send) -> None:
    with closing(Body()) as body:
        try:
            if not scope["query_string"].isascii():
                detail = gettext_lazy("Percent-encode the characters outside ASCII in the address.")
                raise Refusal(400, "invalid", detail)
            most = SMALL_BYTES if _IN_A_GAME(scope["path"]) else None
            whole = await body.take_in(scope, receive, most)
        except Refusal as refusal:
            await _refuse(refusal, scope, send)
        else:
            if whole and not await play.handle(scope, body, receive, send):
                await _to_django(scope, body, receive, send)


async def _to_django(scope: Scope, body: Body, receive: Receive, send: Send) -> None:
    path = scope["path"]
    if path in _monitors:
        await _monitors[path].serve(visitor(scope), scope, body, receive, send)
    elif scope["method"] in ("POST", "DELETE") and (_IN_A_GAME(path) or path == _BATCH):
        with arrivals.waiting(path, body.rewound().read(SMALL_BYTES)) as arrival:
            scope, send = scope | {"arrived_ms": arrival.arrived_ms}, arrival.watching(send)
            await _players.serve(await identify(scope), scope, body, receive, send)
    elif _HINT(path):
        await _hints.serve(await identify(scope), scope, body, receive, send, only_reads=True)
    elif path.startswith(_SIGN_ON):
        await _sign_ons.serve(await identify(scope), scope, body, receive, send)
    elif _EXPORT(path):
        caller = await identify(scope)
        async with _open_exports.place(caller):
            await _exports.serve(caller, scope, body, receive, send)
    else:
        await _pages.serve(await identify(scope), scope, body, receive, send)


async def _refuse(refusal: Refusal, scope: Scope, send: Send) -> None:
    async def answer(message: dict[str, Any]) -> None:
        # A sender who has stalled would otherwise keep the connection.
        if message.get("status") == HTTPStatus.REQUEST_TIMEOUT:
            message["headers"].append((b"connection", b"close"))
        await send(message)

    if scope["path"].startswith("/api/"):
        await send_problem(answer, refusal)
    else:
        # RefusalPages draws it, before any view. What is left of the body is never read.
        scope = scope | {"refusal": refusal, "query_string": b""}
        await _pages.serve(await identify(scope), scope, Body(), asyncio.Future, answer)


async def _logged(scope: Scope, receive: Receive, send: Send) -> None:
    began, fields = time.monotonic(), {"method": scope["method"], "path": scope["path"]}

    async def noting(message: dict[str, Any]) -> None:
        fields.setdefault("status", message.get("status"))
        await send(message)

    await _http(scope, receive, noting)
    logger.info(
        "request", extra={"fields": fields | {"ms": round((time.monotonic() - began) * 1e3)}}
    )
