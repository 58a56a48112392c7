"""The positions of a game that make good puzzles."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from games.rules import Game, IllegalMove, Variant
from games.rules.values import Cell
from study import canonical
from study.puzzles.solver import FoursOnly, OutOfNodes, Solver
from study.puzzles.threats import FIVE, Threats, is_solvable

SHORTEST, LONGEST = 2, 6
GAME_NODES = 150_000
POSITION_NODES = 30_000
# Of a puzzle's first moves, at most this many are neither seen to win nor seen to lose.
MOST_UNCLEAR = 4
_QUICKLY = 4  # Wins of up to this length are quick to find or to rule out.
_FOURS_NODES = 2000
# The house solves Connect Four from here on, so that it can judge every move.
_FEWEST_FALLEN_STONES = 14


class Found(NamedTuple):
    """A position by its moves, and the best play from it up to the winning stone."""

    moves: Sequence[Cell]
    solution: Sequence[Cell]

    @property
    def length(self) -> int:
        return (len(self.solution) + 1) // 2


def has_puzzles(variant: Variant) -> bool:
    return is_solvable(variant) and 30 <= variant.width * variant.height <= 400


def best_puzzle(variant: Variant, moves: Sequence[Cell]) -> Found | None:
    """The longest. Others of one game are mostly its later stages, and would give it away."""
    return max(puzzles_in(variant, moves), key=lambda found: found.length, default=None)


def puzzles_in(variant: Variant, moves: Sequence[Cell]) -> Iterator[Found]:
    """From the game's end backwards, until GAME_NODES are spent."""
    game, nodes = Game(variant), GAME_NODES
    with suppress(IllegalMove):  # Where fouls lose, the last move may be one.
        for move in moves:
            game.play(*move)
    while nodes > 0 and len(game.moves) > (_FEWEST_FALLEN_STONES if variant.gravity else 4):
        game.undo()
        assert game.to_move is not None
        allowed = min(nodes, POSITION_NODES) // 2
        mine, theirs = (Solver(game, seat, allowed) for seat in (game.to_move, 1 - game.to_move))
        with suppress(OutOfNodes):
            if solution := _solution(game, mine, theirs):
                yield Found(moves[: len(game.moves)], solution)
        # Setting the searches up costs about as much as two nodes for each stone.
        nodes -= 2 * allowed - mine.nodes - theirs.nodes + 2 * len(game.moves)


def _solution(game: Game, mine: Solver, theirs: Solver) -> list[Cell] | None:
    threats = Threats(game)
    if (threats.of(0, FIVE) | threats.of(1, FIVE)) & threats.open_cells():
        return None  # The first move would be plain to see.
    if not game.variant.gravity:
        # Unless the opponent threatens to win too, an idle move can hardly ever be refuted.
        theirs.skip_turn()
        threatened = theirs.length(3)
        theirs.skip_turn()
        if not threatened:
            return None
    length = mine.length(_longest_to_try(game))
    if length is None or length < SHORTEST or not _is_clear(game, mine, theirs, length):
        return None
    return mine.line(length)


def _longest_to_try(game: Game) -> int:
    """To rule out a long win is slow, so one is sought only where fours alone lead to one."""
    assert game.to_move is not None
    if game.variant.gravity or FoursOnly(game, game.to_move, _FOURS_NODES).length(LONGEST):
        return LONGEST
    return _QUICKLY


def _is_clear(game: Game, mine: Solver, theirs: Solver, length: int) -> bool:
    """Whether a move can be wrong, and nearly every move can be judged."""
    legal, wrong, unclear = game.legal_moves(), 0, 0
    for cell in legal:
        theirs.play(cell)
        loses = theirs.length(_QUICKLY if game.variant.gravity else 3)
        theirs.take_back(cell)
        if loses:
            wrong += 1
        else:
            mine.play(cell)
            unclear += not mine.length(min(length, _QUICKLY))
            mine.take_back(cell)
        if unclear > MOST_UNCLEAR:
            return False
    return wrong > 0 and wrong >= unclear - 1


def digest(variant: Variant, moves: Sequence[Cell]) -> int:
    """Equal for positions that are turned or mirrored, whatever the order of their moves.

    A key is the least of several hashes, so keys crowd together. Hashed again, they spread evenly,
    which the choice of the daily puzzle needs.
    """
    key = canonical.node_after(canonical.board_of(0, variant), moves).key
    text = repr((variant.width, variant.height, variant.k, variant.rule, variant.gravity, key))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
