"""The tie-breaks of tables of three or more, where the FIDE ones have no meaning."""

from collections.abc import Iterable, Sequence
from functools import partial

from games.rules.words import gettext as _
from games.rules.words import gettext_noop
from tournaments.scoring.match_score import game_points
from tournaments.scoring.scoresheet import total
from tournaments.scoring.tally import MatchRecord, Standing
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from tournaments.scoring.tiebreaks.ordering import Explanation
from tournaments.scoring.tiebreaks.terms import Term

_DESCRIPTIONS = {
    "game_points": gettext_noop(
        "Each game gives the share of the other players beaten, a tie counting half."
    ),
    "wins": gettext_noop("The tables won outright."),
}
TABLE_TIEBREAKS = tuple(_DESCRIPTIONS)


def table_figures(row: Standing, order: Sequence[str]) -> dict[str, float]:
    figures = {"game_points": row.game_points, "wins": row.won}
    return {name: figures[name] for name in order}


def explain_tables(
    matches: Iterable[MatchRecord], order: Sequence[str], player: int
) -> list[Explanation]:
    terms: dict[str, list[Term]] = {name: [] for name in TABLE_TIEBREAKS}
    for match in matches:
        if player in match.lineup:
            scored = game_points(match.results, len(match.lineup))[match.lineup.index(player)]
            for name, value in (("game_points", scored), ("wins", int(match.winner_id == player))):
                terms[name].append(
                    Term(match.round, None, value, True, partial(_table, match.number))
                )
    sums = {name: total(term.value for term in terms[name]) for name in order}
    return [
        Explanation(name, TIEBREAKS[name].label, _(_DESCRIPTIONS[name]), sums[name], terms[name])
        for name in order
    ]


def _table(number: int) -> str:
    # Translators: The table at which three or more play one game.
    return _("table {number}").format(number=number)
