"""Which of the searches takes a position."""

from games.house import native
from games.house.budget import Budget
from games.house.engines.base import Engine
from games.house.engines.bitboard import SOLVABLE, BitboardEngine
from games.house.engines.pattern import PatternEngine
from games.house.engines.window import SMALL, WindowEngine
from games.rules import Game

TINY = 9  # So few empty cells are solved in milliseconds, whatever the budget and uncompiled.
WORTH_COMPILING = 20_000  # A smaller node budget is spent sooner than numba is imported.
BITBOARD_PACE = 5  # About so many of its nodes take as long as one of another search's.
SOLVING_NODES = 200_000_000  # Only a backstop: far more than a solvable position takes.


def empty_cells(game: Game) -> int:
    return game.variant.width * game.variant.height - len(game.moves)


def is_solvable(game: Game) -> bool:
    """Whether the bitboard solver can be relied on to settle the position in a second or two."""
    return BitboardEngine.plays(game.variant) and empty_cells(game) <= SOLVABLE


def nodes_for_proof(game: Game, nodes: int) -> int:
    """What to allow a proof that would get `nodes` in other variants."""
    if is_solvable(game):
        return max(nodes, SOLVING_NODES)
    return nodes * BITBOARD_PACE if BitboardEngine.plays(game.variant) else nodes


def engine_for(game: Game, budget: Budget) -> Engine:
    """The better search for this position, compiled if that is ready in time."""
    empties = empty_cells(game)
    # Only the pattern search knows the forbidden points; only the window search proves draws.
    patterns = game.variant.win_rule.has_fouls or empties > SMALL
    kind: type[Engine]
    kind = PatternEngine if patterns and PatternEngine.plays(game.variant) else WindowEngine
    if BitboardEngine.plays(game.variant):
        kind = BitboardEngine
    if empties <= TINY or budget.nodes < WORTH_COMPILING:
        return kind(game)
    patience = None if budget.seconds_left is None else max(0, budget.seconds_left() / 2)
    compiled = native.build(kind.program).ready(patience)
    # A limit on positions sets a level's strength, which a stronger search's table would raise.
    return kind(game, compiled, repeatable=not budget.by_time_alone)
