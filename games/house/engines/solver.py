"""Puts questions to the bitboard solver: who wins, by which move, and how soon."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from games.house.bitboards.position import Bitboards, threats
from games.house.bitboards.solver import reaches

SHORT_WIN = 7  # Stones. So short a win is found at once, where a search for any win may stray.


class Unsettled(Exception):
    """The budget ran out before the answer was found."""


class Position(NamedTuple):
    """As the kernels take it. A move is the bit of its cell."""

    mine: int
    taken: int
    empties: int

    def after(self, move: int) -> "Position":
        return Position(self.mine ^ self.taken, self.taken | move, self.empties - 1)


class Choice(NamedTuple):
    move: int
    value: int


class Solver:
    """Values are those of `bitboards.solver`. Call it while a budget is being spent on `state`."""

    def __init__(self, state: Bitboards, run: Callable[..., Any]) -> None:
        self.state, self.run = state, run

    def playable(self, at: Position) -> int:
        return (at.taken + int(self.state.bottom)) & int(self.state.board)

    def wins_at_once(self, at: Position) -> int:
        return self.run(threats, at.mine, at.taken) & self.playable(at)

    def danger(self, at: Position) -> int:
        return self.run(threats, at.mine ^ at.taken, at.taken)

    def reaches(self, at: Position, goal: int) -> bool:
        """Whether the position is worth at least `goal` to the mover."""
        if self.wins_at_once(at):
            return at.empties >= goal
        reached = self.run(reaches, at.mine, at.taken, self.danger(at), at.empties, goal)
        if self.state.nodes > self.state.limit:
            raise Unsettled
        return reached

    def keeps(self, at: Position, move: int, goal: int) -> bool:
        """Whether the move is worth at least `goal`."""
        if move & self.wins_at_once(at):
            return at.empties >= goal
        return not self.reaches(at.after(move), 1 - goal)

    def first_to_keep(self, at: Position, moves: list[int], goal: int) -> int:
        return next((move for move in moves if self.keeps(at, move, goal)), 0)

    def wins(self, at: Position, moves: list[int]) -> Iterator[Choice]:
        """A winning move, if there is one, and then perhaps a quicker. The last is the quickest."""
        shown = False
        for goal in range(at.empties, 0, -2):
            if at.empties - goal >= SHORT_WIN and not shown:
                if not (move := self.first_to_keep(at, moves, 1)):
                    return
                shown = True
                yield Choice(move, 1)
            if move := self.first_to_keep(at, moves, goal):
                yield Choice(move, goal)
                return

    def choices(self, at: Position, moves: list[int]) -> Iterator[Choice]:
        """Ever better moves, of which the last is the best and has its exact value.

        Win, draw or loss is settled first, as that costs least and matters most. Until its length
        is known, a win has the value 1 and a loss -1. Of equal moves, the earliest is taken.
        """
        win = None
        for win in self.wins(at, moves):
            yield win
        if win:
            return
        if move := self.first_to_keep(at, moves, 0):
            yield Choice(move, 0)
            return
        move, value = moves[0], 1 - at.empties
        yield Choice(move, -1)
        while value < -2 and (longer := self.first_to_keep(at, moves, value + 2)):
            move, value = longer, value + 2
            yield Choice(move, -1)
        yield Choice(move, value)

    def trickiest(self, at: Position, moves: list[int], value: int) -> int:
        """Of the moves that keep this draw or loss, the one most likely to get a wrong reply."""
        equals = [move for move in moves if self.keeps(at, move, value)]
        if len(equals) == 1:
            return equals[0]
        return max(equals, key=lambda move: self._risk(at.after(move), 1 if value else 0))

    def _risk(self, at: Position, goal: int) -> float:
        """The share of moves that fall short of `goal`, among those that do not lose soon."""
        moves, lasting = bits(self.playable(at)), min(0, SHORT_WIN - at.empties)
        plausible = [move for move in moves if self.keeps(at, move, lasting)]
        return sum(not self.keeps(at, move, goal) for move in plausible) / max(1, len(plausible))


def bits(cells: int) -> Iterator[int]:
    while cells:
        yield cells & -cells
        cells &= cells - 1
