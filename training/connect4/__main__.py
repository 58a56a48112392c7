"""One round of training: play games, fit a new network, and keep it if it judges better."""

import argparse
import sys
from pathlib import Path
from random import Random

import numpy as np

from games.house import native, weights
from games.house.bitboards.judgement import judge
from games.house.engines.base import install
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.solver import Position
from games.rules import BUILT_IN, Game
from training.connect4 import features, network
from training.connect4.games import examples
from training.connect4.harvest import EXAMPLE, harvest

HARVEST_GAMES = 100  # So many games about fill the solver's table.
HARVESTED = 600  # Positions for each number of stones.
TEST_GAMES = 500


def played(engine: BitboardEngine, games: int, rng: Random) -> np.ndarray:
    found = [example for _ in range(games) for example in examples(engine, rng)]
    return np.array([(at.mine, at.taken, worth, exact) for at, worth, exact in found], EXAMPLE)


def gather(engine: BitboardEngine, games: int, seed: int) -> np.ndarray:
    rng, shuffler, parts = Random(seed), np.random.default_rng(seed), []
    for done in range(0, games, HARVEST_GAMES):
        parts.append(played(engine, min(HARVEST_GAMES, games - done), rng))
        parts.append(harvest(engine.state, HARVESTED, shuffler))
    return np.concatenate(parts)


def accuracy(engine: BitboardEngine, test: np.ndarray) -> float:
    """Of the positions that are proved won or lost, the share whose winner the judgement names."""
    right = []
    for mine, taken, worth, _ in test[test["exact"] & (test["worth"] != 0.5)].tolist():
        at = Position(mine, taken, engine.position.empties - taken.bit_count())
        score = engine.run(judge, mine, taken, engine.solver.danger(at), at.empties)
        right.append((score > 0) == worth)
    return float(np.mean(right))


def train(engine: BitboardEngine, folder: Path, games: int, epochs: int, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if (path := folder / f"{seed}.npy").exists():
        sys.exit(f"{path} holds an earlier round. Give another --seed.")
    np.save(path, gather(engine, games, seed))
    seen = np.concatenate([np.load(path) for path in sorted(folder.glob("*.npy"))])
    test = played(engine, TEST_GAMES, Random(f"test {seed}"))
    before = accuracy(engine, test)
    fitted = network.fit(engine.state, seen, epochs, np.random.default_rng(seed))
    install(engine.state, fitted)
    after = accuracy(engine, test)
    print(f"{len(seen)} positions; names the winner of {after:.1%} of others, from {before:.1%}")
    if after > before:
        weights.save("connect4", fitted)
        print("Kept the new network.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.connect4", description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("folder", type=Path, nargs="?", help="keeps each round's positions")
    task.add_argument("--features", action="store_true", help="fit the sum of features instead")
    parser.add_argument("--seed", type=int, default=1, help="give each round another")
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--epochs", type=int, default=4)
    options = parser.parse_args()
    if not native.build(BitboardEngine.program).ready(None):
        sys.exit("The search could not be compiled.")
    engine = BitboardEngine(Game(BUILT_IN["connect4"]), compiled=True)
    engine.state.mirrored = False  # A table's key or column must be that of the position itself.
    if options.features:
        fitted = features.fit(engine, options.games, Random(options.seed))
        weights.save("connect4-features", fitted)
    else:
        train(engine, options.folder, options.games, options.epochs, options.seed)


if __name__ == "__main__":
    main()
