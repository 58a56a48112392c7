"""Each house level against the one below.

    python -m tests.benchmarks.bench_levels [--games N] [--nodes N]

Every opening is played from both sides, and every move may take 100 ms. With `--nodes`, a house
player may visit that many positions instead, which a busy machine does not disturb.
"""

import argparse
import sys
import time
from functools import partial
from itertools import pairwise

from games.house import LEVELS, Budget, choose_move, native
from games.house.engines.pattern import PatternEngine
from games.house.engines.window import WindowEngine
from games.rules import BUILT_IN
from games.workers.thinking import until
from tests.benchmarks.matches import score

SECONDS = 0.1


def house(level, nodes, game, seed):
    budget = Budget(nodes) if nodes else until(time.monotonic() + SECONDS)
    return choose_move(level, game, seed, budget)


def meets(target, title, tally):
    wins, draws, losses = tally
    share = (wins + draws / 2) / sum(tally)
    verdict = "met" if share >= target else "MISSED"
    print(f"{title}: +{wins} ={draws} -{losses}, {share:.1%} (target {target:.0%}: {verdict})")
    sys.stdout.flush()
    return share >= target


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int)
    options = parser.parse_args()
    for engine in (PatternEngine, WindowEngine):
        native.build(engine.program).ready(None)
    met = []
    for slug in ("gomoku", "connect4"):
        for lower, upper in pairwise(LEVELS):
            sides = partial(house, upper, options.nodes), partial(house, lower, options.nodes)
            tally = score(BUILT_IN[slug], *sides, options.games)
            met.append(meets(0.75, f"{slug}, {upper} against {lower}", tally))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
