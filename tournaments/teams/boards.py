"""From two line-ups to the boards of a team match, and from their results to its own.

A side is a place in the team match's lineup: 0 or 1.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from tournaments.scoring import match_score
from tournaments.scoring.results import Result, forfeit_by, parse

Results = tuple[str | None, ...]


class Board(NamedTuple):
    number: int
    sides: Sequence[int]
    """The side of each of its players, the first mover first. One alone has no opponent."""
    results: Sequence[str | None] = ()

    def from_side_0(self, games: int) -> Results:
        """A result for each game, as side 0 sees it."""
        if len(self.sides) == 1:
            return (str(forfeit_by([side not in self.sides for side in (0, 1)])),) * games
        known = [*self.results, *[None] * games][:games]
        if self.sides[0] == 0:
            return tuple(known)
        return tuple(text and str(Result(parse(text, 2).places[::-1])) for text in known)


def seat(line_ups: Sequence[Sequence[int]], first_side: int) -> dict[int, list[int]]:
    """Each board's players, the first mover first. `first_side` moves first on the odd boards."""
    boards = {}
    for index, players in enumerate(zip_longest(*line_ups)):
        leads = (first_side + index) % 2
        boards[index + 1] = [p for p in (players[leads], players[1 - leads]) if p is not None]
    return boards


def score(boards: Sequence[Board], games: int) -> tuple[Results, Result | None]:
    """The results of all games, and of the team match once it is over.

    A team forfeits it only if none of its players came.
    """
    results = tuple(text for board in boards for text in board.from_side_0(games))
    return results, match_score.score(results, match_score.MatchRules(games=len(results))).result


def break_tie(boards: Sequence[Board], games: int) -> tuple[int, str] | None:
    """The side that takes a level match, and by which rule; None if every board is level.

    Both rules are from FIDE C.07: board count, and then bottom board elimination.
    """
    leads = {}
    for board in boards:
        first, second = match_score.game_points(board.from_side_0(games), 2)
        leads[board.number] = first - second
    if board_count := sum(number * lead for number, lead in leads.items()):
        return int(board_count > 0), "board_count"
    for number in sorted(leads, reverse=True):
        # The totals are level, so whoever won the lowest decided board is behind without it.
        if leads[number]:
            return int(leads[number] > 0), "bottom_board"
    return None
