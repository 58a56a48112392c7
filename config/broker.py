"""Kombu's in-memory transport, with consumers that sleep until a message comes, not poll."""

import threading
from collections import defaultdict
from queue import Empty
from typing import Any

from kombu.transport import memory

_arrivals: defaultdict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(0))
_making = threading.Lock()


def _arrivals_on(queue: str) -> threading.Semaphore:
    with _making:
        return _arrivals[queue]


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)
        _arrivals_on(queue).release()


class Transport(memory.Transport):
    Channel = Channel
    _callbacks: Any
    cycle: Any

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        [queue] = self._callbacks  # each of our workers serves one queue
        while _arrivals_on(queue).acquire(timeout=timeout):
            try:
                self.cycle.get(self._deliver, timeout=timeout)
                return
            except Empty:
                continue  # purged since it was put
        raise TimeoutError
