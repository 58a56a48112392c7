"""Matches on the pure rules, in which each opening is played once from each side."""

from random import Random

from games.house import Budget
from games.house.engines.choice import engine_for
from games.rules import Game, IllegalMove

JUDGE_NODES = 20_000
BALANCED = 200


def balanced_opening(variant, rng):
    """A few random stones, after which house-strong finds neither side far ahead."""
    while True:
        game = Game(variant)
        row, col = rng.randint(3, max(3, variant.height - 4)), rng.randint(3, variant.width - 4)
        try:
            for _ in range(rng.randint(2, 4) if variant.gravity else rng.randint(3, 8)):
                drop = None if variant.gravity else row + rng.randint(-3, 3)
                game.play(drop, col + rng.randint(-3, 3))
        except IllegalMove:
            continue
        engine = engine_for(game, Budget(JUDGE_NODES))
        if abs(engine.deepen(engine.candidates(rng), Budget(JUDGE_NODES), 0.2)) < BALANCED:
            return [move[1:] for move in game.moves]


def score(variant, player, opponent, games=100):
    """`player`'s wins, draws and losses. Each side is a function of the game and a seed."""
    rng, tally = Random(1), [0, 0, 0]
    for pair in range(games // 2):
        opening = balanced_opening(variant, rng)
        for seat in (0, 1):
            game = Game.replay(variant, opening)
            while not game.outcome:
                game.play(*(player if game.to_move == seat else opponent)(game, pair))
            tally[{seat: 0, None: 1}.get(game.outcome.winner, 2)] += 1
    return tally
