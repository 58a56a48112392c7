"""The four house players."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from games.house.budget import UNLIMITED, Budget
from games.house.engines.choice import TINY, empty_cells, engine_for
from games.house.engines.window import WindowEngine
from games.house.procedures import procedure_step
from games.house.strong import strong_move
from games.rules import Game
from games.rules.values import PASS, Cell, Step

EASY_BLOCKS = 0.8
EASY_CHOICES = 9
MEDIUM_CHOICES = 12
# Grades rest on this figure: changing it changes how every reference plays.
REFERENCE_NODES = 100_000
# Enough to see the reply to each stone. A shallower search favours whoever places the next one.
QUICK_PROCEDURE_NODES = 300


def _easy(game: Game, rng: Random, budget: Budget) -> Cell:
    """Takes a win, usually blocks one, and otherwise plays somewhere plausible."""
    engine = WindowEngine(game)
    if win := engine.winning_cell(engine.seat):
        return win
    legal = game.legal_moves()
    seats, staying = game.variant.seats, game.seats_in()
    rivals = [(engine.seat + ahead) % seats for ahead in range(1, seats)]
    threats = [engine.winning_cell(rival) for rival in rivals if rival in staying]
    blocks = [cell for cell in threats if cell and cell in legal]
    if not blocks:
        return rng.choice(engine.candidates(rng)[:EASY_CHOICES])
    return blocks[0] if rng.random() < EASY_BLOCKS else rng.choice(legal)


def _medium(game: Game, rng: Random, budget: Budget) -> Cell:
    """Looks as far as the reply to its move, and follows forced blocks to their end."""
    variant = game.variant
    engine = WindowEngine(game)
    moves = engine.candidates(rng)[:MEDIUM_CHOICES]
    if len(moves) > 1:
        # On the smallest boards, seeing the reply would already be perfect play.
        depth = 1 if variant.width * variant.height <= 16 else 3 if variant.gravity else 2
        engine.deepen(moves, budget, 1, range(1, depth + 1))
    return moves[0]


def _strong(game: Game, rng: Random, budget: Budget) -> Step:
    if PASS in game.choices and game.steps[-1] == PASS:
        engine = engine_for(game, budget)
        if engine.prove(1 - engine.seat, budget, 0.1).wins:
            return PASS  # A second pass draws the game that it would lose.
    return strong_move(game, rng, budget)


class Level(NamedTuple):
    move: Callable[[Game, Random, Budget], Step]
    procedure_nodes: int | None  # For a step of an opening procedure; None leaves it to chance.


LEVELS = {
    "house-random": Level(lambda game, rng, budget: rng.choice(game.legal_moves()), None),
    "house-easy": Level(_easy, QUICK_PROCEDURE_NODES),
    "house-medium": Level(_medium, QUICK_PROCEDURE_NODES),
    "house-strong": Level(_strong, UNLIMITED),
}


def choose_move(level: str, game: Game, seed: int | str, budget: Budget) -> Step:
    """A legal step for the player on turn. The same seed and node budget give the same step."""
    if game.to_move is None:
        raise ValueError("The game is over.")
    (move, nodes), rng = LEVELS[level], Random(f"{seed}:{len(game.steps)}")
    if game.phase and nodes is not None:
        return procedure_step(game, rng, Budget(min(budget.nodes, nodes), budget.seconds_left))
    if game.choices and not game.legal_moves():
        return rng.choice(game.choices)
    return move(game, rng, budget)


def reference_step(level: str, game: Game, seed: str) -> Step:
    """The level's step in a hosted event. No clock is read, so a busy machine changes nothing."""
    return choose_move(level, game, seed, Budget(nodes=REFERENCE_NODES))


def reflex_move(level: str, game: Game, seed: int | str) -> Step:
    """The level's move when there is no time to search: a win, a block or what looks best."""
    if level == "house-strong" and empty_cells(game) > TINY:
        level = "house-medium"
    return choose_move(level, game, seed, Budget(nodes=0))
