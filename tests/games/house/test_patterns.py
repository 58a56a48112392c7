"""The pattern search's bookkeeping, and its table from one search to the next."""

from random import Random

import pytest

from games.house import Budget
from games.house.engines.choice import engine_for
from games.house.engines.pattern import PatternEngine
from games.house.patterns.network import evaluate
from games.house.patterns.position import lift, place
from games.house.patterns.state import CODE_SHIFT, THREAT
from games.rules import BUILT_IN, Game, Variant
from tests.games.house.oracle import late_position
from tests.games.rules.variants import named

GOMOKU = BUILT_IN["gomoku"]
QUIET = Game.replay(GOMOKU, named("h8 h9 j10 i9 h11 f9", GOMOKU))


def seen(engine):
    state = engine.state
    slots = [2 * index + seat for index in engine.grid.indexes for seat in (0, 1)]
    shapes = [(state.traits[slot] >> CODE_SHIFT, state.traits[slot] & THREAT) for slot in slots]
    # Taken cells are counted as threat 0, which nothing reads.
    return shapes, state.threat_counts[2:], evaluate(state)


@pytest.mark.parametrize(
    "variant",
    [Variant(9, 8, 5, "renju"), Variant(3, 12, 4), Variant(8, 8, 5, "caro"), Variant(8, 8, 6)],
    ids=str,
)
def test_stones_placed_and_lifted_leave_what_a_fresh_start_finds(variant):
    game = late_position(variant, Random(1), empties=variant.width * variant.height - 12)
    cells = game.move_list
    fresh = [seen(PatternEngine(Game.replay(variant, cells[:count]))) for count in (4, 12)]
    engine = PatternEngine(Game.replay(variant, cells[:4]))
    # Black's stones and White's each come in the opposite order.
    later = [engine.grid.index(*cells[at]) for at in (10, 11, 8, 9, 6, 7, 4, 5)]
    for index in later:
        engine.run(place, index)
    assert seen(engine) == fresh[1] != fresh[0]
    for index in reversed(later):
        engine.run(lift, index)
    assert seen(engine) == fresh[0]


def test_a_position_is_judged_alike_on_a_larger_board():
    larger = Game.replay(Variant(40, 30, 5), [(r + 8, c + 13) for r, c in QUIET.move_list])
    centred = Game.replay(Variant(21, 21, 5), [(r + 3, c + 3) for r, c in QUIET.move_list])
    assert evaluate(PatternEngine(larger).state) == evaluate(PatternEngine(centred).state)


def nodes_searched(budget):
    engine = engine_for(QUIET, budget)
    engine.deepen(engine.candidates(Random(0))[:20], budget, 1, range(14, 15))
    return engine.state.nodes


def test_only_a_search_that_time_alone_limits_uses_the_last_ones_table(compiled):
    first = nodes_searched(Budget())
    assert nodes_searched(Budget(seconds_left=lambda: 600)) < first / 2
    assert nodes_searched(Budget(10**7, seconds_left=lambda: 600)) == first
    assert nodes_searched(Budget(10**7)) == first


def test_a_pass_makes_another_position_for_the_table():
    variant = Variant(15, 15, 5, "renju", passing=True, fouls="lose")
    steps = QUIET.move_list
    hashes = [
        PatternEngine(Game.replay(variant, [*steps, *passes]), repeatable=False).state.hash
        for passes in ([], ["pass"], [])
    ]
    assert hashes[0] == hashes[2] != hashes[1]
