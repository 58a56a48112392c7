from celery import shared_task

from games.jobs import every
from games.services import challenges


@shared_task(runs_on="events")
def sweep_challenges() -> None:
    challenges.sweep()


every(30, sweep_challenges)
