"""Asking Celery for work. The database says what is to be done; a message only says "now"."""

import logging
from typing import Any

from django.db import transaction

logger = logging.getLogger("inarow.jobs")

SWEEPS: list[tuple[float, Any]] = []


def nudge(task: Any, *args: Any) -> None:
    """Send a task once the current transaction commits."""
    transaction.on_commit(lambda: _send(task, args))


def every(seconds: float, task: Any) -> None:
    """Run a task periodically. Call this in a module of the app's `tasks` package."""
    SWEEPS.append((seconds, task))


def _send(task: Any, args: tuple[Any, ...]) -> None:
    try:
        task.delay(*args)
    except Exception as error:
        # The write has committed and must be acknowledged; a sweep will find the work.
        logger.warning("Could not queue %s: %s", task.name, error)
