from tournaments.services.season import past_categories, repeats
from web.jobs import periodic


@periodic(20, runs_on="events")
def sweep_repeats() -> None:
    repeats.make_what_is_due()


@periodic(600, runs_on="slow")
def store_past_categories() -> None:
    past_categories.store_those_due()
