"""Asking Celery for work. The database says what is to be done; a message only says "now"."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction

logger = logging.getLogger("inarow.jobs")

SWEEPS: list[tuple[float, Any]] = []
_sender: ThreadPoolExecutor | None = None


@dataclass(frozen=True)
class _Nudge:
    task: Any
    args: tuple[Any, ...]

    def __call__(self) -> None:
        if _sender:
            _sender.submit(_send, self.task, self.args)
        else:
            _send(self.task, self.args)


def nudge(task: Any, *args: Any) -> None:
    """Send a task when the current transaction commits; once, however often it is asked for."""
    wanted = _Nudge(task, args)
    if not any(hook == wanted for _, hook, *_ in connection.run_on_commit):
        transaction.on_commit(wanted)


def every(seconds: float, task: Any) -> None:
    """Run a task periodically. Call this in a module of the app's `tasks` package."""
    SWEEPS.append((seconds, task))


def send_in_background() -> None:
    """For a broker across a network, which a move must never wait for."""
    global _sender
    _sender = ThreadPoolExecutor(1, thread_name_prefix="nudge")


def _send(task: Any, args: tuple[Any, ...]) -> None:
    try:
        task.delay(*args)
    except Exception as error:
        # The write has committed and must be acknowledged; a sweep will find the work.
        logger.warning("Could not queue %s: %s", task.name, error)
