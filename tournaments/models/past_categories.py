from django.db import models

from tournaments.models.entry import Entry

FROM_ROSTERS = ("club", "country", "title")


class PastCategories(models.Model):
    """What an entrant was when their event ended, so that its prizes outlast a change of school."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="+")
    is_junior = models.BooleanField()
    # The account's fields of FROM_ROSTERS.
    from_rosters = models.JSONField()
    # `Membership.categories` by the club's id, as any of their clubs may count the event.
    by_club = models.JSONField()

    class Meta:
        verbose_name_plural = "past categories"

    def __str__(self) -> str:
        return f"Categories of {self.entry}"
