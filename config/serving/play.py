"""Moves and turns for callers with a token, without Django's request cycle.

They need none of its middleware, which costs more than the move itself.
"""

import logging
import re
from urllib.parse import parse_qsl

from config.api.problems import SERVER_ERROR, as_refusal
from config.serving import moves
from config.serving.http import Receive, Scope, Send, header, send_json, send_problem
from games.live.turns import wait_for_turns

logger = logging.getLogger("inarow.web")

_MOVE = re.compile(r"/api/v1/(?:games/([0-9A-Za-z]+)/)?moves/").fullmatch


async def handle(scope: Scope, body: bytes, receive: Receive, send: Send) -> bool:
    """Answer the request if it is one of ours."""
    method, path = scope["method"], scope["path"]
    move = _MOVE(path) if method == "POST" else None
    if not (move or (method == "GET" and path == "/api/v1/turns/")):
        return False
    authorization = header(scope, b"authorization")
    if authorization[:7].lower() != "bearer ":
        return False
    try:
        if move:
            answer = await moves.play(authorization, move[1], body)
        else:
            query = dict(parse_qsl(scope["query_string"].decode(), keep_blank_values=True))
            answer = await wait_for_turns(authorization, query, receive)
    except Exception as error:
        refusal = as_refusal(error)
        if refusal is None:
            logger.exception("%s %s failed", method, path)
        await send_problem(send, refusal or SERVER_ERROR)
    else:
        await send_json(send, answer)
    return True
