"""Rank by points, then by each tie-break in the organiser's order."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..formats.scoresheet import Scoresheet, total
from .catalogue import TIEBREAKS
from .encounter import encounters, separate, split_by
from .terms import TERMS, Scores, Term, figure

_DIRECT = "direct_encounter"


@dataclass(frozen=True)
class Ranked:
    """Under `direct_encounter` stands the place among those tied, or 0 if it parted nobody."""

    rank: int
    player: int
    points: float
    game_points: float
    tiebreaks: dict[str, float]


@dataclass(frozen=True)
class Explanation:
    """The counted terms add up to `value`, except for direct encounter, which has a `note`."""

    name: str
    label: str
    description: str
    value: float
    terms: tuple[Term, ...]
    note: str = ""


def rank(sheet: Scoresheet, order: Sequence[str], *, swiss: bool) -> list[Ranked]:
    """Best first. Players who stay level share a rank (1, 2, 2, 4) and stand in seed order."""
    scores = Scores(sheet, swiss)
    groups, values = _break_ties(scores, order)
    ranking: list[Ranked] = []
    for group in groups:
        place = len(ranking) + 1
        for player in group:
            games = total(line.game_points for line in scores.cards[player])
            figures = {name: column[player] for name, column in values.items()}
            ranking.append(Ranked(place, player, scores.points[player], games, figures))
    return ranking


def explain(
    sheet: Scoresheet, order: Sequence[str], player: int, *, swiss: bool
) -> list[Explanation]:
    """Each of one player's tie-breaks, term by term."""
    scores = Scores(sheet, swiss)
    explanations = []
    for position, name in enumerate(order):
        if name == _DIRECT:
            groups, _ = _break_ties(scores, order[:position])
            tied = next(group for group in groups if player in group)
            terms = encounters(scores, player, set(tied))
            value = _places(separate(scores, tied))[player]
            note = _direct_note(len(tied), total(term.value for term in terms), value)
        else:
            terms, note = TERMS[name](scores, player), ""
            value = figure(name, scores, player)
        about = TIEBREAKS[name]
        explanations.append(
            Explanation(name, about.label, about.description, value, tuple(terms), note)
        )
    return explanations


def _break_ties(
    scores: Scores, order: Sequence[str]
) -> tuple[list[list[int]], dict[str, dict[int, float]]]:
    groups = split_by(list(scores.cards), scores.points.__getitem__)
    values: dict[str, dict[int, float]] = {}
    for name in order:
        if name == _DIRECT:
            parted = [separate(scores, group) for group in groups]
            column = {player: at for parts in parted for player, at in _places(parts).items()}
        else:
            column = {player: figure(name, scores, player) for player in scores.cards}
            parted = [split_by(group, column.__getitem__) for group in groups]
        values[name] = column
        groups = [part for parts in parted for part in parts]
    return groups, values


def _places(parts: list[list[int]]) -> dict[int, float]:
    places: dict[int, float] = {}
    for part in parts:
        places |= dict.fromkeys(part, len(places) + 1 if len(parts) > 1 else 0)
    return places


def _direct_note(tied: int, scored: float, place: float) -> str:
    if tied == 1:
        return "Nobody else is level at this point, so it is not needed."
    start = f"{tied} players are level at this point; this player scored {scored:g} against them."
    if place:
        return f"{start} Their results against each other give place {place:g} of the {tied}."
    return f"{start} Their results against each other do not separate them."
