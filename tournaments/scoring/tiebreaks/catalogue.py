"""The tie-breaks that an organiser can choose from."""

from typing import NamedTuple

from games.rules.words import gettext as _
from games.rules.words import gettext_noop
from tournaments.scoring.tiebreaks import terms
from tournaments.scoring.tiebreaks.terms import Terms


class Tiebreak(NamedTuple):
    terms: Terms | None
    """None for direct encounter, which orders a tied group and is not a sum."""
    english_label: str
    english_short: str
    english_description: str

    @property
    def label(self) -> str:
        return _(self.english_label)

    @property
    def short(self) -> str:
        return _(self.english_short)

    @property
    def description(self) -> str:
        return _(self.english_description)


TIEBREAKS = {
    "buchholz": Tiebreak(
        terms.buchholz,
        gettext_noop("Buchholz"),
        # Translators: A column's head, short for "Buchholz". It may stay as it is.
        gettext_noop("BH"),
        gettext_noop("The sum of the opponents' scores."),
    ),
    "buchholz_cut1": Tiebreak(
        terms.buchholz_cut1,
        gettext_noop("Buchholz cut 1"),
        # Translators: A column's head, short for "Buchholz cut 1". It may stay as it is.
        gettext_noop("BH-C1"),
        gettext_noop("The sum of the opponents' scores, without the lowest."),
    ),
    "buchholz_median1": Tiebreak(
        terms.buchholz_median1,
        gettext_noop("Median Buchholz"),
        # Translators: A column's head, short for "Median Buchholz". It may stay as it is.
        gettext_noop("BH-M1"),
        gettext_noop("The sum of the opponents' scores, without the lowest and the highest."),
    ),
    "sonneborn_berger": Tiebreak(
        terms.sonneborn_berger,
        gettext_noop("Sonneborn-Berger"),
        # Translators: A column's head, short for "Sonneborn-Berger". It may stay as it is.
        gettext_noop("SB"),
        gettext_noop("Each opponent's score times the points scored against them."),
    ),
    "direct_encounter": Tiebreak(
        None,
        gettext_noop("Direct encounter"),
        # Translators: A column's head, short for "Direct encounter". It may stay as it is.
        gettext_noop("DE"),
        gettext_noop(
            "The place among those who are level, by their results against each other: "
            "1st is best, and a dash means that it separates nobody."
        ),
    ),
    "wins": Tiebreak(
        terms.wins,
        gettext_noop("Wins"),
        # Translators: A column's head, short for "Wins". It may stay as it is.
        gettext_noop("WIN"),
        gettext_noop("Rounds worth as much as a win, played or not."),
    ),
    "games_won": Tiebreak(
        terms.games_won,
        gettext_noop("Played wins"),
        # Translators: A column's head, short for "Played wins". It may stay as it is.
        gettext_noop("WON"),
        gettext_noop("Wins that were played: no byes or forfeits."),
    ),
    "wins_as_second_mover": Tiebreak(
        terms.wins_as_second_mover,
        gettext_noop("Wins as second mover"),
        # Translators: A column's head, short for "Wins as second mover". It may stay as it is.
        gettext_noop("BWG"),
        gettext_noop("Played wins in which the opponent moved first."),
    ),
    "progressive": Tiebreak(
        terms.progressive,
        gettext_noop("Progressive score"),
        # Translators: A column's head, short for "Progressive score". It may stay as it is.
        gettext_noop("PS"),
        gettext_noop("The sum of the running score after each round."),
    ),
    "game_points": Tiebreak(
        terms.game_points,
        gettext_noop("Game points"),
        # Translators: A column's head, short for "Game points". It may stay as it is.
        gettext_noop("GP"),
        gettext_noop("Points from the single games of all matches: 1 a win, ½ a draw."),
    ),
}
