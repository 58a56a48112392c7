"""One lock around every write to a SQLite file, across threads and processes.

Writers that queue here wake at once, where SQLite's own busy handler sleeps and retries. It also
keeps clear of a race, in SQLite before 3.51.3, between connections that write and checkpoint a
WAL file at the same time.
"""

import fcntl
import os
import threading
from functools import cache
from sqlite3 import OperationalError

PATIENCE_SECONDS = 30


class WriteLock:
    def __init__(self, path: str) -> None:
        self._threads = threading.Lock()
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)

    def acquire(self) -> None:
        if not self._threads.acquire(timeout=PATIENCE_SECONDS):
            raise OperationalError("database is locked by another writer")
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX)
        except BaseException:
            self._threads.release()
            raise

    def release(self) -> None:
        fcntl.flock(self._file, fcntl.LOCK_UN)
        self._threads.release()


_making = threading.Lock()
_lock_at = cache(WriteLock)


def lock_for(database: str) -> WriteLock:
    with _making:
        return _lock_at(f"{database}.lock")
