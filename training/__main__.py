"""One round of training: play games, fit new weights to them, and keep those that win a duel.

The same weights, games and seed play the same games again.
"""

import argparse
import json
import sys
from pathlib import Path

from games.house import native, weights
from games.house.engines.pattern import PatternEngine
from games.rules import BUILT_IN, Variant
from training import duel
from training.fitting import fit
from training.games import read, self_play
from training.samples import Kinds, samples

PLAYED = ("gomoku", "renju", "gomoku", "standard", "gomoku", "renju")
DUELLED = {"freestyle": "gomoku", "renju": "renju"}


def engine_with(by_family: dict[str, weights.Weights]) -> type[PatternEngine]:
    class Candidate(PatternEngine):
        @staticmethod
        def weights(variant: Variant) -> weights.Weights:
            return by_family[weights.family_of(variant)]

    return Candidate


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps each round's games; all are learnt from")
    parser.add_argument("--seed", type=int, default=1, help="give each round another")
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--nodes", type=int, default=3000, help="for each move")
    options = parser.parse_args()
    record = options.folder / f"{options.seed}.jsonl"
    if record.exists():
        sys.exit(f"{record} holds this seed's games already. Give another --seed.")
    if not native.build(PatternEngine.program).ready(None):
        sys.exit("The search could not be compiled.")

    options.folder.mkdir(parents=True, exist_ok=True)
    with record.open("x") as file:
        for number in range(options.games):
            slug, seed = PLAYED[number % len(PLAYED)], f"{options.seed}:{number}"
            print(json.dumps(self_play(slug, seed, options.nodes)), file=file)

    games = [game for path in sorted(options.folder.glob("*.jsonl")) for game in read(path)]
    kinds, found = Kinds(), {}
    for family in DUELLED:
        own = [game for game in games if weights.family_of(BUILT_IN[game.slug]) == family]
        found[family] = list(samples(own, kinds))
    fitted = fit(found, kinds, options.seed)

    for family, slug in DUELLED.items():
        if duel.beats(engine_with(fitted), PatternEngine, slug, f"duel {options.seed}"):
            weights.save(family, fitted[family])
            print(f"Kept the new weights for {family}.")


if __name__ == "__main__":
    main()
