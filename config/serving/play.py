"""Moves and turns for callers with a token, without Django's request cycle.

They need none of its middleware, which costs more than the move itself.
"""

import logging
import re
from typing import Any
from urllib.parse import parse_qsl

from config.api.problems import SERVER_ERROR, as_refusal
from config.serving.http import Receive, Scope, Send, header, send_json, send_problem
from games.api.play import answer_batch, answer_move
from games.live import hub
from games.live.turns import wait_for_turns
from games.services.callers import identify
from players.bodies import read_object
from players.time import now_ms

logger = logging.getLogger("inarow.web")

_MOVE = re.compile(r"/api/v1/(?:games/([0-9A-Za-z]+)/)?moves/").fullmatch
# When each move that is not yet answered arrived; the flag scan waits for them.
_arrivals: dict[object, int] = {}


def oldest_waiting_move_ms() -> int | None:
    return min(_arrivals.copy().values(), default=None)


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
            answer = await _move(authorization, move[1], body)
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


async def _move(authorization: str, game_id: str | None, body: bytes) -> Any:
    arrived_ms = now_ms()

    def play() -> Any:
        player_id, data = identify(authorization), read_object(body)
        if game_id:
            return answer_move(player_id, game_id, data, arrived_ms)
        return answer_batch(player_id, data, arrived_ms)

    _arrivals[play] = arrived_ms
    try:
        return await hub.in_thread(play)
    finally:
        del _arrivals[play]
