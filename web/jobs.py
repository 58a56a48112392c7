"""Asking Celery for work. The database says what is to be done; a message only says "now"."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from celery import current_app, shared_task
from django.db import connection, transaction

logger = logging.getLogger("inarow.jobs")

SWEEPS: list[tuple[float, Any]] = []
_sender: ThreadPoolExecutor | None = None
# In a process that has workers, runs a task that the broker did not take.
run_here: Callable[[Any, tuple[Any, ...]], None] | None = None

_broker_down = threading.Lock()  # held by the thread that waits for the broker to come back
_QUIET_SECONDS = 60
_quiet_until = 0.0


@dataclass(frozen=True)
class _Message:
    task: Any
    args: tuple[Any, ...]

    def __call__(self) -> None:
        if _sender:
            _sender.submit(send, self.task, self.args)
        else:
            send(self.task, self.args)


def enqueue(name: str, *args: Any) -> None:
    """Send a task when the current transaction commits; once, however often it is asked for.

    `name` is the task's dotted path, since tasks import services and so cannot be imported by them.
    """
    wanted = _Message(current_app.tasks[name], args)
    if not any(hook == wanted for _, hook, *_ in connection.run_on_commit):
        transaction.on_commit(wanted)


def enqueue_in(seconds: float, name: str, *args: Any) -> None:
    """Send a task after a short while, if this process still lives. A sweep must back it."""
    timer = threading.Timer(seconds, send, [current_app.tasks[name], args])
    timer.daemon = True
    timer.start()


def periodic(seconds: float, runs_on: str) -> Callable[[Callable[[], None]], Any]:
    """Make a function in an app's `tasks` a sweep: a task of the queue `runs_on` that recurs."""

    def declare(function: Callable[[], None]) -> Any:
        task = shared_task(runs_on=runs_on)(function)
        SWEEPS.append((seconds, task))
        return task

    return declare


def send_in_background() -> None:
    """For a broker across a network, which a move must never wait for."""
    global _sender
    _sender = ThreadPoolExecutor(1, thread_name_prefix="enqueue")


def send(task: Any, args: tuple[Any, ...], **options: Any) -> None:
    """This never raises: the write behind it has committed, and a sweep will find the work."""
    if not broker_is_down():
        try:
            task.apply_async(args, **options)
            return
        except Exception as error:
            note_broker_down(error)
    if run_here:
        run_here(task, args)


def broker_is_down() -> bool:
    return _broker_down.locked()


def note_broker_down(error: Exception) -> None:
    """Send nothing until the broker answers again, as each attempt may take seconds to fail."""
    if _broker_down.acquire(blocking=False):
        threading.Thread(target=_await_broker, args=[error], name="broker", daemon=True).start()


def _await_broker(error: Exception) -> None:
    global _quiet_until
    # A broker that connects but refuses messages would otherwise be reported every second.
    if loud := time.monotonic() >= _quiet_until:
        _quiet_until = time.monotonic() + _QUIET_SECONDS
        logger.warning("The broker is unreachable; workers go on without it: %s", error)
    while True:
        time.sleep(0.5)
        with suppress(Exception), current_app.connection_for_write() as broker:
            broker.connect()
            break
    _broker_down.release()
    if loud:
        logger.info("The broker is back.")
