"""An event's option `teams`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from games.rules.words import commas, ngettext, numeral
from games.rules.words import gettext as _
from tournaments.formats.base import Format
from tournaments.formats.options import Option
from tournaments.formats.snapshot import Snapshot
from tournaments.scoring.scoresheet import Points
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from web.refusals import Refusal

MAX_BOARDS = MAX_RESERVES = 20
# The order of the Renju International Federation's team championships, after the two scores.
DEFAULT_TIEBREAKS = ("buchholz", "sonneborn_berger", "direct_encounter")
_RANKINGS = {"game_points": "Game points first", "match_points": "Match points first"}
OPTIONS = (
    Option("boards", int, "Boards", 4, most=MAX_BOARDS),
    Option("reserves", int, "Reserves", 0, 0, MAX_RESERVES),
    Option("ranking", str, "Teams rank by", "game_points", choices=_RANKINGS),
    Option("match_win", int, "Match points for a win", 2, most=100),
    Option("match_draw", int, "Match points for a draw", 1, 0, 100),
    Option(
        "prize_games",
        int,
        "Games needed for a board prize",
        blank="Half as many as anyone has played",
        editable=True,
    ),
)


@dataclass(frozen=True)
class TeamRules:
    boards: int
    reserves: int
    ranking: str
    match_win: int
    match_draw: int
    prize_games: int | None

    @property
    def size(self) -> int:
        """The most players that a team can have."""
        return self.boards + self.reserves

    @property
    def by_game_points(self) -> bool:
        return self.ranking == "game_points"

    def points(self, games_per_board: int, bye_share: float) -> Points:
        """`bye_share` is the part of a win that the event gives for a bye."""
        bye = self.match_win * bye_share
        return Points(self.match_win, self.match_draw, bye, self.boards * games_per_board)

    def describe(self) -> list[str]:
        said = [
            ngettext(
                "Teams play on {count} board.", "Teams play on {count} boards.", self.boards
            ).format(count=self.boards)
        ]
        if self.reserves:
            reserves = ngettext(
                "A team may have {count} reserve.",
                "A team may have {count} reserves.",
                self.reserves,
            )
            said.append(reserves.format(count=self.reserves))
        return [
            " ".join([*said, _("A line-up keeps the team's board order.")]),
            _(
                "The first move alternates down the boards. "
                "A short team forfeits the bottom boards."
            ),
        ]

    def describe_scoring(self, rules: Format, stage: Snapshot) -> list[str]:
        if rules.eliminates:
            return _level_match_rules(by_time=stage.options["decider"] == "less_time")
        # Translators: In a list of what teams are ranked by.
        worth, scores = stage.points, [_("game points"), _("match points")]
        others = [name for name in stage.options["tiebreaks"] if name != "game_points"]
        order = scores if self.by_game_points else scores[::-1]
        order += [TIEBREAKS[name].label for name in others]
        said = [
            ngettext(
                "A team match won scores {win} match point, and a draw {draw}.",
                "A team match won scores {win} match points, and a draw {draw}.",
                self.match_win,
            ).format(win=self.match_win, draw=self.match_draw),
            _("Teams rank by: {order}.").format(order=commas(order)),
        ]
        if rules.gives_byes:
            bye = _("A bye scores {match} in match points and {games} in game points.")
            said.append(
                bye.format(match=numeral(worth.bye), games=numeral(worth.games_for(worth.bye)))
            )
        if rules.pairs_by_round:
            said.append(_("Rounds are paired by match points."))
        return said


def _level_match_rules(*, by_time: bool) -> list[str]:
    board_count = _(
        "A level team match goes to the lower board count: the sum of each board's number "
        "times the points scored on it."
    )
    bottom = _("If that is level too, the boards are left out from the bottom until a team leads.")
    if by_time:
        last = _(
            "Failing that, it goes to the team that used less time, and then to the higher seed."
        )
    else:
        last = _("Failing that, it goes to the higher seed.")
    return [board_count, f"{bottom} {last}"]


def settled(given: Mapping[str, Any]) -> dict[str, Any]:
    """The option as it is stored. What is left out, or None, takes its default."""
    values = {option.name: option.default for option in OPTIONS}
    for name in given.keys() - values.keys():
        raise Refusal(400, "invalid", f"teams has no option {name}.", field="teams")
    values |= {name: value for name, value in given.items() if value is not None}
    for option in OPTIONS:
        option.check(values[option.name])
    if values["match_draw"] > values["match_win"]:
        detail = "A team match won must score at least as much as a draw."
        raise Refusal(400, "invalid", detail, field="match_win")
    return values
