"""What a merge does with puzzles. Attempts move by themselves, and the kept account's stand."""

from django.utils.translation import gettext as _

from players.services.merge_parts import Part, Preview
from study.models.puzzles import PuzzleResult
from study.services.puzzles import results


class PuzzleResults(Part):
    def describe(self, preview: Preview) -> None:
        moving = PuzzleResult.objects.filter(player=self.duplicate)
        preview.count("puzzles", _("Rated puzzle attempts"), moving.count())

    def finish(self) -> None:
        results.combine(self.kept, self.duplicate)


PARTS = [PuzzleResults]
