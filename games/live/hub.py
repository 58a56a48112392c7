"""Wake-ups for waiting bots and watching pages. They carry no data: whoever wakes reads again."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection, transaction

T = TypeVar("T")

# Touched only on the event loop.
_listeners: dict[str, set[asyncio.Event]] = {}
_loop: asyncio.AbstractEventLoop | None = None
# On a scaled-out site, hands topics to the other processes.
relay: Callable[[list[str]], None] | None = None
closing = False

# Moves and turns have threads of their own, so that no page, however slow, holds one up.
# There is one thread for each FairQueue: those of moves, of polls and of tokens to look up.
_threads = ThreadPoolExecutor(3, thread_name_prefix="play")


def game_topic(game_id: str) -> str:
    return f"game:{game_id}"


def player_topic(player_id: int) -> str:
    return f"player:{player_id}"


def rights_topic(player_id: int) -> str:
    """Published when a player may have lost the right to see something."""
    return f"rights:{player_id}"


def publish_on_commit(topics: list[str]) -> None:
    transaction.on_commit(lambda: publish(topics))


def publish(topics: list[str]) -> None:
    wake(topics)
    if relay:
        relay(topics)


def wake(topics: Iterable[str] | None = None) -> None:
    """Wake this process's listeners of these topics, or of all. Any thread may call this."""
    # A listener registers before it reads, so one that is not here yet will see the change.
    wanted = list(_listeners) if topics is None else [t for t in topics if t in _listeners]
    if wanted and _loop and not _loop.is_closed():
        _loop.call_soon_threadsafe(_set, wanted)


def close() -> None:
    """The server is stopping: waiting handlers should answer now."""
    global closing
    closing = True
    wake()


@contextmanager
def listen(*topics: str) -> Iterator[asyncio.Event]:
    """An event that each wake-up sets. Clear it, then read, then wait."""
    global _loop
    _loop, woken = asyncio.get_running_loop(), asyncio.Event()
    for topic in topics:
        _listeners.setdefault(topic, set()).add(woken)
    try:
        yield woken
    finally:
        for topic in set(topics):
            _listeners[topic].discard(woken)
            if not _listeners[topic]:
                del _listeners[topic]


async def in_thread(function: Callable[..., T], *args: Any, on: Executor = _threads) -> T:
    """Run a short piece of database work for a native handler."""
    return await asyncio.get_running_loop().run_in_executor(on, _run, function, args)


def _run(function: Callable[..., T], args: tuple[Any, ...]) -> T:
    try:
        return function(*args)
    finally:
        connection.close_if_unusable_or_obsolete()


def _set(topics: list[str]) -> None:
    for topic in topics:
        for woken in _listeners.get(topic, ()):
            woken.set()
