"""The tie-breaks that an organiser can choose from."""

from typing import NamedTuple

from tournaments.scoring.tiebreaks import terms
from tournaments.scoring.tiebreaks.terms import Terms


class Tiebreak(NamedTuple):
    terms: Terms | None
    """None for direct encounter, which orders a tied group and is not a sum."""
    label: str
    short: str
    description: str


TIEBREAKS = {
    "buchholz": Tiebreak(terms.buchholz, "Buchholz", "BH", "The sum of the opponents' scores."),
    "buchholz_cut1": Tiebreak(
        terms.buchholz_cut1,
        "Buchholz cut 1",
        "BH-C1",
        "The sum of the opponents' scores, without the lowest.",
    ),
    "buchholz_median1": Tiebreak(
        terms.buchholz_median1,
        "Median Buchholz",
        "BH-M1",
        "The sum of the opponents' scores, without the lowest and the highest.",
    ),
    "sonneborn_berger": Tiebreak(
        terms.sonneborn_berger,
        "Sonneborn-Berger",
        "SB",
        "Each opponent's score times the points scored against them.",
    ),
    "direct_encounter": Tiebreak(
        None,
        "Direct encounter",
        "DE",
        "The place among those who are level, by their results against each other: "
        "1st is best, and a dash means that it separates nobody.",
    ),
    "wins": Tiebreak(terms.wins, "Wins", "WIN", "Rounds worth as much as a win, played or not."),
    "games_won": Tiebreak(
        terms.games_won, "Played wins", "WON", "Wins that were played: no byes or forfeits."
    ),
    "wins_as_second_mover": Tiebreak(
        terms.wins_as_second_mover,
        "Wins as second mover",
        "BWG",
        "Played wins in which the opponent moved first.",
    ),
    "progressive": Tiebreak(
        terms.progressive,
        "Progressive score",
        "PS",
        "The sum of the running score after each round.",
    ),
    "game_points": Tiebreak(
        terms.game_points,
        "Game points",
        "GP",
        "Points from the single games of all matches: 1 a win, ½ a draw.",
    ),
}
