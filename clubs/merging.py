"""What a merge does with the clubs' own tables. Memberships are in players.merging."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from clubs.models import Application, RecordedGame
from clubs.services import rating_list, recording, rights
from players.models import Club
from players.services.merge_parts import Part, Preview

Status = RecordedGame.Status


class Applications(Part):
    def begin(self) -> None:
        """A request to join stands for consent, which the kept account's holder has not given."""
        self.duplicate.applications.filter(kind=Application.Kind.REQUEST).delete()

    def finish(self) -> None:
        joined = self.kept.memberships.values("club")
        Application.objects.filter(player__in=[self.kept, self.duplicate], club__in=joined).delete()


class RecordedGames(Part):
    def _games(self) -> QuerySet[RecordedGame]:
        return RecordedGame.objects.filter(Q(first=self.duplicate) | Q(second=self.duplicate))

    def _clubs(self) -> QuerySet[Club]:
        joined = Q(pk__in=self.duplicate.memberships.values("club"))
        return Club.objects.filter(joined | Q(pk__in=self._games().values("club"))).order_by("pk")

    def hold(self) -> None:
        for club in self._clubs():
            club.hold()

    def describe(self, preview: Preview) -> None:
        counted = self._games().filter(status=Status.COUNTED)
        lost = Q(first=self.duplicate, result="0-1") | Q(second=self.duplicate, result="1-0")
        preview.count("recorded_games", _("Games recorded in clubs"), counted.count())
        preview.count("recorded_losses", _("Recorded games lost"), counted.filter(lost).count())
        if self._reported().exists():
            note = _("The unconfirmed reports that {account} made of its games are withdrawn.")
            preview.notes.append(note.format(account=self.duplicate))

    def _reported(self) -> QuerySet[RecordedGame]:
        return self._games().filter(status=Status.PENDING, recorded_by=self.duplicate)

    def begin(self) -> None:
        # The opponent could otherwise confirm a loss that the kept account never reported.
        for game in self._reported():
            recording.void_game(self.duplicate, game)
        # Nobody plays themselves, so a game between the two accounts is void.
        both = [self.kept, self.duplicate]
        between = RecordedGame.objects.filter(first__in=both, second__in=both)
        between.update(status=Status.VOIDED, awaits=None)

    def move(self) -> Iterator[None]:
        for club in self._clubs():
            with rights.locked(club):
                for side in "first", "second":
                    club.recorded_games.filter(**{side: self.duplicate}).update(**{side: self.kept})
            yield

    def finish(self) -> None:
        for club in Club.objects.filter(memberships__player=self.kept):
            rating_list.ask_for_update(club)


PARTS = [Applications, RecordedGames]
