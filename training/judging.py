"""The network of `games.house.patterns.network` in floating point, with its gradient."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.house.layers import BRIGHTEST, FINE_BITS, ODDS, UNIT_BITS
from games.house.patterns.state import FEATURES, WIDTH
from training.descent import Arrays
from training.samples import Sample

UNIT = 1 << UNIT_BITS
TOP = BRIGHTEST / UNIT


class Batch(NamedTuple):
    seat: int
    counts: np.ndarray
    targets: np.ndarray


def batch(samples: Sequence[Sample], spread: np.ndarray) -> Batch:
    counts = np.stack([sample.counts for sample in samples], 1) / spread
    targets = np.array([sample.target for sample in samples], np.float32)
    return Batch(samples[0].seat, counts.astype(np.float32), targets)


def spread_of(samples: Sequence[Sample]) -> np.ndarray:
    """What each count is divided by, so that the common features do not drown the rare ones."""
    return 1 + np.std([sample.counts[0] for sample in samples], 0)


def start(rng: np.random.Generator) -> Arrays:
    arrays = {
        "first_weights": rng.normal(0, 0.1, (FEATURES, WIDTH)),
        "first_biases": np.full(WIDTH, 0.5),
        "second_weights": rng.normal(0, 0.2, (2, WIDTH, WIDTH)),
        "second_biases": np.full(WIDTH, 0.5),
        "last_weights": rng.normal(0, 0.2, WIDTH),
        "last_biases": np.zeros(1),
    }
    return {name: array[None].astype(np.float32) for name, array in arrays.items()}


def slopes(w: Arrays, batch: Batch, gradient: Arrays) -> float:
    """Each seat's counts go through its own first layer, and the mover's layers join them."""
    seats = [seat % len(w["first_weights"]) for seat in (batch.seat, 1 - batch.seat)]
    own = seats[0]
    first = np.clip(
        batch.counts @ w["first_weights"][seats] + w["first_biases"][seats, None], 0, TOP
    )
    second = np.clip((first @ w["second_weights"][own]).sum(0) + w["second_biases"][own], 0, TOP)
    lead = second @ w["last_weights"][own] + w["last_biases"][own]

    by_lead = (np.exp(-np.logaddexp(0, -lead)) - batch.targets) / len(lead)
    by_second = np.outer(by_lead, w["last_weights"][own]) * ((second > 0) & (second < TOP))
    by_first = by_second @ w["second_weights"][own].mT * ((first > 0) & (first < TOP))
    gradient["last_weights"][own] += by_lead @ second
    gradient["last_biases"][own] += by_lead.sum()
    gradient["second_weights"][own] += first.mT @ by_second
    gradient["second_biases"][own] += by_second.sum(0)
    for side, seat in enumerate(seats):
        gradient["first_weights"][seat] += batch.counts[side].T @ by_first[side]
        gradient["first_biases"][seat] += by_first[side].sum(0)
    return float(np.mean(np.logaddexp(0, lead) - batch.targets * lead))


def scaled(w: Arrays, spread: np.ndarray) -> Arrays:
    """In the search's units."""
    return {
        "first_weights": w["first_weights"] / spread[:, None] * (UNIT << FINE_BITS),
        "first_biases": w["first_biases"] * (UNIT << FINE_BITS),
        "second_weights": w["second_weights"] * UNIT,
        "second_biases": w["second_biases"] * UNIT * UNIT,
        "last_weights": w["last_weights"] * ODDS,
        "last_biases": w["last_biases"] * ODDS * UNIT,
    }
