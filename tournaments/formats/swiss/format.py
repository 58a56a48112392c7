from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from tournaments.formats import size
from tournaments.formats.base import Format, count
from tournaments.formats.options import GAMES_PER_MATCH, QUALIFIERS, TIEBREAK_ORDER, Option
from tournaments.formats.snapshot import PairedRound, Snapshot
from tournaments.formats.swiss import rounds
from tournaments.formats.swiss.rounds import DUTCH_MAX_PLAYERS, DUTCH_SECONDS
from tournaments.scoring.results import BYE
from tournaments.scoring.scoresheet import Bye

_METHODS = {
    "dutch": "by the FIDE Dutch rules",
    "matching": "by weighted matching",
    "hand": "by the organiser",
}
_WHY_NOT_DUTCH = {
    "large_field": f"the field has more than {DUTCH_MAX_PLAYERS} players",
    "time_limit": f"they took more than {DUTCH_SECONDS:g} seconds",
    "no_legal_pairing": "they allow no pairing of this round",
    "engine_failed": "the program that applies them failed",
}


class Swiss(Format):
    key, label = "swiss", "Swiss"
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
        way = f"A Swiss of {enough} rounds, one game a match, has {enough * (players // 2):,}."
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
        why = _WHY_NOT_DUTCH[values["why"]]
        note = f"Paired by weighted matching, not by the FIDE Dutch rules: {why}."
        if rematches := values["rematches"]:
            note += f" It has {count(rematches, 'rematch', 'rematches')}, the fewest possible."
        if values["repeated_bye"]:
            note += " The bye goes to a player who has already scored without playing."
        return note

    def describe_rounds(
        self, stage: Snapshot, methods: Mapping[int, str], next_field: int | None
    ) -> list[str]:
        coming = ""
        if next_field is not None:
            coming = "dutch" if next_field <= DUTCH_MAX_PLAYERS else "matching"
        length = count(stage.rounds, "round") if stage.rounds else "Rounds to suit the field"
        used = {*methods.values(), coming} - {""}
        if used in ({"dutch"}, {"matching"}):
            rules = [f"{length}, pairing players of like score {_METHODS[used.pop()]}."]
        else:
            rules = [f"{length} of a Swiss."]
            for method in dict.fromkeys(methods.values()):
                *rest, last = (str(number) for number in methods if methods[number] == method)
                which = f"Rounds {', '.join(rest)} and {last} were" if rest else f"Round {last} was"
                rules.append(f"{which} paired {_METHODS[method]}.")
            if coming:
                rules.append(f"The other rounds pair players of like score {_METHODS[coming]}.")
        if coming == "matching":
            rules.append(
                f"The matching is used for fields of more than {DUTCH_MAX_PLAYERS} players."
            )
        elif coming:
            rules.append("A round that is paired in another way says so, and why.")
        return rules


FORMATS = [Swiss()]
