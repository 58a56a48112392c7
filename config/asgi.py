"""The ASGI router: play and the watch socket are handled natively, the rest by Django on threads.

Import this only after `django.setup()`; `inarow serve` does.
"""

import logging
import time
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler

from config.serving import play
from config.serving.http import Receive, Scope, Send, read_body, replay, send_problem
from games.live import watch
from players.refusals import Refusal

logger = logging.getLogger("inarow.requests")

PAGE_THREADS = 4
_django: Any = WSGIMiddleware(WSGIHandler(), workers=PAGE_THREADS)  # type: ignore[arg-type]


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
        await send_problem(send, refusal)
        return
    if body is not None and not await play.handle(scope, body, receive, send):
        await _django(*replay(scope, body), send)


async def _logged(scope: Scope, receive: Receive, send: Send) -> None:
    began, fields = time.monotonic(), {"method": scope["method"], "path": scope["path"]}

    async def noting(message: dict[str, Any]) -> None:
        fields.setdefault("status", message.get("status"))
        await send(message)

    await _http(scope, receive, noting)
    logger.info(
        "request", extra={"fields": fields | {"ms": round((time.monotonic() - began) * 1e3)}}
    )
