from tournaments.services.season import repeats
from web.jobs import periodic


@periodic(20, runs_on="events")
def sweep_repeats() -> None:
    repeats.make_what_is_due()
