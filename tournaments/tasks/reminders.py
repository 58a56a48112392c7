from tournaments.services.scheduling import reminders
from web.jobs import periodic


@periodic(10, runs_on="slow")
def remind() -> None:
    reminders.remind()
