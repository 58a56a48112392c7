from celery import shared_task

from games.jobs import every
from ratings.services import fits


@shared_task(runs_on="slow")
def refresh_fits() -> None:
    for fit_id in fits.fits_due():
        fits.refit(fit_id)


every(5, refresh_fits)
