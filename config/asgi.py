"""The ASGI router: play and the watch socket are handled natively, the rest by Django on threads.

Import this only after `django.setup()`; `inarow serve` does.
"""

import logging
import re
import time
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler

from config.db.sqlite.lock import ahead_of_others
from config.serving import moves, play
from config.serving.http import Receive, Scope, Send, read_body, replay, send_problem
from games.live import watch
from players.refusals import Refusal

logger = logging.getLogger("inarow.requests")

_wsgi: Any = WSGIHandler()
_pages: Any = WSGIMiddleware(_wsgi, workers=4)
# What a person does in a game has a thread of its own, and never queues behind spectators.
_IN_A_GAME = re.compile(r"/games/\w+/do/").match
_players: Any = WSGIMiddleware(ahead_of_others()(_wsgi), workers=1)


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await watch.serve(scope, receive, send)
    elif logger.isEnabledFor(logging.INFO):
        await _logged(scope, receive, send)
    else:
        await _http(scope, receive, send)


async def _http(scope: Scope, receive: Receive, send: Send) -> None:
    try:
        # Read here, so that a slow or oversized upload never holds one of the few threads.
        body = await read_body(scope, receive)
    except Refusal as refusal:
        if scope["path"].startswith("/api/"):
            await send_problem(send, refusal)
        else:  # RefusalPages draws it, before any view
            await _pages(*replay(scope | {"refusal": refusal, "query_string": b""}, b""), send)
        return
    if body is None or await play.handle(scope, body, receive, send):
        return
    if _IN_A_GAME(scope["path"]):
        with moves.waiting() as arrived_ms:
            await _players(*replay(scope | {"arrived_ms": arrived_ms}, body), send)
    else:
        await _pages(*replay(scope, body), send)


async def _logged(scope: Scope, receive: Receive, send: Send) -> None:
    began, fields = time.monotonic(), {"method": scope["method"], "path": scope["path"]}

    async def noting(message: dict[str, Any]) -> None:
        fields.setdefault("status", message.get("status"))
        await send(message)

    await _http(scope, receive, noting)
    logger.info(
        "request", extra={"fields": fields | {"ms": round((time.monotonic() - began) * 1e3)}}
    )
