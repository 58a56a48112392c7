"""One feed for each browser reads its alerts, and tells its pages their version.

A page whose version differs fetches its alerts from `games.views.alerts`, which draws them in the
reader's time zone and with a CSRF token. All but `_read_alerts` runs on the event loop.
"""

import asyncio
import logging
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.http.cookie import parse_cookie

from games import alerts
from games.live import hub
from games.queries.visitors import GUEST_COOKIE
from games.sockets.admission import browser_request
from games.sockets.feeds import RECONNECT, Watcher, encode
from players import visibility
from web import validation

logger = logging.getLogger("inarow.live")

PATH = "/alerts/socket/"
# Wake-ups are only hints, and a command that writes from another process sends none.
REREAD_SECONDS = 60.0
REST_SECONDS = 0.2
# A change to an event wakes all its players at once, so those reads are queued, with the periodic
# ones behind them. After each, the queue sleeps this many times as long as a read takes. That
# bounds its share of the process, so that it never delays a "Your turn".
CROWD_REST = 5

_Cookies = tuple[tuple[str, str], ...]
_Topics = tuple[set[str], set[str]]  # a `Found`'s topics and crowd topics

_reader = ThreadPoolExecutor(1, thread_name_prefix="alerts")
_feeds: dict[_Cookies, "AlertFeed"] = {}
# These dicts serve as queues that hold each feed at most once.
_crowd: dict["AlertFeed", None] = {}
_routine: dict["AlertFeed", None] = {}
_read_seconds = 0.01  # the processor time that the last read took
_serving: asyncio.Task[None] | None = None


@contextmanager
def following(scope: dict[str, Any], headers: dict[str, str], watcher: Watcher) -> Iterator[None]:
    query = validation.read_query(scope["query_string"].decode("latin-1"), ("subject",))
    sent = parse_cookie(headers.get("cookie", ""))
    cookies = tuple((n, sent.get(n, "")) for n in (settings.SESSION_COOKIE_NAME, GUEST_COOKIE))
    feed = _feeds.get(cookies) or _feeds.setdefault(cookies, AlertFeed(cookies))
    feed.subjects[watcher] = query.get("subject", "")
    feed.due.set()
    try:
        yield
    finally:
        del feed.subjects[watcher]
        if not feed.subjects:
            del _feeds[cookies]
            _leave_queues(feed)
            feed.task.cancel()


class AlertFeed:
    def __init__(self, cookies: _Cookies) -> None:
        self.cookies = cookies
        self.subjects: dict[Watcher, str] = {}  # what each page is itself about
        self.due = asyncio.Event()
        self.task = asyncio.create_task(self._run())
        self._sent: dict[Watcher, tuple[int | None, str]] = {}

    async def _run(self) -> None:
        topics: _Topics = (set(), set())
        while True:
            with hub.listen(*topics[0]) as woken, hub.listen(*topics[1]) as crowd_woken:
                # A change between a read and the start of listening would be missed, so new
                # topics are always followed by another read.
                while (wanted := await self._update(woken, crowd_woken)) == topics:
                    await asyncio.sleep(REST_SECONDS)
                    await self._wait(woken, crowd_woken)
                topics = wanted

    async def _wait(self, woken: asyncio.Event, crowd_woken: asyncio.Event) -> None:
        patience = REREAD_SECONDS * random.uniform(0.75, 1)
        if not await _any_set(woken, self.due, crowd_woken, timeout=patience):
            _join(_routine, self)
            await _any_set(woken, self.due, crowd_woken)
        if not (woken.is_set() or self.due.is_set()):
            _join(_crowd, self)
            await _any_set(woken, self.due)

    async def _update(self, *wake_ups: asyncio.Event) -> _Topics:
        """Tell each page its version if that has changed. Returns the topics to listen to."""
        for event in (*wake_ups, self.due):
            event.clear()
        _leave_queues(self)
        try:
            player_id, found = await hub.in_thread(_read_alerts, self.cookies, on=_reader)
        except Exception as error:  # its pages are told to connect again
            logger.warning("Could not read a player's alerts: %s", error)
            for watcher in self.subjects:
                watcher.close(RECONNECT)
            return set(), set()
        before, self._sent = self._sent, {}
        for watcher, subject in self.subjects.items():
            version = alerts.version_of(player_id, found.apart_from(subject), found.unread)
            self._sent[watcher] = player_id, version
            if watcher in before and before[watcher][0] != player_id:
                # The session has ended. The browser may have a new one, which a new socket sends.
                watcher.close(RECONNECT)
            elif before.get(watcher) != self._sent[watcher]:
                watcher.queue("alerts", encode({"type": "alerts", "version": version}))
        # While the only page open is a game's own, that game's moves change nothing here.
        shown = set(self.subjects.values())
        own = {hub.game_topic(shown.pop())} if len(shown) == 1 else set()
        return found.topics - own, found.crowd_topics


async def _any_set(*events: asyncio.Event, timeout: float | None = None) -> bool:
    waits = [asyncio.create_task(event.wait()) for event in events]
    try:
        await asyncio.wait(waits, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
    return any(event.is_set() for event in events)


def _join(queue: dict[AlertFeed, None], feed: AlertFeed) -> None:
    global _serving
    queue[feed] = None
    if _serving is None or _serving.done():
        _serving = asyncio.create_task(_serve_queues())


def _leave_queues(feed: AlertFeed) -> None:
    _crowd.pop(feed, None)
    _routine.pop(feed, None)


async def _serve_queues() -> None:
    while queue := _crowd or _routine:
        feed = next(iter(queue))
        _leave_queues(feed)
        feed.due.set()
        await asyncio.sleep(CROWD_REST * _read_seconds)


def _read_alerts(cookies: _Cookies) -> tuple[int | None, alerts.Found]:
    global _read_seconds
    began = time.thread_time()
    request = browser_request(dict(cookies))
    with visibility.seen_by(lambda: request.user):
        found = alerts.collect(request)
    _read_seconds = time.thread_time() - began
    return request.user.pk, found
