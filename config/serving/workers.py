"""Celery's workers and beat as threads of this process."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial

from celery.beat import Service

from config.celery import app, make_app, threads_for

logger = logging.getLogger("inarow.jobs")


def start_workers(queues: Iterable[str]) -> None:
    """Workers of its own for each queue, so that long work on one never holds up another."""
    for queue in queues:
        for number in range(threads_for(queue)):
            name = f"{queue}-{number}"
            _keep_running(name, partial(_work, name, queue))


def start_beat() -> None:
    _keep_running("beat", lambda: Service(app, scheduler_cls="celery.beat:Scheduler").start())


_setting_up = threading.Lock()


def _work(name: str, queue: str) -> None:
    # Each has its own app, as Celery keeps the choice of queues on the app. A solo worker takes a
    # message only when it is free; a thread pool would need a thread more.
    with _setting_up:
        worker = make_app().WorkController(
            hostname=f"{name}@inarow",
            queues=[queue],
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
            use_eventloop=False,
        )
    worker.start()


def _keep_running(name: str, run: Callable[[], object]) -> None:
    """A thread that ended would leave a process that looks well and does nothing."""

    def supervise() -> None:
        while True:
            try:
                run()
            except Exception as error:
                logger.error("%s stopped and is started again: %r", name, error)
            time.sleep(1)

    threading.Thread(target=supervise, name=name, daemon=True).start()
