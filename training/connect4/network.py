"""Fits the network of `games.house.bitboards.network`, which has the pattern network's shape.

That one feeds each half of its first layer with one seat's inputs. This one feeds both with all.
"""

from types import SimpleNamespace
from typing import Any

import numpy as np

from games.house.bitboards.network import describe
from games.house.bitboards.position import INPUTS, PLANE, PLANES, SEAT_PLANES, Bitboards, threats
from games.house.lanes import LANES
from games.house.weights import Weights
from training import judging
from training.descent import Arrays, descend
from training.fitting import rounded

BATCH = 512
RATE = 0.006
DECAY = 0.03


def seats_of(examples: np.ndarray) -> np.ndarray:
    return np.bitwise_count(examples["taken"]) % 2


def mirrored(state: Bitboards, examples: np.ndarray) -> np.ndarray:
    images, step = examples.copy(), state.height + 1
    for name in ("mine", "taken"):
        columns = [examples[name] >> col * step & state.columns[0] for col in range(state.width)]
        images[name] = sum(column << col * step for col, column in enumerate(reversed(columns)))
    return images


def planes_of(state: Bitboards, examples: np.ndarray) -> np.ndarray:
    """A row for each example. The kernels only shift and mask, so they take whole arrays too."""
    board = {name: getattr(state, name) for name in ("height", "board", "bottom", "spare")}
    s: Any = SimpleNamespace(**board, planes=np.empty((PLANES, len(examples)), "<i8"))
    taken: Any = examples["taken"].copy()
    first: Any = examples["mine"] ^ taken * seats_of(examples)
    stones = first, taken ^ first
    made = [threats(s, own, taken) for own in stones]
    for seat in (0, 1):
        describe(s, seat * SEAT_PLANES, stones[seat], taken, made[seat], made[1 - seat])
    s.planes[-1] = (taken + s.bottom) & s.board
    return s.planes.T.copy()


def inputs_of(planes: np.ndarray) -> np.ndarray:
    octets = planes.view(np.uint8).reshape(len(planes), PLANES, 8)
    return np.unpackbits(octets, 2, PLANE, "little").reshape(len(planes), INPUTS)


def start(inputs: int, rng: np.random.Generator) -> Arrays:
    arrays = {name: array.repeat(2, 0) for name, array in judging.start(rng).items()}
    return arrays | {"first_weights": rng.normal(0, 0.05, (2, inputs, LANES)).astype(np.float32)}


def fit(state: Bitboards, examples: np.ndarray, epochs: int, rng: np.random.Generator) -> Weights:
    examples = np.concatenate([examples, mirrored(state, examples)])
    examples = examples[rng.permutation(len(examples))]
    batches, seen = [], np.zeros((1, PLANES), "<i8")
    for seat in (0, 1):
        own = examples[seats_of(examples) == seat]
        for part in np.array_split(own, len(own) // BATCH + 1):
            planes = planes_of(state, part)
            seen |= np.bitwise_or.reduce(planes)
            batches.append((seat, planes, part["worth"]))
    used = np.flatnonzero(inputs_of(seen))  # Many inputs are lines that would leave the board.
    batches = [
        (seat, np.packbits(inputs_of(planes).take(used, 1), 1), worths)
        for seat, planes, worths in batches
    ]

    def slopes(w: Arrays, batch: tuple[int, np.ndarray, np.ndarray], gradient: Arrays) -> float:
        seat, packed, worths = batch
        inputs = np.unpackbits(packed, 1, len(used)).astype(np.float32)
        both = np.broadcast_to(inputs, (2, *inputs.shape))
        return judging.slopes(w, judging.Batch(seat, both, worths), gradient)

    arrays = start(len(used), rng)
    descend(arrays, slopes, batches, epochs, RATE, DECAY, rng)
    first = np.zeros((2, INPUTS, LANES))
    first[:, used] = arrays["first_weights"]
    return rounded(judging.scaled(arrays | {"first_weights": first}, np.ones(INPUTS)))
