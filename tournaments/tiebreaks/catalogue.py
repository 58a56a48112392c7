"""The tie-breaks that an organiser can choose from."""

from typing import NamedTuple


class Tiebreak(NamedTuple):
    label: str
    short: str
    description: str
    swiss_only: bool = False


TIEBREAKS = {
    "buchholz": Tiebreak("Buchholz", "BH", "The sum of the opponents' scores.", True),
    "buchholz_cut1": Tiebreak(
        "Buchholz cut 1", "BH-C1", "The sum of the opponents' scores, without the lowest.", True
    ),
    "buchholz_median1": Tiebreak(
        "Median Buchholz",
        "BH-M1",
        "The sum of the opponents' scores, without the lowest and the highest.",
        True,
    ),
    "sonneborn_berger": Tiebreak(
        "Sonneborn-Berger", "SB", "Each opponent's score times the points scored against them."
    ),
    "direct_encounter": Tiebreak(
        "Direct encounter", "DE", "The results between the players who are level."
    ),
    "wins": Tiebreak("Wins", "WIN", "Rounds worth as much as a win, played or not."),
    "games_won": Tiebreak("Played wins", "WON", "Wins that were played: no byes or forfeits."),
    "wins_as_second_mover": Tiebreak(
        "Wins as second mover", "BWG", "Played wins in which the opponent moved first."
    ),
    "progressive": Tiebreak(
        "Progressive score", "PS", "The sum of the running score after each round.", True
    ),
    "game_points": Tiebreak(
        "Game points", "GP", "Points from the single games of all matches: 1 a win, ½ a draw."
    ),
}
