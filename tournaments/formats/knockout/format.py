from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from games.rules.words import gettext as _
from games.rules.words import gettext_noop, ngettext, numeral
from tournaments.formats.base import Format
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
            detail = ngettext(
                "A knockout takes at most {most} player, not {count}. "
                "Put a Swiss with qualifiers before it.",
                "A knockout takes at most {most} players, not {count}. "
                "Put a Swiss with qualifiers before it.",
                MAX_PLAYERS,
            ).format(most=numeral(MAX_PLAYERS, ","), count=numeral(len(stage.seeds), ","))
            raise Refusal(400, "too_large", detail)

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
        games, by_time = stage.options["playoff_games"], stage.options["decider"] == "less_time"
        if games and by_time:
            sentence = ngettext(
                "A level match goes to a play-off of up to {count} game, and then to "
                "whoever used less time, or failing that to the higher seed.",
                "A level match goes to a play-off of up to {count} games, and then to "
                "whoever used less time, or failing that to the higher seed.",
                games,
            )
        elif games:
            sentence = ngettext(
                "A level match goes to a play-off of up to {count} game, "
                "and then to the higher seed.",
                "A level match goes to a play-off of up to {count} games, "
                "and then to the higher seed.",
                games,
            )
        elif by_time:
            sentence = _(
                "A level match goes to whoever used less time, or failing that to the higher seed."
            )
        else:
            sentence = _("A level match goes to the higher seed.")
        return [sentence.format(count=games)]


class SingleElimination(Knockout):
    # Translators: A tournament format.
    key, english_label = "single_elimination", gettext_noop("Single elimination")
    options = (
        *_OPTIONS,
        Option("third_place", bool, "Play a match for third place", False),
    )

    def nodes(self, stage: Snapshot) -> tuple[shape.Node, ...]:
        return shape.single_elimination(len(stage.seeds), stage.options["third_place"])

    def count_matches(self, stage: Snapshot) -> int:
        return max(len(stage.seeds) - 1, 0)

    def describe(self, stage: Snapshot) -> list[str]:
        said = [_("One lost match and you are out.")]
        if stage.options["third_place"]:
            said.append(_("The losing semi-finalists play for third place."))
        return [" ".join(said)]


class DoubleElimination(Knockout):
    # Translators: A tournament format.
    key, english_label = "double_elimination", gettext_noop("Double elimination")
    options = _OPTIONS

    def nodes(self, stage: Snapshot) -> tuple[shape.Node, ...]:
        return shape.double_elimination(len(stage.seeds))

    def count_matches(self, stage: Snapshot) -> int:
        return max(2 * len(stage.seeds) - 1, 0)

    def describe(self, stage: Snapshot) -> list[str]:
        return [
            _(
                "Two lost matches and you are out, so the grand final is played again "
                "if the unbeaten player loses it."
            )
        ]


FORMATS = [SingleElimination(), DoubleElimination()]
