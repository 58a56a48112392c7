"""house-strong against OpenSpiel's MCTS bot at Connect Four.

    python -m tests.benchmarks.bench_connect4 [--games N]

Every opening is played from both sides, and every move may take 100 ms.
"""

import argparse
import sys
import time

import pyspiel

from games.house import choose_move, preparation
from games.rules import BUILT_IN
from games.workers.thinking import until
from tests.benchmarks.matches import score

SECONDS = 0.1
TARGET = 0.98


def house(game, seed):
    return choose_move("house-strong", game, seed, until(time.monotonic() + SECONDS))


def mcts(game, seed):
    rules = pyspiel.load_game("connect_four")
    state = rules.new_initial_state()
    for move in game.moves:
        state.apply_action(move.col)
    bot = pyspiel.MCTSBot(
        rules,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2,
        max_simulations=10**9,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=SECONDS,
    )
    return None, bot.step(state)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    preparation.compile_now()
    preparation.load()
    wins, draws, losses = score(BUILT_IN["connect4"], house, mcts, options.games)
    share = (wins + draws / 2) / options.games
    print(f"against MCTS: +{wins} ={draws} -{losses}, {share:.1%} (target {TARGET:.0%})")
    sys.exit(share < TARGET)


if __name__ == "__main__":
    main()
