"""Direct encounter (FIDE C.07, article 6): it orders a tied group and has no figure of its own."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from itertools import accumulate, groupby

from games.rules.words import ngettext
from tournaments.scoring.scoresheet import CardLine, total
from tournaments.scoring.tiebreaks.terms import Scores, Term, outcome_label


def encounters(scores: Scores, player: int, tied: Collection[int]) -> list[Term]:
    """The player's games against the others; several against one opponent count as their mean."""
    by_opponent = defaultdict(list)
    for line in scores.cards[player]:
        if line.opponent in tied and scores.is_game(line):
            by_opponent[line.opponent].append(line)
    return [
        Term(
            line.round,
            line.opponent,
            line.points / len(lines),
            word=partial(_note, line, len(lines)),
        )
        for lines in by_opponent.values()
        for line in lines
    ]


def _note(line: CardLine, meetings: int) -> str:
    if meetings == 1:
        return outcome_label(line)
    # Translators: {outcome} is a label such as "win".
    return ngettext(
        "{outcome}, one of {count} meeting, which is averaged",
        "{outcome}, one of {count} meetings, which are averaged",
        meetings,
    ).format(outcome=outcome_label(line), count=meetings)


def places(scores: Scores, group: list[int]) -> dict[int, float]:
    """Each player's place in a tied group, or 0 for all if nothing separates them.

    The rule applies again to each part that it leaves level.
    """
    placed: dict[int, float] = {}
    pending = [group]
    while pending:
        part = pending.pop()
        if len(part) > 1 and len(parts := _separate_once(scores, part)) > 1:
            pending.extend(reversed(parts))
        else:
            placed |= dict.fromkeys(part, 0 if part is group else len(placed) + 1)
    return placed


def _separate_once(scores: Scores, group: list[int]) -> list[list[int]]:
    tied = set(group)
    scored, unmet = {}, {}
    for player in group:
        terms = encounters(scores, player, tied)
        scored[player] = total(term.value for term in terms)
        unmet[player] = len(group) - 1 - len({term.opponent for term in terms})
    order = sorted(group, key=scored.__getitem__, reverse=True)
    if not any(unmet.values()):
        return [list(level) for _, level in groupby(order, scored.__getitem__)]
    # Not all have met: a player leads only if nobody could catch up by winning the missing games.
    best_case = [total([scored[player], unmet[player] * scores.worth.win]) for player in order]
    best_from = list(accumulate(reversed(best_case), max))[::-1]
    clear = 0
    while clear < len(order) - 1 and scored[order[clear]] > best_from[clear + 1]:
        clear += 1
    return [*([player] for player in order[:clear]), order[clear:]]
