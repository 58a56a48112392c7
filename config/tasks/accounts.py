from typing import Any

from celery import shared_task
from django.dispatch import receiver

from config.account_data import departure
from config.account_data.merging import running
from players.services.managed_accounts import account_suspended
from web.jobs import enqueue, periodic


@periodic(3, runs_on="events")
def sweep_suspensions() -> None:
    departure.withdraw_the_suspended()


@receiver(account_suspended)
def _withdraw_at_once(**_: Any) -> None:
    departure.withdraw_the_suspended()


@shared_task(runs_on="slow")
def run_merge(merge_id: str) -> None:
    running.run(merge_id)


@periodic(10, runs_on="events")
def resume_merges() -> None:
    for merge_id in running.unattended().values_list("pk", flat=True):
        enqueue(run_merge.name, merge_id)
