"""A position that is given as stones on a board, with no game that led to it."""

from collections.abc import Sequence

from .game import Game
from .values import Move, Outcome
from .variant import Variant


class _Diagram(Game):
    def __reduce__(self) -> tuple[object, ...]:
        return set_up, (self.variant, self.moves, self.to_move or 0)


def set_up(variant: Variant, stones: Sequence[Move], to_move: int) -> Game:
    """A game of a plain variant without gravity, which goes on from these stones.

    Only the whole position is judged. Put down in another order than they were played, the stones
    may make a foul on the way, or a five that later grows too long to win.
    """
    game = _Diagram(variant)
    board = game.board
    constrained, board._constrained = board._constrained, False
    game._moves = [board._place(*stone) for stone in stones]
    game._empty_cells -= len(stones)
    game.to_move = to_move
    if not game._empty_cells:
        game._end(Outcome(None, "full_board"))
    for stone in stones:
        board._remove(*stone)
        board._place(*stone)
        if board._run is not None:
            game._end(Outcome(stone.seat, "line", tuple(map(board._grid.cell, board._run))))
            break
    board._constrained = constrained
    return game
