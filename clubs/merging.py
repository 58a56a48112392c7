"""What a merge does with the clubs' own tables. Memberships are in players.merging."""

from clubs.models import Application
from players.services.merge_parts import Part


class Applications(Part):
    def begin(self) -> None:
        """A request to join stands for consent, which the kept account's holder has not given."""
        self.duplicate.applications.filter(kind=Application.Kind.REQUEST).delete()

    def finish(self) -> None:
        joined = self.kept.memberships.values("club")
        Application.objects.filter(player__in=[self.kept, self.duplicate], club__in=joined).delete()


PARTS = [Applications]
