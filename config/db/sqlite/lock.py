"""One lock around every write to a SQLite file, across threads and processes.

Writers that queue here wake at once, where SQLite's own busy handler sleeps and retries. It also
keeps clear of a race, in SQLite before 3.51.3, between connections that write and checkpoint a
WAL file at the same time.
"""

import fcntl
import os
import threading
from _thread import LockType
from collections import deque
from functools import cache
from sqlite3 import OperationalError

PATIENCE_SECONDS = 30


class WriteLock:
    """Threads get it in the order they asked, so a busy writer cannot starve the heartbeat."""

    def __init__(self, path: str) -> None:
        self._guard = threading.Lock()
        self._queue: deque[LockType] = deque()  # the holder first
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)

    def acquire(self) -> None:
        turn = threading.Lock()
        with self._guard:
            if self._queue:
                turn.acquire()
            self._queue.append(turn)
        try:
            if not turn.acquire(timeout=PATIENCE_SECONDS):
                raise OperationalError("database is locked by another writer")
            fcntl.flock(self._file, fcntl.LOCK_EX)
        except BaseException:
            self._leave(turn)
            raise

    def release(self) -> None:
        fcntl.flock(self._file, fcntl.LOCK_UN)
        self._leave(self._queue[0])

    def _leave(self, turn: LockType) -> None:
        with self._guard:
            held = self._queue[0] is turn
            self._queue.remove(turn)
            if held and self._queue:
                self._queue[0].release()


_making = threading.Lock()
_lock_at = cache(WriteLock)


def lock_for(database: str) -> WriteLock:
    with _making:
        return _lock_at(f"{database}.lock")
