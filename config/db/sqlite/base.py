"""Django's SQLite backend, holding the write lock for each transaction and each lone write."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.db.backends.sqlite3 import base

from config.db.sqlite.lock import WriteLock, lock_for

_READS = re.compile(r"[\s(]*(SELECT|EXPLAIN|PRAGMA (foreign|table|index))", re.IGNORECASE).match
_LONGEST_CACHED = 4000


class DatabaseWrapper(base.DatabaseWrapper):
    _lock: WriteLock
    _holding = False
    transaction_mode: str | None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._lock_lone_write)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self._lock = lock_for(self.settings_dict["NAME"])
        connection = super().get_new_connection(conn_params)
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            self._acquire()
            try:
                connection.execute("PRAGMA journal_mode=WAL")
            finally:
                self._release()
        return connection

    def _lock_lone_write(
        self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any
    ) -> Any:
        if self._holding or _READS(sql) or self.connection.in_transaction:
            return execute(sql, params, many, context)
        self._acquire()
        try:
            result = execute(sql, params, many, context)
            if " RETURNING " in sql:
                # Such a statement commits only once its rows have been read.
                context["cursor"].cursor.read_ahead()
            return result
        finally:
            self._release()

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=_Cursor)

    def _start_transaction_under_autocommit(self) -> None:
        if self.transaction_mode == "DEFERRED":  # a snapshot: it reads and holds nobody up
            self.connection.execute("BEGIN DEFERRED")
            return
        with self.wrap_database_errors:
            self._acquire()
            try:
                self.connection.execute("BEGIN IMMEDIATE")
            except BaseException:
                self._release()
                raise

    def _commit(self) -> None:
        # If this fails the lock is kept: Django then rolls back or closes.
        super()._commit()  # type: ignore[misc]
        self._release()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._release()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._release()

    def _acquire(self) -> None:
        self._lock.acquire()
        self._holding = True

    def _release(self) -> None:
        if self._holding:
            self._holding = False
            self._lock.release()


@lru_cache(maxsize=512)
def _with_question_marks(query: str) -> str:
    return base.FORMAT_QMARK_REGEX.sub("?", query).replace("%%", "%")


class _Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        # Django rewrites the placeholders anew at each run, which is a tenth of a move's cost.
        if param_names is None and len(query) <= _LONGEST_CACHED:
            return _with_question_marks(query)
        if param_names is None and "%%" not in query:  # A bulk insert has thousands of them.
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)

    def read_ahead(self) -> None:
        rows = iter(self.fetchall())
        self.fetchone = lambda: next(rows, None)  # type: ignore[method-assign]
        self.fetchall = lambda: list(rows)  # type: ignore[method-assign]
