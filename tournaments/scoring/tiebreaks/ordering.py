"""Rank by points, then by each tie-break in the organiser's order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from games.rules.words import gettext as _
from games.rules.words import ngettext, numeral
from tournaments.scoring.scoresheet import total
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from tournaments.scoring.tiebreaks.encounter import encounters, places
from tournaments.scoring.tiebreaks.terms import Scores, Term, figure


@dataclass(frozen=True)
class Explanation:
    """The counted terms add up to `value`, except for direct encounter, which has a `note`."""

    name: str
    label: str
    description: str
    value: float
    terms: Sequence[Term]
    note: str = ""


def sort_key(points: float, figures: Mapping[str, float]) -> list[float]:
    """Lowest for the best. More is better, except that direct encounter gives a place."""
    return [-points, *(-at if TIEBREAKS[name].terms else at for name, at in figures.items())]


def figures_of(scores: Scores, order: Sequence[str]) -> dict[int, dict[str, float]]:
    """Each player's tie-breaks by name, in this order."""
    figures: dict[int, dict[str, float]] = {player: {} for player in scores.cards}
    for name in order:
        if terms := TIEBREAKS[name].terms:
            for player, own in figures.items():
                own[name] = figure(terms, scores, player)
        else:
            for tied in _level_groups(scores, figures):
                for player, place in places(scores, tied).items():
                    figures[player][name] = place
    return figures


def explain(scores: Scores, order: Sequence[str], player: int) -> list[Explanation]:
    """Each of one player's tie-breaks, term by term."""
    explanations = []
    for position, name in enumerate(order):
        about = TIEBREAKS[name]
        if about.terms is None:
            groups = _level_groups(scores, figures_of(scores, order[:position]))
            tied = next(group for group in groups if player in group)
            terms, value = encounters(scores, player, set(tied)), places(scores, tied)[player]
            note = _direct_note(len(tied), total(term.value for term in terms), value)
        else:
            terms, note = about.terms(scores, player), ""
            value = figure(about.terms, scores, player)
        explanations.append(Explanation(name, about.label, about.description, value, terms, note))
    return explanations


def _level_groups(scores: Scores, figures: dict[int, dict[str, float]]) -> Iterable[list[int]]:
    groups = defaultdict(list)
    for player, own in figures.items():
        groups[scores.points[player], *own.values()].append(player)
    return groups.values()


def _direct_note(tied: int, scored: float, place: float) -> str:
    if tied == 1:
        return _("Nobody else is level at this point, so it is not needed.")
    start = ngettext(
        "{count} player is level at this point; this player scored {score} against them.",
        "{count} players are level at this point; this player scored {score} against them.",
        tied,
    ).format(count=tied, score=numeral(scored))
    if place:
        end = _("Their results against each other give place {place} of the {count}.")
    else:
        end = _("Their results against each other do not separate them.")
    return f"{start} {end.format(place=int(place), count=tied)}"
