"""The WebSockets for games and alerts. An idle one holds no thread and no database connection."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.db import Error

from games.live import hub
from games.sockets import admission, alert_feeds, watcher_counts
from games.sockets.feeds import RECONNECT, Feed, Watcher
from web.refusals import Refusal

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

# The right to see a private game or an unlisted name can be lost, so it is checked this often.
RECHECK_SECONDS = 30.0
# Once four fifths of the sockets are open, a caller who has this many gets no more.
_FEW = 20
_TRY_LATER = 1013
_GONE = (1000, "")

# New sockets are checked on a thread of their own, so that they do not delay those already open.
_admitter = ThreadPoolExecutor(1, thread_name_prefix="watch-admission")
_open: Counter[str] = Counter()  # by share


async def serve(share: str, scope: dict[str, Any], receive: Receive, send: Send) -> None:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    await receive()
    known = scope["path"] == alert_feeds.PATH or admission.ROUTE.fullmatch(scope["path"])
    if not (known and admission.is_own_origin(headers)):
        await send({"type": "websocket.close"})  # before accepting, this is a 403
        return
    full = _no_room(share)
    _open[share] += 1
    try:
        # Accepted even to be refused: a browser shows a script the reason only in a close frame.
        with suppress(OSError):  # how ASGI says that the client has gone
            await send({"type": "websocket.accept"})
            close_frame = full or await _serve_accepted(scope, headers, receive, send)
            if close_frame is not _GONE:
                code, reason = close_frame
                await send({"type": "websocket.close", "code": code, "reason": reason[:120]})
    finally:
        _open[share] -= 1
        if not _open[share]:
            del _open[share]


def _no_room(share: str) -> tuple[int, str] | None:
    in_all, most = _open.total(), settings.MAX_SOCKETS
    if _open[share] >= _FEW and in_all >= most * 4 // 5:
        return _TRY_LATER, f"This server is nearly full, and you have {_open[share]} sockets open."
    if in_all >= most:
        return _TRY_LATER, f"This server has {most} sockets open, its limit."
    return None


async def _serve_accepted(
    scope: dict[str, Any], headers: dict[str, str], receive: Receive, send: Send
) -> tuple[int, str]:
    """Returns the code and reason to close with."""
    admit = partial(hub.in_thread, admission.admit, scope, headers, on=_admitter)
    with ExitStack() as leaving:
        try:
            if scope["path"] == alert_feeds.PATH:
                watcher = Watcher(counted=False)
                leaving.enter_context(alert_feeds.following(scope, headers, watcher))
            else:
                admitted = await admit()
                watcher = Watcher(admitted.counted)
                for game in admitted.views.items():
                    leaving.callback(Feed.join(*game, watcher).leave, watcher)
                if any(view.audience or view.known for view in admitted.views.values()):
                    leaving.callback(asyncio.create_task(_recheck(admit, admitted, watcher)).cancel)
        except Refusal as refusal:
            return 4000 + refusal.status, refusal.detail
        except Error:
            return _TRY_LATER, "The database cannot be reached."
        watcher_counts.add(watcher)
        leaving.callback(watcher_counts.watchers.discard, watcher)
        leaving.callback(asyncio.create_task(_await_leaving(receive, watcher)).cancel)
        return await _deliver(watcher, send)


async def _deliver(watcher: Watcher, send: Send) -> tuple[int, str]:
    while watcher.close_frame is None:
        if watcher.outbox:
            text = watcher.outbox.pop(next(iter(watcher.outbox)))
            await send({"type": "websocket.send", "text": text})
        else:
            watcher.woken.clear()
            await watcher.woken.wait()
    return watcher.close_frame


async def _await_leaving(receive: Receive, watcher: Watcher) -> None:
    while (await receive())["type"] != "websocket.disconnect":
        pass  # Moves go over HTTP, so whatever the client sends is ignored.
    watcher.close(_GONE)


async def _recheck(
    admit: Callable[[], Awaitable[admission.Admission]],
    admitted: admission.Admission,
    watcher: Watcher,
) -> None:
    topics = [hub.rights_topic(admitted.player_id)] if admitted.player_id else []
    with suppress(Refusal, Error), hub.listen(*topics) as woken:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), RECHECK_SECONDS)
            woken.clear()
            if await admit() != admitted:
                break
    watcher.close(RECONNECT)
