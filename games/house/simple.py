"""How house-random, house-easy and house-medium play.

They are the usual references of a graded contest, so grades rest on their moves staying the same.
"""

from random import Random

from games.house.budget import Budget
from games.house.engines.window import WindowEngine
from games.rules import Game
from games.rules.values import Cell

EASY_BLOCKS = 0.8
EASY_CHOICES = 9
MEDIUM_CHOICES = 12


def random_move(game: Game, rng: Random, budget: Budget) -> Cell:
    return rng.choice(game.legal_moves())


def easy_move(game: Game, rng: Random, budget: Budget) -> Cell:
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


def medium_move(game: Game, rng: Random, budget: Budget) -> Cell:
    """Looks as far as the reply to its move, and follows forced blocks to their end."""
    variant = game.variant
    engine = WindowEngine(game)
    moves = engine.candidates(rng)[:MEDIUM_CHOICES]
    if len(moves) > 1:
        # On the smallest boards, seeing the reply would already be perfect play.
        depth = 1 if variant.width * variant.height <= 16 else 3 if variant.gravity else 2
        engine.deepen(moves, budget, 1, range(1, depth + 1))
    return moves[0]
