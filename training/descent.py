"""Gradient descent with Adam, for weights that each seat may have of its own."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

Batch = TypeVar("Batch")
Arrays = dict[str, np.ndarray]  # Each by seat first: one row that both share, or a row for each.


def descend(
    weights: Arrays,
    slopes: Callable[[Arrays, Batch, Arrays], float],
    batches: Sequence[Batch],
    epochs: int,
    rate: float,
    decay: float,
    rng: np.random.Generator,
) -> float:
    """Improve `weights` in place, and return the last epoch's mean loss.

    `slopes` adds a batch's gradient to its third argument, and returns the batch's loss.
    """
    means, squares = ({name: 0 * array for name, array in weights.items()} for _ in range(2))
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
    losses = []
    for step, index in enumerate(order, 1):
        gradient = {name: 0 * array for name, array in weights.items()}
        losses.append(slopes(weights, batches[index], gradient))
        pace = rate * (1 - step / len(order)) * min(1, step / 50)
        for name, array in weights.items():
            means[name] += 0.1 * (gradient[name] - means[name])
            squares[name] += max(0.002, 1 / step) * (gradient[name] ** 2 - squares[name])
            array -= pace * (means[name] / (np.sqrt(squares[name]) + 1e-5) + decay * array)
    return float(np.mean(losses[-len(batches) :]))
