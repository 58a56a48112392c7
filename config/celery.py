"""The Celery app. Messages are only hints: a sweep stands behind each one (web.jobs)."""

import time
from datetime import UTC, datetime
from typing import Any

from celery import Celery, schedules, signals
from django.conf import settings
from django.db import close_old_connections

from web.jobs import SWEEPS

QUEUES = ("events", "house", "hosted", "builds", "slow", "analysis")
_IN_MEMORY = {"broker_url": "memory://localhost/", "broker_transport": "config.broker:Transport"}


def _redis(url: str) -> dict[str, Any]:
    options = {"socket_timeout": 5, "socket_connect_timeout": 1, "max_retries": 0}
    return {"broker_url": url, "broker_transport_options": options}


def _route(name: str, *_: Any, **__: Any) -> dict[str, str]:
    return {"queue": queue_of(app.tasks[name])}


def queue_of(task: Any) -> str:
    """A task names its queue as `@shared_task(runs_on=...)`; Celery 6 ignores `queue=` there."""
    return getattr(task, "runs_on", "events")


def make_app() -> Celery:
    # Celery's Django fixup would close the connection, or the whole pool, after every task.
    made = Celery("inarow", set_as_current=False, fixups=set())
    made.conf.update(
        **(_redis(settings.REDIS_URL) if settings.REDIS_URL else _IN_MEMORY),
        broker_connection_retry_on_startup=True,
        task_default_queue="events",
        task_routes=[_route],
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        beat_max_loop_interval=1,
    )
    return made


def schedule(target: Celery) -> None:
    target.conf.beat_schedule = {
        task.name: {
            "task": task.name,
            "schedule": schedules.schedule(period, nowfun=_steady_now),
            # A sweep that waited long is dropped: the next one does the same work.
            "options": {"expires": 10 + 2 * period},
        }
        for period, task in SWEEPS
    }


def _steady_now() -> datetime:
    """By the wall clock, beat would send nothing for as long as that clock was set back."""
    return datetime.fromtimestamp(time.monotonic(), UTC)


def threads_for(queue: str) -> int:
    return {
        "house": settings.HOUSE_THREADS,
        "hosted": settings.HOSTED_THREADS,
        "analysis": settings.ANALYSIS_THINKERS,
    }.get(queue, 2)


@signals.task_postrun.connect
def _return_connection(task: Any, **_: Any) -> None:
    if not task.request.is_eager:
        close_old_connections()


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


app = make_app()
app.set_default()
