"""The training command fits what the search computes."""

from random import Random

import numpy as np
import pytest

from games.house.engines.pattern import PatternEngine
from games.house.kernels import CELL, CELL_BITS
from games.house.layers import ODDS
from games.house.patterns.network import evaluate
from games.house.patterns.ordering import NEUTRAL, ORDER_ODDS
from games.rules import BUILT_IN, Game
from ratings.maths.sprt import Sprt
from training import duel, judging, ordering
from training.__main__ import engine_with
from training.fitting import rounded
from training.games import Played, Turn, self_play
from training.samples import Kinds, samples, targets


@pytest.fixture(scope="module")
def played(compiled):
    return self_play("renju", "1", 300)


def shaken(arrays, rng):
    """Random weights, with a row for each seat."""
    return {
        name: array + rng.normal(0, 0.1, array.repeat(2, 0).shape) for name, array in arrays.items()
    }


def nothing(weights):
    return {name: 0 * array for name, array in weights.items()}


def test_a_seed_gives_its_game_again(played):
    assert self_play("renju", "2", 300) != played == self_play("renju", "1", 300)


def test_a_target_looks_ahead_only_along_best_moves():
    moves, turns = [(0, 0), (1, 1), (2, 2)], [Turn(1, 0, (1, 1)), Turn(2, 10**8, (2, 2))]
    assert targets(Played("gomoku", moves, turns)) == pytest.approx([0.15, 1])
    turns[0] = Turn(1, 0, (5, 5))
    assert targets(Played("gomoku", moves, turns)) == pytest.approx([0.5, 1])


@pytest.mark.parametrize("turn", [2, 3])
def test_the_search_computes_the_model_that_is_fitted(played, turn):
    rng, kinds = np.random.default_rng(1), Kinds()
    network, order = shaken(judging.start(rng), rng), shaken(ordering.start(), rng)
    asked = played.turns[turn]
    (sample,) = samples([played._replace(turns=[asked])], kinds)
    spread = 1 + sample.counts[0] / 2
    kind = engine_with({"renju": rounded(judging.scaled(network, spread) | ordering.scaled(order))})
    engine = kind(Game.replay(BUILT_IN["renju"], played.moves[: asked.stones]))

    batch = judging.batch([sample._replace(target=0)], spread)
    loss = judging.slopes(network, batch, nothing(network))
    assert np.logaddexp(0, evaluate(engine.state) / ODDS) == pytest.approx(loss, abs=0.02)

    listed = [engine.state.moves[rank] for rank in range(len(engine.candidates(Random(0))))]
    odds = {move & CELL: np.exp(((move >> CELL_BITS) - NEUTRAL) / ORDER_ODDS) for move in listed}
    chance = odds[engine.grid.index(*asked.best)] / sum(odds.values())
    loss = ordering.slopes(order, ordering.batch([sample], kinds.features), nothing(order))
    assert -np.log(chance) == pytest.approx(loss, abs=0.03)


@pytest.mark.parametrize("model", [judging, ordering])
def test_the_gradient_is_that_of_the_loss(played, model):
    rng, kinds = np.random.default_rng(1), Kinds()
    found = [sample for sample in samples([played], kinds) if sample.seat]
    if model is judging:
        start, batch = judging.start(rng), judging.batch(found, judging.spread_of(found))
    else:
        start, batch = ordering.start(), ordering.batch(found, kinds.features)
    weights = shaken(start, rng)
    gradient = nothing(weights)
    loss = model.slopes(weights, batch, gradient)
    for name, array in weights.items():
        step = rng.normal(0, 1e-7, array.shape)
        moved = model.slopes(weights | {name: array + step}, batch, nothing(weights))
        assert moved - loss == pytest.approx((gradient[name] * step).sum(), rel=0.01)


def test_a_duel_keeps_the_learnt_weights_over_none(compiled, monkeypatch):
    monkeypatch.setattr(duel, "NODES", 200)
    monkeypatch.setattr(duel, "TEST", Sprt(0, 200))
    monkeypatch.setattr(duel, "FEWEST_PAIRS", 5)
    untaught = engine_with({"freestyle": {}})
    assert duel.beats(PatternEngine, untaught, "gomoku", "1")
    assert not duel.beats(untaught, PatternEngine, "gomoku", "1")
