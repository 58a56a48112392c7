"""Compiled kernels check no index and let numbers wrap, so they are run here with both checked."""

from random import Random

import numpy as np
import pytest

from games.house import Budget
from games.house.engines import base
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.pattern import PatternEngine
from games.house.engines.window import WindowEngine
from games.house.kernels import Array
from games.rules import Variant
from tests.games.house.oracle import late_position


class Checked(dict):
    """An interpreted array that refuses what a compiled one would silently get wrong."""

    def __init__(self, array):
        limits = np.iinfo(array.dtype)
        self.indexes, self.numbers = range(array.length), range(limits.min, limits.max + 1)

    def __missing__(self, index):
        assert index in self.indexes
        return 0

    def __setitem__(self, index, number):
        if isinstance(index, slice):
            for at, each in enumerate(number):
                self[at] = each
        else:
            assert index in self.indexes
            assert int(number) in self.numbers
            super().__setitem__(index, number)


@pytest.fixture
def checked(monkeypatch):
    monkeypatch.setattr(Array, "interpreted", lambda array: Checked(array))
    monkeypatch.setattr(base._states, "state_for", base._new_state)


def findings(engine):
    moves, budget = engine.candidates(Random(0))[:8], Budget(160)
    score = engine.deepen(moves, budget, 0.5)
    proofs = [engine.prove(seat, budget, 0.5) for seat in (0, 1)]
    return moves, score, proofs, budget.nodes


@pytest.mark.parametrize(
    ("kind", "variant", "stones"),
    [
        (PatternEngine, Variant(3, 20, 6), 20),
        (PatternEngine, Variant(52, 3, 3, "caro"), 2),
        (PatternEngine, Variant(7, 7, 5, "renju"), 30),
        (WindowEngine, Variant(3, 52, 7, "exact", seats=8), 60),
        (WindowEngine, Variant(52, 3, 5, gravity=True), 100),
        (BitboardEngine, Variant(15, 3, 4, gravity=True), 2),
        (BitboardEngine, Variant(3, 19, 4, gravity=True), 4),
    ],
)
def test_kernels_keep_within_their_arrays_and_compute_the_same_compiled(
    compiled, checked, kind, variant, stones
):
    game = late_position(variant, Random(1), variant.width * variant.height - stones)
    assert findings(kind(game)) == findings(kind(game, compiled=True))
