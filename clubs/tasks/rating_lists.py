from celery import shared_task

from clubs.services import rating_list
from ratings.models.lists import RatingList
from web.jobs import periodic


@shared_task(runs_on="events")
def update_list(club_id: int) -> None:
    for found in RatingList.objects.filter(club=club_id):
        rating_list.update(found)


@periodic(30, runs_on="slow")
def update_lists() -> None:
    """Finds what asks for no update itself, such as an event's result or a starting rating."""
    for found in RatingList.objects.exclude(club=None).select_related("club"):
        rating_list.update(found)
