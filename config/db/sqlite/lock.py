"""One lock around every write to a SQLite file, across threads and processes.

Writers that queue here wake at once, where SQLite's own busy handler sleeps and retries. It also
keeps clear of a race, in SQLite before 3.51.3, between connections that write and checkpoint a
WAL file at the same time.
"""

import fcntl
import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from sqlite3 import OperationalError

PATIENCE_SECONDS = 30


_in_a_hurry = ContextVar("in_a_hurry", default=False)


@contextmanager
def ahead_of_others() -> Iterator[None]:
    """For moves: this thread's writes wait for one ordinary writer at most."""
    token = _in_a_hurry.set(True)
    try:
        yield
    finally:
        _in_a_hurry.reset(token)


class _Turn:
    def __init__(self) -> None:
        self.urgent = _in_a_hurry.get()
        self.called = threading.Lock()


class WriteLock:
    """Threads get it in the order they asked, so a busy writer cannot starve the heartbeat.

    An urgent one passes all the ordinary ones but the first, which therefore always has its turn.
    """

    def __init__(self, path: str) -> None:
        self._guard = threading.Lock()
        self._queue: deque[_Turn] = deque()  # the holder first
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)

    def acquire(self) -> None:
        turn = _Turn()
        with self._guard:
            if self._queue:
                turn.called.acquire()
            ordinary = [at for at, other in enumerate(self._queue) if not other.urgent]
            passed = ordinary[1:] if turn.urgent else []
            self._queue.insert(passed[0] if passed else len(self._queue), turn)
        try:
            if not turn.called.acquire(timeout=PATIENCE_SECONDS):
                raise OperationalError("database is locked by another writer")
            fcntl.flock(self._file, fcntl.LOCK_EX)
        except BaseException:
            self._leave(turn)
            raise

    def release(self) -> None:
        fcntl.flock(self._file, fcntl.LOCK_UN)
        self._leave(self._queue[0])

    def _leave(self, turn: _Turn) -> None:
        with self._guard:
            held = self._queue[0] is turn
            self._queue.remove(turn)
            if held and self._queue:
                self._queue[0].called.release()


_making = threading.Lock()
_lock_at = cache(WriteLock)


def lock_for(database: str) -> WriteLock:
    with _making:
        return _lock_at(f"{database}.lock")
