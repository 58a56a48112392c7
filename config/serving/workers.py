"""Celery's workers and beat as threads of this process."""

import threading
from collections.abc import Iterable

from celery.beat import Service

from config.celery import app, make_app, threads_for


def start_workers(queues: Iterable[str]) -> None:
    """Workers of its own for each queue, so that long work on one never holds up another."""
    for queue in queues:
        for number in range(threads_for(queue)):
            # Each has its own app, as Celery keeps the choice of queues on the app. A solo worker
            # takes a message only when it is free; a thread pool would need a thread more.
            worker = make_app().WorkController(
                hostname=f"{queue}{number}@inarow",
                queues=[queue],
                pool_cls="solo",
                concurrency=1,
                without_gossip=True,
                without_heartbeat=True,
                without_mingle=True,
                use_eventloop=False,
            )
            threading.Thread(target=worker.start, name=f"{queue}-{number}", daemon=True).start()


def run_beat() -> None:
    Service(app, scheduler_cls="celery.beat:Scheduler").start()


def start_beat() -> None:
    threading.Thread(target=run_beat, name="beat", daemon=True).start()
