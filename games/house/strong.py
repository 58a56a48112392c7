"""The strongest play that the house has for a position."""

from random import Random

from games.house.budget import Budget
from games.house.engines.choice import TINY, empty_cells, engine_for
from games.house.engines.window import SMALL
from games.house.kernels import WON
from games.rules import Game
from games.rules.values import Cell

ROOT_BREADTH = 40


def strong_move(game: Game, rng: Random, budget: Budget) -> Cell:
    """Play a proved win if there is one; else the best move found that is not proved to lose."""
    empties = empty_cells(game)
    engine = engine_for(game, budget)
    moves = engine.candidates(rng)[:ROOT_BREADTH]
    if len(moves) == 1 or (not game.moves and min(game.variant.width, game.variant.height) > 8):
        return moves[0]
    if empties <= TINY:
        engine.deepen(moves, Budget(), 1, range(TINY, TINY + 1))
        return moves[0]
    small = empties <= SMALL
    if win := engine.prove(engine.seat, budget, 0.3 if small else 0.1).move:
        return win
    first_choice = None
    while moves:
        score = engine.deepen(moves, budget, 0.3 if small else 0.85)
        choice = moves.pop(0)
        first_choice = first_choice or choice
        if game.variant.seats > 2 or score <= -WON:
            break
        if score >= WON or not engine.prove(1 - engine.seat, budget, 0.7, after=choice).wins:
            return choice
    assert first_choice
    return first_choice
