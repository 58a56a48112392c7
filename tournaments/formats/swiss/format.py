from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from games.rules.words import gettext_noop, ngettext, numeral
from tournaments.formats import size
from tournaments.formats.base import Format
from tournaments.formats.options import GAMES_PER_MATCH, QUALIFIERS, TIEBREAK_ORDER, Option
from tournaments.formats.snapshot import PairedRound, Snapshot
from tournaments.formats.swiss import rounds, sentences
from tournaments.scoring.results import BYE
from tournaments.scoring.scoresheet import Bye


class Swiss(Format):
    # Translators: A tournament format.
    key, english_label = "swiss", gettext_noop("Swiss")
    options = (
        Option(
            "rounds",
            int,
            "Rounds",
            most=size.MAX_ROUNDS,
            blank="Enough for a winner",
            editable=True,
        ),
        GAMES_PER_MATCH,
        QUALIFIERS,
        replace(TIEBREAK_ORDER, default=["buchholz_cut1", "buchholz", "sonneborn_berger"]),
        Option("top_seed_moves_first", bool, "The top seed moves first in round 1", True),
    )
    pairs_by_round = takes_late_entries = takes_teams = gives_byes = True
    trf_report = "tournaments.formats.swiss.export.report"

    def warnings(self, stage: Snapshot, *, waiting: bool, online: bool) -> list[str]:
        return [rounds.rounds_warning(len(stage.seeds), stage.rounds)] if stage.rounds else []

    def count_rounds(self, stage: Snapshot) -> int:
        return stage.rounds or size.rounds_for_a_winner(len(stage.seeds))

    def count_matches(self, stage: Snapshot) -> int:
        return self.count_rounds(stage) * (len(stage.seeds) // 2)

    def way_to_fewer_games(self, players: int, seats: int) -> str:
        enough = size.rounds_for_a_winner(players)
        # Translators: {games} is its number of games.
        way = ngettext(
            "A Swiss of {count} round, one game a match, has {games}.",
            "A Swiss of {count} rounds, one game a match, has {games}.",
            enough,
        ).format(count=enough, games=numeral(enough * (players // 2), ","))
        return way if seats == 2 else ""

    def pair_round(
        self, stage: Snapshot, absent: Collection[int], run: Callable[..., Any]
    ) -> PairedRound:
        [sheet], top_first = self.scoresheets(stage), stage.options["top_seed_moves_first"]
        return rounds.pair_round(sheet, stage.rounds_paired + 1, absent, top_first, run)

    def is_over(self, stage: Snapshot) -> bool:
        """It also ends when fewer than two players are left to pair."""
        return super().is_over(stage) or len(set(stage.seeds) - stage.left) < 2

    def byes(self, stage: Snapshot) -> list[Bye]:
        paired = {(match.round, one) for match in stage.matches for one in match.lineup}
        return [Bye(m.round, m.lineup[0]) for m in stage.matches if m.outcome == BYE] + [
            Bye(round, one, "half" if (round, one) in stage.half_byes else "zero")
            for round in range(1, stage.rounds_paired + 1)
            for one in stage.seeds
            if (round, one) not in paired
        ]

    def round_note(self, method: str, values: Mapping[str, Any]) -> str:
        return sentences.not_dutch(values)

    def describe_rounds(
        self, stage: Snapshot, methods: Mapping[int, str], next_field: int | None
    ) -> list[str]:
        return sentences.pairing_rules(stage.rounds, methods, next_field)


FORMATS = [Swiss()]
