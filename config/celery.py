"""The Celery app. Messages are only hints: a sweep stands behind each one (games.jobs)."""

from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections

from games.jobs import SWEEPS

QUEUES = ("events", "house", "slow")


def make_app() -> Celery:
    # Celery's Django fixup would close the connection, or the whole pool, after every task.
    made = Celery("inarow", set_as_current=False, fixups=set())
    made.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        broker_transport_options=(
            {"socket_timeout": 5, "socket_connect_timeout": 1, "max_retries": 0}
            if settings.REDIS_URL
            else {"polling_interval": 0.01}
        ),
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_default_queue="events",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        beat_scheduler="celery.beat:Scheduler",
        beat_max_loop_interval=1,
    )
    return made


def schedule(target: Celery) -> None:
    target.conf.beat_schedule = {
        # A sweep that waited long is dropped: the next one does the same work.
        task.name: {"task": task.name, "schedule": seconds, "options": _options(task, seconds)}
        for seconds, task in SWEEPS
    }


def _options(task: Any, seconds: float) -> dict[str, Any]:
    return {"queue": getattr(task, "queue", "events"), "expires": max(10, 2 * seconds)}


def threads_for(queue: str) -> int:
    if queue == "events" and not settings.REDIS_URL:
        return 1  # its tasks are short writes, and SQLite takes those one at a time
    return settings.HOUSE_THREADS if queue == "house" else 2


@signals.task_postrun.connect
def _return_connection(task: Any, **_: Any) -> None:
    if not task.request.is_eager:
        close_old_connections()


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


app = make_app()
app.set_default()
