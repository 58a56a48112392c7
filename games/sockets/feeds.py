"""One feed per watched game reads it once and hands the same few texts to all its watchers.

Everything here runs on the event loop, except `_read_game`.
"""

import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any, NamedTuple

from django.utils import translation

from games.live import hub
from games.queries.access import disguised, unlisted_in
from games.queries.updates import game_update
from games.sockets.admission import View
from games.storage import store

logger = logging.getLogger("inarow.live")

# After an update a feed rests, so that the moves of a fast game go out together. The rest grows
# with the crowd, which keeps the share of the event loop that one game can take about level.
REST_SECONDS = 0.1
REST_SECONDS_A_WATCHER = 0.0002
RECONNECT = (1012, "Connect again.")

# These reads have a thread of their own, so that watchers never delay a move.
_reader = ThreadPoolExecutor(1, thread_name_prefix="watch")
feeds: dict[str, "Feed"] = {}
_numbers = count()


def encode(message: dict[str, Any]) -> str:
    return json.dumps(message, separators=(",", ":"))


class Watcher:
    """One socket's unsent messages. A newer replaces an older, so a slow reader costs little."""

    def __init__(self, counted: bool) -> None:
        self.counted = counted
        self.number = next(_numbers)
        self.outbox: dict[str, str] = {}
        self.close_frame: tuple[int, str] | None = None
        self.woken = asyncio.Event()

    def queue(self, subject: str, text: str) -> None:
        self.outbox[subject] = text
        self.woken.set()

    def close(self, close_frame: tuple[int, str]) -> None:
        self.close_frame = close_frame
        self.woken.set()


class _Reading(NamedTuple):
    version: object
    audience: str
    texts: dict[View, str]


class Feed:
    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self.watchers: dict[Watcher, View] = {}
        self.announced_count: int | None = None
        self._newcomers: set[Watcher] = set()
        self._woken: asyncio.Event | None = None
        self._task = asyncio.create_task(self._run())

    @classmethod
    def join(cls, game_id: str, view: View, watcher: Watcher) -> "Feed":
        feed = feeds.get(game_id) or feeds.setdefault(game_id, cls(game_id))
        feed.watchers[watcher] = view
        feed._newcomers.add(watcher)
        feed.announced_count = None
        feed.wake()
        return feed

    def leave(self, watcher: Watcher) -> None:
        del self.watchers[watcher]
        self._newcomers.discard(watcher)
        if not self.watchers:
            del feeds[self.game_id]
            self._task.cancel()

    def wake(self) -> None:
        if self._woken:
            self._woken.set()

    async def _run(self) -> None:
        sent = None
        with hub.listen(hub.game_topic(self.game_id)) as self._woken:
            while True:
                self._woken.clear()
                newcomers, self._newcomers = self._newcomers, set()
                views = dict(self.watchers)
                reading = await self._read(set(views.values()))
                changed = bool(reading and sent and reading.version != sent)
                # Whoever joined during the read is a newcomer of the next.
                for watcher in views if changed or not reading else newcomers:
                    view = views[watcher]
                    if reading and view.audience == reading.audience:
                        watcher.queue(self.game_id, reading.texts[view])
                    else:
                        watcher.close(RECONNECT)
                sent = reading and reading.version
                if changed:
                    await asyncio.sleep(REST_SECONDS + REST_SECONDS_A_WATCHER * len(self.watchers))
                await self._woken.wait()

    async def _read(self, views: set[View]) -> _Reading | None:
        try:
            return await hub.in_thread(_read_game, self.game_id, views, on=_reader)
        except Exception as error:  # its watchers are told to connect again
            logger.warning("Could not read game %s for its watchers: %s", self.game_id, error)
            return None


def _read_game(game_id: str, views: set[View]) -> _Reading | None:
    game = store.load(game_id)
    if game is None:
        return None
    unlisted = frozenset(unlisted_in([game]))
    # Views that disguise the same players, in the same language, share a text.
    forms = {view: (unlisted - view.known, view.language) for view in views}
    updates = {}
    for hidden, language in set(forms.values()):
        with translation.override(language):
            updates[hidden, language] = game_update(disguised(game, hidden))
    rematch = next(iter(updates.values()))["rematch"]
    aliases = [seat.alias for seat in game.seats]
    version = (game.revision, game.deadline_ms, game.audience, unlisted, aliases, rematch)
    texts = {form: encode(update) for form, update in updates.items()}
    return _Reading(version, game.audience, {view: texts[forms[view]] for view in views})
