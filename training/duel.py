"""Whether new weights beat the old, by the sequential test of the site's own duels."""

from itertools import count
from random import Random

from games.house import Budget
from games.house.engines.pattern import PatternEngine
from games.rules import BUILT_IN, Game
from ratings.maths.sprt import Sprt, compare
from training.games import BREADTH, LONGEST_GAME, opening

TEST = Sprt(elo0=0, elo1=30)
NODES = 5000
# The test's estimate of the variance is poor until there are some pairs.
FEWEST_PAIRS, MOST_PAIRS = 20, 1000


def _points(game: Game, kinds: tuple[type[PatternEngine], type[PatternEngine]]) -> int:
    """Black's, in halves."""
    while game.legal_moves() and len(game.moves) < LONGEST_GAME:
        engine = kinds[len(game.moves) % 2](game, compiled=True)
        moves = engine.candidates(Random(0))[:BREADTH]
        if len(moves) > 1:
            engine.deepen(moves, Budget(NODES), 1)
        game.play(*moves[0])
    return {0: 2, None: 1, 1: 0}[game.outcome.winner if game.outcome else None]


def beats(new: type[PatternEngine], old: type[PatternEngine], slug: str, seed: str) -> bool:
    counts, rng = [0] * 5, Random(seed)
    for pairs in count(1):
        start = opening(BUILT_IN[slug], rng, NODES, 110)
        black, white = (Game.replay(start.variant, start.steps) for _ in range(2))
        counts[_points(black, (new, old)) + 2 - _points(white, (old, new))] += 1
        if pairs >= MOST_PAIRS or (pairs >= FEWEST_PAIRS and TEST.decide(counts)):
            break
    lead = compare(counts)
    assert lead
    print(f"{slug}: pairs {counts}, {lead.elo:+.0f} Elo ({lead.low:+.0f} to {lead.high:+.0f})")
    return TEST.decide(counts) == "H1"
