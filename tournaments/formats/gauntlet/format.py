from collections.abc import Iterator
from dataclasses import replace

from games.rules.words import gettext as _
from games.rules.words import gettext_noop, ngettext
from tournaments.formats.base import Format
from tournaments.formats.options import GAMES_PER_MATCH, QUALIFIERS, REFERENCES, TIEBREAK_ORDER
from tournaments.formats.snapshot import Pairing, Snapshot
from tournaments.scoring.scoresheet import Scoresheet


class Gauntlet(Format):
    """Round n is everyone against reference n, so all get that round's openings against it."""

    # Translators: A tournament format, in which everyone plays the same reference players.
    key, english_label = "gauntlet", gettext_noop("Gauntlet")
    options = (
        REFERENCES,
        GAMES_PER_MATCH,
        QUALIFIERS,
        replace(TIEBREAK_ORDER, default=["game_points"]),
    )
    panel = "tournaments/formats/gauntlet/panel.html"
    panel_context = "tournaments.formats.gauntlet.views.panel_context"

    def fewest_players(self, stage: Snapshot) -> int:
        return 1

    def count_rounds(self, stage: Snapshot) -> int:
        return len(stage.options["references"])

    def count_matches(self, stage: Snapshot) -> int:
        return len(stage.seeds) * self.count_rounds(stage)

    def pairings(self, stage: Snapshot) -> Iterator[Pairing]:
        for round, reference in enumerate(stage.references, 1):
            for number, entrant in enumerate(stage.seeds, 1):
                yield Pairing(round, number, [entrant, reference])

    def scoresheets(self, stage: Snapshot) -> list[Scoresheet]:
        """The references' scores are on it, as some tie-breaks weigh a win by the opponent's."""
        [sheet] = super().scoresheets(stage)
        return [replace(sheet, players=[*stage.seeds, *stage.references])]

    def describe(self, stage: Snapshot) -> list[str]:
        number = self.count_rounds(stage)
        if number == 1:
            return [_("Everyone meets the same reference player, and nobody else.")]
        sentence = ngettext(
            "Everyone meets the same {count} reference player, one a round, and nobody else.",
            "Everyone meets the same {count} reference players, one a round, and nobody else.",
            number,
        )
        return [sentence.format(count=number)]


FORMATS = [Gauntlet()]
