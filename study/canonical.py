"""One key for all the ways in which a position can be turned or reached, and one for each move.

The keys are stored. A change to them, or to DEPTH, needs a migration that indexes every game anew.
A puzzle's digest is made from its key, so that migration must work those out again too.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from operator import xor

from games import rules
from games.rules.symmetry import TURNS
from games.rules.values import Cell

# The explorer knows the positions before each of a game's first DEPTH moves.
DEPTH = 20
# A move is its cell's number in reading order, or one of these.
PASS = -1
NO_MOVE = -2  # The game ended here, or a seat left it.


def number_of(cell: Cell | None, variant: rules.Variant) -> int:
    """None is a pass, as in a game's list of moves."""
    if cell is None:
        return PASS
    row, col = cell
    if not (0 <= row < variant.height and 0 <= col < variant.width):
        raise ValueError(f"{cell} is off the board.")
    return row * variant.width + col


def cell_of(move: int, variant: rules.Variant) -> Cell | None:
    return None if move == PASS else divmod(move, variant.width)


class Board:
    """A variant's board, under each of its symmetries."""

    def __init__(self, variant_id: int, variant: rules.Variant) -> None:
        self.variant_id, self.variant = variant_id, variant
        bottom, right = variant.height - 1, variant.width - 1
        turns = [
            turn
            for turn in TURNS
            if abs(turn(bottom, right)[0]) == bottom  # An oblong cannot lie on its side,
            and (not variant.gravity or turn(1, 0) == (1, 0))  # and down must stay down.
        ]
        # Offsets from the centre are doubled, so that they are whole numbers on any board.
        numbers = {
            (2 * row - bottom, 2 * col - right): number_of((row, col), variant)
            for row in range(variant.height)
            for col in range(variant.width)
        }
        # By cell, where each symmetry takes it.
        self.images = [[numbers[turn(*offset)] for turn in turns] for offset in numbers]
        # By seat and cell, the hash of that stone under each symmetry.
        self.stones = []
        for seat in range(variant.seats):
            hashes = [self._hash("stone", seat, cell) for cell in range(len(numbers))]
            self.stones.append([[hashes[cell] for cell in images] for images in self.images])
        # By seat, and by the passes in a row that came before its turn.
        self.turns = [
            [self._hash("turn", seat, passes) for passes in range(3)]
            for seat in range(variant.seats)
        ]

    def _hash(self, *parts: object) -> int:
        text = " ".join(map(str, (self.variant_id, *parts))).encode()
        return int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)

    def seat_of(self, ply: int) -> int:
        """The colour of a game's move, counted from 0. The first turn has only one stone."""
        stones = self.variant.stones_per_turn
        return (ply + stones - 1) // stones % self.variant.seats


board_of = lru_cache(maxsize=64)(Board)


class Node:
    """A position: its stones, the colour that is due, and the passes that were just made."""

    __slots__ = ("_least", "_passes", "_turned", "board", "key", "ply", "seat")

    def __init__(
        self, board: Board, turned: list[int] | None = None, ply: int = 0, passes: int = 0
    ) -> None:
        self.board, self.ply, self.seat, self._passes = board, ply, board.seat_of(ply), passes
        # The stones' Zobrist hash under each symmetry. The least of these is the same however the
        # position was turned to begin with.
        self._turned = turned or [0] * len(board.images[0])
        self._least = min(self._turned)
        self.key = self._least ^ board.turns[self.seat][min(passes, 2)]

    def key_of(self, move: int) -> int:
        """Equal for the moves that the position's own symmetry makes alike."""
        if move < 0:
            return move
        images, turned, least = self.board.images[move], self._turned, self._least
        if turned.count(least) == 1:
            return images[turned.index(least)]
        return min(image for image, stones in zip(images, turned, strict=True) if stones == least)

    def after(self, move: int) -> "Node":
        board = self.board
        if move == PASS:
            return Node(board, self._turned, self.ply + 1, self._passes + 1)
        turned = list(map(xor, self._turned, board.stones[self.seat][move]))
        return Node(board, turned, self.ply + 1)


def node_after(board: Board, moves: Iterable[Cell | None]) -> Node:
    node = Node(board)
    for cell in moves:
        node = node.after(number_of(cell, board.variant))
    return node


# A game's move from a position: the keys of the position and of the move, and `again`. That says
# whether the game is also listed here under another move, so that it must not be counted twice.
Passage = tuple[int, int, bool]


def passages(board: Board, moves: Sequence[int]) -> Iterator[Passage]:
    """Those of a game. It needs the first DEPTH + 1 moves at most.

    The two stones of one turn have no order, so the game passes through the position after each.
    """
    moves, node = [*moves, NO_MOVE], Node(board)
    swapped: tuple[Node, int] | None = None
    for ply, move in enumerate(moves[:DEPTH]):
        position, played = node.key, node.key_of(move)
        yield position, played, False
        if swapped:
            other, first = swapped
            if (other.key, other.key_of(first)) != (position, played):
                yield other.key, other.key_of(first), other.key == position
            swapped = None
        if move == NO_MOVE:
            return
        if board.variant.stones_per_turn == 2 and _could_lead(node, move, second := moves[ply + 1]):
            if node.key_of(second) != played:
                yield position, node.key_of(second), True
            swapped = node.after(second), move
        node = node.after(move)


def _could_lead(node: Node, first: int, second: int) -> bool:
    """Whether these are the stones of one turn, and could have been placed the other way round."""
    variant = node.board.variant
    stacked = variant.gravity and first - second == variant.width
    return second != NO_MOVE and node.board.seat_of(node.ply + 1) == node.seat and not stacked
