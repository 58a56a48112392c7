"""Forced wins that house-strong proves in the winners' positions of real Gomocup games.

    python -m tests.benchmarks.bench_proofs [--nodes N]

Each proof is then played out against house-strong under the referee. With `--nodes` the budget
is that many positions instead of one second, which a busy machine does not disturb.
"""

import argparse
import csv
import sys
import time
from random import Random

from games.house import Budget
from games.house.engines.choice import engine_for
from games.house.strong import strong_move
from games.records.reading import games_in
from games.rules import Game, Variant
from games.workers.thinking import until
from tests.harness import ROOT

RECORDS = ROOT.parent / "shared" / "gomocup" / "records"
TARGETS = {5: 0.95, 9: 0.80, 13: 0.55}
DEFENDER_NODES = 30_000
FOLLOW_UP_NODES = 20_000_000


def games_won_by_a_line():
    with (RECORDS / "expected.csv").open() as index:
        for row in csv.DictReader(index):
            if row["ending"] == "line":
                rule = {"standard": "exact"}.get(row["rule"], row["rule"])
                variant = Variant(int(row["width"]), int(row["height"]), 5, rule)
                path = RECORDS / row["file"]
                records = list(games_in(path.name, path.read_text(), variant))
                yield variant, records[int(row["game"]) - 1].read().moves


def winning_move(game, budget):
    return engine_for(game, budget).prove(game.to_move, budget, 1).move


def holds_up(game, move):
    """Whether the prover wins from here, finding a proof again at each of its turns."""
    attacker = game.to_move
    while move:
        game.play(*move)
        if not game.outcome:
            game.play(*strong_move(game, Random(0), Budget(DEFENDER_NODES)))
        move = not game.outcome and winning_move(game, Budget(FOLLOW_UP_NODES))
    return bool(game.outcome) and game.outcome.winner == attacker


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--nodes", type=int)
    nodes = parser.parse_args().nodes
    games = list(games_won_by_a_line())
    winning_move(Game(games[0][0]), Budget(DEFENDER_NODES))  # waits for the compiler
    missed = False
    for plies, target in TARGETS.items():
        positions = [Game.replay(v, moves[:-plies]) for v, moves in games if len(moves) >= plies]
        proved = held = 0
        for game in positions:
            move = winning_move(game, Budget(nodes) if nodes else until(time.monotonic() + 1))
            proved += bool(move)
            held += holds_up(game, move)
        share = proved / len(positions)
        missed |= share < target or held < proved
        print(
            f"{plies:>2} plies before the end: {proved} of {len(positions)} proved, {share:.0%} "
            f"(target {target:.0%}: {'met' if share >= target else 'MISSED'}); "
            f"{held} of {proved} won when played out",
            flush=True,
        )
    sys.exit(missed)


if __name__ == "__main__":
    main()
