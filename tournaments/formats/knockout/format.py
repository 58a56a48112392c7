from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from tournaments.formats.base import Format, count
from tournaments.formats.knockout import bracket, shape
from tournaments.formats.options import GAMES_PER_MATCH, Option
from tournaments.formats.snapshot import Pairing, Position, Snapshot
from tournaments.scoring.tally import Standing
from web.refusals import Refusal

MAX_PLAYERS = 2048
_DECIDERS = {"higher_seed": "The higher seed", "less_time": "Whoever used less time"}
_OPTIONS = (
    GAMES_PER_MATCH,
    Option("playoff_games", int, "Play-off games if level", 2, 0, 100),
    Option("decider", str, "If still level, the winner is", "higher_seed", choices=_DECIDERS),
)


class Knockout(Format):
    follows_results = eliminates = takes_teams = gives_byes = True

    def nodes(self, stage: Snapshot) -> tuple[shape.Node, ...]:
        raise NotImplementedError

    def check_field(self, stage: Snapshot, *, starting: bool) -> None:
        if len(stage.seeds) > MAX_PLAYERS:
            detail = f"A knockout takes at most {MAX_PLAYERS:,} players, not {len(stage.seeds):,}."
            raise Refusal(400, "too_large", f"{detail} Put a Swiss with qualifiers before it.")

    def warnings(self, stage: Snapshot, *, waiting: bool, online: bool) -> list[str]:
        untimed = waiting and not online and stage.options["decider"] == "less_time"
        return ["Time is not recorded over the board, so the higher seed decides."] * untimed

    def count_rounds(self, stage: Snapshot) -> int:
        return max(node.step for node in self.nodes(stage))

    def pairings(self, stage: Snapshot) -> Iterator[Pairing]:
        for fixture in self._fixtures(stage):
            name, round, number = fixture.node.position
            yield Pairing(round, number, list(fixture.lineup), 0, name, fixture.node.step)

    def bracket_slots(self, stage: Snapshot) -> Counter[tuple[str, int]]:
        return Counter(node.position[:2] for node in self.nodes(stage))

    def order(self, stage: Snapshot, rows: Mapping[int, Standing]) -> Mapping[int, Any]:
        reached = bracket.reach(self._fixtures(stage))
        for one, depth in reached.items():
            rows[one].can_win = depth == bracket.STILL_IN
        return {one: -depth for one, depth in reached.items()}

    def _fixtures(self, stage: Snapshot) -> list[bracket.Fixture]:
        decisions = {
            Position(m.bracket, m.round, m.number): bracket.Decision(tuple(m.lineup), m.winner_id)
            for m in stage.matches
            if m.outcome
        }
        return bracket.resolve(self.nodes(stage), stage.seeds, decisions)

    def describe_scoring(self, stage: Snapshot) -> list[str]:
        games = stage.options["playoff_games"]
        playoff = f"a play-off of up to {count(games, 'game')}, and then to " if games else ""
        by_time = "whoever used less time, or failing that to " * (
            stage.options["decider"] == "less_time"
        )
        return [f"A level match goes to {playoff}{by_time}the higher seed."]


class SingleElimination(Knockout):
    key, label = "single_elimination", "Single elimination"
    options = (
        *_OPTIONS,
        Option("third_place", bool, "Play a match for third place", False),
    )

    def nodes(self, stage: Snapshot) -> tuple[shape.Node, ...]:
        return shape.single_elimination(len(stage.seeds), stage.options["third_place"])

    def count_matches(self, stage: Snapshot) -> int:
        return max(len(stage.seeds) - 1, 0)

    def describe(self, stage: Snapshot) -> list[str]:
        third = " The losing semi-finalists play for third place." * stage.options["third_place"]
        return [f"One lost match and you are out.{third}"]


class DoubleElimination(Knockout):
    key, label = "double_elimination", "Double elimination"
    options = _OPTIONS

    def nodes(self, stage: Snapshot) -> tuple[shape.Node, ...]:
        return shape.double_elimination(len(stage.seeds))

    def count_matches(self, stage: Snapshot) -> int:
        return max(2 * len(stage.seeds) - 1, 0)

    def describe(self, stage: Snapshot) -> list[str]:
        return [
            "Two lost matches and you are out, so the grand final is played again "
            "if the unbeaten player loses it."
        ]


FORMATS = [SingleElimination(), DoubleElimination()]
