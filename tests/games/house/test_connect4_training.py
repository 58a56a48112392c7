"""The Connect Four trainer labels positions truly, and fits what the search computes."""

from random import Random

import numpy as np
import pytest

from games.house import Budget
from games.house.bitboards.judgement import judge
from games.house.engines.base import install
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.solver import Position
from games.rules import BUILT_IN, Game
from training.connect4 import network
from training.connect4.__main__ import accuracy, gather, played
from training.connect4.games import result_of
from training.connect4.harvest import UNBEATEN


@pytest.fixture
def engine(compiled):
    class Own(BitboardEngine):
        """It has a state of its own, so its weights reach no other test."""

    engine = Own(Game(BUILT_IN["connect4"]), compiled=True)
    engine.state.mirrored = False
    return engine


def position(example):
    mine, taken, *_ = example.tolist()
    return Position(mine, taken, 42 - taken.bit_count())


def test_examples_and_their_mirror_images_have_the_solvers_values(engine):
    found = gather(engine, 5, seed=1)
    late = found[np.bitwise_count(found["taken"]) >= 20][::20]
    assert {0, 1} < set(late["worth"])
    with Budget().spend(engine.state, 1):
        for example in (*late, *network.mirrored(engine.state, late)):
            result = result_of(engine.solver, position(example))
            if example["exact"]:
                assert result == example["worth"]
            elif example["worth"] == np.float32(UNBEATEN):
                assert result >= 0.5


def test_the_trainer_sees_the_planes_that_the_search_does(engine):
    found = played(engine, 2, Random(1))
    for example, planes in zip(found, network.planes_of(engine.state, found), strict=True):
        at = position(example)
        engine.run(judge, at.mine, at.taken, engine.solver.danger(at), at.empties)
        assert list(engine.state.planes) == list(planes)


def test_the_search_knows_what_was_fitted(engine):
    found = played(engine, 20, Random(1))
    assert accuracy(engine, found) > 0.75
    found["worth"] = 1 - found["worth"]
    install(engine.state, network.fit(engine.state, found, 100, np.random.default_rng(1)))
    assert accuracy(engine, found) > 0.95
