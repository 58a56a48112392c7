"""Celery's workers and beat as threads of this process."""

import threading
from collections.abc import Iterable

from celery.beat import Service

from config.celery import app, make_app, threads_for


def start_workers(queues: Iterable[str]) -> None:
    """A worker for each queue, so that long work on one never holds up another."""
    for queue in queues:
        # Each has an app of its own, as Celery keeps the choice of queues on the app.
        worker = make_app().WorkController(
            hostname=f"{queue}@inarow",
            queues=[queue],
            pool_cls="threads",
            concurrency=threads_for(queue),
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
            use_eventloop=False,
        )
        threading.Thread(target=worker.start, name=f"queue-{queue}", daemon=True).start()


def run_beat() -> None:
    Service(app, scheduler_cls="celery.beat:Scheduler").start()


def start_beat() -> None:
    threading.Thread(target=run_beat, name="beat", daemon=True).start()
