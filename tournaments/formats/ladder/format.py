from collections.abc import Mapping, Sequence
from typing import Any

from games.rules.words import gettext as _
from games.rules.words import gettext_noop
from tournaments.formats.base import Format
from tournaments.formats.nearest import Pair, Tolerance, pair_nearest
from tournaments.formats.snapshot import QueuedPlayer, Snapshot
from tournaments.scoring.tally import Standing

# In points of rating.
TOLERANCE = Tolerance(near=150, gap_per_second=50, patience_seconds=10, rematch=400)


class Ladder(Format):
    # Translators: A ranking with no rounds, which players join and leave freely.
    key, english_label = "ladder", gettext_noop("Ladder")
    open_ended = has_queue = takes_late_entries = True
    # Points grow with the time spent, so they would not show who is best.
    ranks_by_rating = True
    # While a match waits for a bot that has gone, its opponent gets no other game.
    grace_seconds = 30
    panel = "tournaments/formats/ladder/panel.html"

    def fewest_players(self, stage: Snapshot) -> int:
        return 0

    def pair_queue(
        self, stage: Snapshot, queue: Sequence[QueuedPlayer], others_busy: bool
    ) -> list[Pair]:
        return pair_nearest(queue, others_busy, TOLERANCE)

    def order(self, stage: Snapshot, rows: Mapping[int, Standing]) -> Mapping[int, Any]:
        """A rating earned elsewhere gives no place here until its holder has played."""
        for one, rating in stage.ratings.items():
            rows[one].tiebreaks = {"rating": round(rating, 1)}
        return {
            one: (False, -row.tiebreaks.get("rating", row.points)) if row.played else (True, 0)
            for one, row in rows.items()
        }

    def describe(self, stage: Snapshot) -> list[str]:
        return [
            _("Players who are present keep meeting others of near rating. Come and go freely.")
        ]


FORMATS = [Ladder()]
