"""Requests that arrive while one group is being answered share the next trip to the database.

A lone request waits for nothing. The busier the site, the less each request costs.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError

from games.live import hub

Q = TypeVar("Q")
A = TypeVar("A")


class Groups(Generic[Q, A]):
    """`answer` runs on a thread, gives each question its result or error, and is safe to repeat."""

    def __init__(
        self,
        answer: Callable[[list[Q]], Sequence[A | Exception]],
        limit: int,
        size: Callable[[Q], int] = lambda question: 1,
    ) -> None:
        self._answer, self._limit, self._size = answer, limit, size
        self._waiting: deque[tuple[Q, asyncio.Future[A | Exception]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def ask(self, question: Q) -> A:
        """The answer is worked out wholly after this call."""
        future: asyncio.Future[A | Exception] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, future))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        result = await future
        if isinstance(result, Exception):
            raise result
        return result

    async def _work(self) -> None:
        while self._waiting:
            for result in await hub.in_thread(self._answer_safely, self._next_group()):
                _, future = self._waiting.popleft()
                if not future.done():
                    future.set_result(result)

    def _next_group(self) -> list[Q]:
        group: list[Q] = []
        size = 0
        for question, _ in self._waiting:
            size += self._size(question)
            if group and size > self._limit:
                break
            group.append(question)
        return group

    def _answer_safely(self, group: list[Q]) -> Sequence[A | Exception]:
        try:
            return self._answer(group)
        except Exception as error:
            if len(group) == 1 or isinstance(error, OperationalError | InterfaceError):
                return [error] * len(group)
        # A fault in one request must not fail the others.
        return [self._answer_safely([question])[0] for question in group]
