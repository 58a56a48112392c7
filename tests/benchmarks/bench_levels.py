"""The Elo gaps between the house's levels.

    python -m tests.benchmarks.bench_levels [--games N] [--variant SLUG]...

Each level meets the next and the next but one, playing every opening from both sides. They play as
references do, by node budgets, so a busy machine changes nothing. One Bradley-Terry fit takes all
the results, and the 95% intervals come from fitting again to results that are drawn from them.
"""

import argparse
import sys
from functools import partial
from itertools import combinations, pairwise
from statistics import mean

import numpy as np

from games.house import LEVELS, reference_step
from games.rules import BUILT_IN
from ratings.maths.strength import fit
from tests.benchmarks.matches import score

NAMES = list(LEVELS)
RESAMPLES = 400
# The usual prior would pull the ends of so long a ladder towards its middle.
PRIOR_GAMES = 0.1
# Gaps are even if each one's interval comes within this share of their mean.
TOLERANCE = 0.25


def play(slug, games):
    """Rows of (upper level, lower level, the upper's wins, draws and losses)."""
    for lower, upper in combinations(range(len(NAMES)), 2):
        if upper - lower <= 2:
            sides = (partial(reference_step, NAMES[level]) for level in (upper, lower))
            wins, draws, losses = score(BUILT_IN[slug], *sides, games)
            print(
                f"  {NAMES[upper]} against {NAMES[lower]}: +{wins} ={draws} -{losses}", flush=True
            )
            yield upper, lower, wins, draws, losses


def gaps_in(rows):
    return np.diff(fit(rows, advantage=False, prior=PRIOR_GAMES).ratings)


def intervals(rows):
    rng = np.random.default_rng(0)

    def redrawn(upper, lower, *tally):
        return upper, lower, *rng.multinomial(sum(tally), np.divide(tally, sum(tally)))

    samples = [gaps_in([redrawn(*row) for row in rows]) for _ in range(RESAMPLES)]
    return np.percentile(samples, [2.5, 97.5], axis=0).T


def report(rows):
    """Print the gaps, and say whether they are even. Random play is not part of the scale."""
    gaps, even = gaps_in(rows), True
    step, rating = mean(gaps[1:]), 0
    for index, (names, (low, high)) in enumerate(
        zip(pairwise(NAMES), intervals(rows), strict=True)
    ):
        title = "  {1} over {0}:".format(*names)
        if not any(
            draws + losses for upper, lower, _, draws, losses in rows if lower <= index < upper
        ):
            print(title, "too wide to measure, as no point was dropped")
            even &= index == 0
            continue
        rating += gaps[index] if index else 0
        print(title, f"{gaps[index]:.0f} ({low:.0f} to {high:.0f}), {rating:.0f} over {NAMES[1]}")
        even &= index == 0 or (low <= step * (1 + TOLERANCE) and high >= step * (1 - TOLERANCE))
    verdict = "met" if even else "MISSED"
    print(f"  mean gap from {NAMES[1]} up: {step:.0f} (each within {TOLERANCE:.0%}: {verdict})")
    return even


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--variant", action="append", choices=BUILT_IN)
    options = parser.parse_args()
    met = []
    for slug in options.variant or ("gomoku", "connect4"):
        print(slug)
        met.append(report(list(play(slug, options.games))))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
