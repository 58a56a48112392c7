"""Group commit: the moves that arrive while one transaction is being written share the next.

A lone move waits for nothing, and none is acknowledged before its transaction is on disk.
"""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import InterfaceError, OperationalError

from games.api.play import Order
from games.live import hub
from games.services.callers import identify
from games.services.moves import play_moves
from players.bodies import read_object
from players.refusals import Refusal
from players.time import now_ms

# About 64 moves: past that a group saves little, and its first request waits for its last.
_GROUP_BYTES = 2048


class _Request(NamedTuple):
    authorization: str
    game_id: str | None
    body: bytes
    arrived_ms: int
    answer: asyncio.Future[Any]


# The group being written, then those that wait, in order of arrival.
_unanswered: deque[_Request] = deque()
_writer: asyncio.Task[None] | None = None
_arrivals: dict[object, int] = {}


@contextmanager
def waiting() -> Iterator[int]:
    """Gives the time of arrival, and keeps the flag scan behind it until the move is answered."""
    ticket = object()
    _arrivals[ticket] = now_ms()
    try:
        yield _arrivals[ticket]
    finally:
        del _arrivals[ticket]


def oldest_waiting_move_ms() -> int | None:
    return min(_arrivals.copy().values(), default=None)


async def play(authorization: str, game_id: str | None, body: bytes) -> Any:
    global _writer
    answer = asyncio.get_running_loop().create_future()
    with waiting() as arrived_ms:
        _unanswered.append(_Request(authorization, game_id, body, arrived_ms, answer))
        if _writer is None or _writer.done():
            _writer = asyncio.create_task(_write())
        result = await answer
    if isinstance(result, Exception):
        raise result
    return result


async def _write() -> None:
    while _unanswered:
        group: list[_Request] = []
        size = 0
        for request in _unanswered:
            size += len(request.body)
            if group and size > _GROUP_BYTES:
                break
            group.append(request)
        for result in await hub.in_thread(_answer_safely, group):
            answer = _unanswered.popleft().answer
            if not answer.done():
                answer.set_result(result)


def _answer_safely(group: list[_Request]) -> list[Any]:
    try:
        return _answer(group)
    except Exception as error:
        if len(group) == 1 or isinstance(error, OperationalError | InterfaceError):
            return [error] * len(group)
    # A fault in one game must not fail the others. Playing a move again is harmless.
    return [_answer_safely([request])[0] for request in group]


def _answer(group: list[_Request]) -> list[Any]:
    orders: list[Order | Refusal] = []
    for authorization, game_id, body, arrived_ms, _ in group:
        try:
            orders.append(Order(identify(authorization), game_id, read_object(body), arrived_ms))
        except Refusal as refusal:
            orders.append(refusal)
    attempts = [move for order in orders if isinstance(order, Order) for move in order.attempts]
    played = iter(play_moves(attempts))
    return [order.answer(played) if isinstance(order, Order) else order for order in orders]
