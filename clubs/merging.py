"""What a merge does with the clubs' own tables. Memberships are in players.merging."""

from django.db.models import Q

from clubs.models import Application, RecordedGame
from players.services.merge_parts import Part, Preview


class Applications(Part):
    def begin(self) -> None:
        """A request to join stands for consent, which the kept account's holder has not given."""
        self.duplicate.applications.filter(kind=Application.Kind.REQUEST).delete()

    def finish(self) -> None:
        joined = self.kept.memberships.values("club")
        Application.objects.filter(player__in=[self.kept, self.duplicate], club__in=joined).delete()


class RecordedGames(Part):
    def describe(self, preview: Preview) -> None:
        counted = RecordedGame.objects.filter(status=RecordedGame.Status.COUNTED)
        theirs = counted.filter(Q(first=self.duplicate) | Q(second=self.duplicate))
        preview.count("recorded_games", "Games recorded in clubs", theirs.count())

    def begin(self) -> None:
        """Nobody plays themselves, so a game between the two accounts is void."""
        both = [self.kept, self.duplicate]
        between = RecordedGame.objects.filter(first__in=both, second__in=both)
        between.update(status=RecordedGame.Status.VOIDED, awaits=None)


PARTS = [Applications, RecordedGames]
