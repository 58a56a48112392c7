"""The priorities of `games.house.patterns.ordering` as a softmax regression on the best move."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.house.patterns.ordering import ORDER_ODDS
from games.house.patterns.state import APPEALS, FEATURES, RELATIONS, SITUATIONS
from training.descent import Arrays
from training.samples import Sample

# The table that each row of a sample's moves indexes, after the two kinds.
TABLES = ("meeting_weights", *["situation_weights"] * 2, *["relation_weights"] * 2)


class Batch(NamedTuple):
    seat: int
    features: np.ndarray  # Of the kinds that occur in it.
    appeals: np.ndarray  # For each move, two places in a table by kind and appeal.
    places: np.ndarray
    sizes: np.ndarray


def batch(samples: Sequence[Sample], features: np.ndarray) -> Batch:
    samples = [sample for sample in samples if sample.moves.size]
    moves = np.hstack([sample.moves for sample in samples])
    sizes = np.array([sample.moves.shape[1] for sample in samples])
    pressed = np.repeat([2 * sample.pressed for sample in samples], sizes)
    kinds, numbers = np.unique(moves[:2], return_inverse=True)
    appeals = (numbers * APPEALS + pressed + [[0], [1]]).astype(np.int16)
    return Batch(samples[0].seat, features[kinds].astype(np.float32), appeals, moves[2:], sizes)


def start() -> Arrays:
    shapes = {
        "appeal_weights": (FEATURES, APPEALS),
        "meeting_weights": (16 * 16,),
        "situation_weights": (SITUATIONS * 2 * 16,),
        "relation_weights": (2 * RELATIONS * 16,),
    }
    return {name: np.zeros((1, *shape), np.float32) for name, shape in shapes.items()}


def slopes(w: Arrays, batch: Batch, gradient: Arrays) -> float:
    seat = batch.seat % len(w["appeal_weights"])
    by_kind = (batch.features @ w["appeal_weights"][seat]).ravel()
    priorities = by_kind.take(batch.appeals).sum(0)
    for name, places in zip(TABLES, batch.places, strict=True):
        priorities += w[name][seat].take(places)
    starts, odds = np.cumsum(batch.sizes) - batch.sizes, np.exp(priorities)
    chances = odds / np.repeat(np.add.reduceat(odds, starts), batch.sizes)

    by_priority = chances.astype(float) / len(starts)
    by_priority[starts] -= 1 / len(starts)
    by_appeal = sum(np.bincount(places, by_priority, len(by_kind)) for places in batch.appeals)
    gradient["appeal_weights"][seat] += batch.features.T @ np.reshape(by_appeal, (-1, APPEALS))
    for name, places in zip(TABLES, batch.places, strict=True):
        gradient[name][seat] += np.bincount(places, by_priority, w[name].shape[1])
    return float(-np.mean(np.log(chances[starts])))


def scaled(w: Arrays) -> Arrays:
    """In the search's units. It files a weight for spoiling under the seat whose cell that is."""
    arrays = {name: array * ORDER_ODDS for name, array in w.items()}
    arrays["appeal_weights"][..., 1::2] = arrays["appeal_weights"][::-1, :, 1::2]
    return arrays
