"""The tie-breaks of tables of three or more, where the FIDE ones have no meaning."""

from tournaments.formats.scoresheet import total
from tournaments.formats.scoring import game_points
from tournaments.models import Entry, Stage
from tournaments.queries import history
from tournaments.tiebreaks import TIEBREAKS, Explanation, Term

_DESCRIPTIONS = {
    "game_points": "Each game gives the share of the other players beaten, a tie counting half.",
    "wins": "The tables won outright.",
}
TABLE_TIEBREAKS = tuple(_DESCRIPTIONS)


def explain_tables(stage: Stage, entry: Entry) -> list[Explanation]:
    matches = history.scored(stage)
    terms: dict[str, list[Term]] = {name: [] for name in TABLE_TIEBREAKS}
    for match in history.counted(matches, history.annulled(stage, matches)):
        if entry.pk in match.lineup:
            scored = game_points(match.results, len(match.lineup))[match.lineup.index(entry.pk)]
            won = float(match.winner_id == entry.pk)
            for name, value in (("game_points", scored), ("wins", won)):
                terms[name].append(Term(match.round, None, value, True, f"table {match.number}"))
    return [
        Explanation(
            name,
            TIEBREAKS[name].label,
            _DESCRIPTIONS[name],
            total(term.value for term in terms[name]),
            tuple(terms[name]),
        )
        for name in stage.tiebreaks
    ]
