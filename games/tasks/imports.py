from celery import shared_task

from games.jobs import every, nudge
from games.services import import_jobs


@shared_task(runs_on="slow")
def run_import(job_id: int) -> None:
    import_jobs.run(job_id)


@shared_task(runs_on="events")
def sweep_imports() -> None:
    for job_id in import_jobs.unattended().order_by("pk").values_list("pk", flat=True)[:1]:
        nudge(run_import, job_id)


every(5, sweep_imports)
