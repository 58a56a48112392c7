"""From samples to weights."""

from collections.abc import Mapping, Sequence

import numpy as np

from games.house.weights import Weights
from training import judging, ordering
from training.descent import Arrays, descend
from training.samples import Kinds, Sample

BATCH = 256
JUDGING_EPOCHS, ORDERING_EPOCHS = 30, 6


def _groups(samples: Sequence[Sample], rng: np.random.Generator) -> list[list[Sample]]:
    """Shuffled, with one seat on turn in each."""
    shuffled = [samples[index] for index in rng.permutation(len(samples))]
    by_seat = [[sample for sample in shuffled if sample.seat == seat] for seat in (0, 1)]
    return [own[at : at + BATCH] for own in by_seat for at in range(0, len(own) - BATCH + 1, BATCH)]


def _for_each_seat(shared: Arrays) -> Arrays:
    return {name: array.repeat(2, 0) for name, array in shared.items()}


def rounded(arrays: Arrays) -> Weights:
    return {
        name: np.rint(array).astype(int).reshape(len(array), -1).tolist()
        for name, array in arrays.items()
    }


def fit(samples: Mapping[str, Sequence[Sample]], kinds: Kinds, seed: int) -> dict[str, Weights]:
    """Weights by family. Renju's seats differ, so each starts from freestyle's and goes its way."""
    rng, spread = np.random.default_rng(seed), judging.spread_of(samples["freestyle"])
    network, order, found = judging.start(rng), ordering.start(), {}
    for family in ("freestyle", "renju"):
        groups = _groups(samples[family], rng)
        judged = [judging.batch(group, spread) for group in groups]
        ordered = [ordering.batch(group, kinds.features) for group in groups]
        losses = (
            descend(network, judging.slopes, judged, JUDGING_EPOCHS, 0.005, 0.08, rng),
            descend(order, ordering.slopes, ordered, ORDERING_EPOCHS, 0.02, 0.005, rng),
        )
        print(f"{family}: {len(samples[family]):,} positions, losses {np.round(losses, 4)}")
        found[family] = rounded(judging.scaled(network, spread) | ordering.scaled(order))
        network, order = _for_each_seat(network), _for_each_seat(order)
    return found
