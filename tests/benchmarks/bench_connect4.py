"""house-strong at Connect Four: its values against a solver's, and a match against MCTS.

    python -m tests.benchmarks.bench_connect4 [--only values|reviews|match] [--positions N]
        [--reviews N] [--games N] [--nodes N --simulations N] [--adjudicate]

`values` and `reviews` need CONNECT4_SOLVER, the path of Pascal Pons's `c4solver`, with no book.
Half the positions have just 14 stones; half come from random moves, and half from played games.
Times are CPU times. Pons's solver keeps its table from one position to the next, and ours does not.

In the match, against OpenSpiel's MCTS bot, every opening is played from both sides and every move
may take 100 ms. With `--nodes` and `--simulations`, each side may do that much work instead, which
a busy machine does not disturb. Either way the CPU time that each took is shown.
`--adjudicate` saves time: a game counts as won once the solver quickly proves the house's win.
"""

import argparse
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median

from games.house import Budget, choose_move, preparation
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.solver import Unsettled
from games.house.kernels import WON
from games.house.review import review
from games.rules import BUILT_IN, Game
from games.workers.thinking import until
from tests.benchmarks.engine_results import Played, interval, score_of
from tests.benchmarks.matches import balanced_opening

CONNECT4 = BUILT_IN["connect4"]
STONES = 14
LONGEST_SECONDS = 2
MATCH_SECONDS = 0.1
TARGET = 0.98
ADJUDICATING_STONES = 7
ADJUDICATING_NODES = 200_000


class Pons:
    """Its score is 0 for a draw, and else one more than the stones that the winner has to spare."""

    def __init__(self, path):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([path], text=True, **pipes)
        self.score(Game.replay(CONNECT4, [(5, 0), (5, 1), (4, 0), (4, 1), (3, 0), (3, 1)]))

    def clock(self):
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def score(self, game):
        if game.outcome:
            return 0 if game.outcome.winner is None else -((44 - len(game.moves)) // 2)
        print(
            "".join(str(move.col + 1) for move in game.moves), file=self.process.stdin, flush=True
        )
        return int(self.process.stdout.readline().split()[-1])


def as_pons(score):
    return sign(score) * ((abs(score) - WON) // 2 + 1)


def sign(number):
    return (number > 0) - (number < 0)


def timed(times, func, *args, clock=time.process_time):
    began = clock()
    result = func(*args)
    times.append(clock() - began)
    return result


def random_move(game, rng):
    """Any move that makes no four, if there is one."""
    win = game.board.winning_cell(game.to_move)
    return rng.choice([cell for cell in game.legal_moves() if cell != win] or [win])


def played_move(game, rng):
    if len(game.moves) < 2 or rng.random() < 0.1:
        return rng.choice(game.legal_moves())
    return choose_move("house-strong", game, rng.random(), Budget(20_000))


def position(mover, stones, rng):
    """One in which no four can be made at once, as that would leave little to solve."""
    while True:
        game = Game(CONNECT4)
        while len(game.moves) < stones and not game.outcome:
            game.play(*mover(game, rng))
        if not game.outcome and game.board.winning_cell(game.to_move) not in game.legal_moves():
            return game


def exact_score(game):
    engine = BitboardEngine(game, compiled=True)
    return engine.deepen(engine.candidates(Random(0)), Budget(), 1)


def result_of(game):
    engine = BitboardEngine(game, compiled=True)
    with Budget().spend(engine.state, 1):
        return sum(engine.solver.reaches(engine.position, goal) for goal in (1, 0)) - 1


def values(pons, options):
    rng, wrong, spoilt, slower = Random(1), 0, 0, 0
    times = {name: [] for name in ("win, draw or loss", "with its length", "Pons, with its length")}
    for number in range(options.positions):
        stones = STONES if number % 4 < 2 else rng.randint(STONES + 1, 26)
        game = position(played_move if number % 2 else random_move, stones, rng)
        result = timed(times["win, draw or loss"], result_of, game)
        ours = as_pons(timed(times["with its length"], exact_score, game))
        theirs = timed(times["Pons, with its length"], pons.score, game, clock=pons.clock)
        wrong += (result, ours) != (sign(theirs), theirs)
        game.play(*house(LONGEST_SECONDS, options.nodes, game, number))
        kept = -pons.score(game)
        spoilt += sign(kept) != sign(theirs)
        slower += kept != theirs
    print(f"{options.positions} positions: {wrong} values differ from Pons's")
    print(
        f"moves: {spoilt} change the result, {slower} are not the quickest win or longest defence"
    )
    for name, taken in times.items():
        print(f"{name}: median {1000 * median(taken):.1f} ms, slowest {1000 * max(taken):.0f} ms")
    return not (wrong or spoilt) and max(times["win, draw or loss"]) < LONGEST_SECONDS


def reviews(pons, options):
    rng, times, wrong, checked, settled_from = Random(2), [], 0, 0, []
    for _ in range(options.reviews):
        game = Game(CONNECT4)
        while not game.outcome:
            game.play(*played_move(game, rng))
        remarks = timed(times, review, game)
        settled_from.append(max((r.number for r in remarks if r.before == "unknown"), default=0))
        for remark in reversed(remarks[STONES:]):
            game.undo()
            checked += 1
            wrong += remark.before != ("draw", "win", "loss")[sign(pons.score(game))]
    print(f"{options.reviews} reviews: {wrong} of {checked} values are unknown or not Pons's")
    print(f"settled from {median(settled_from):g} stones on (median), {max(settled_from)} at worst")
    print(f"a review: median {median(times):.1f} s, slowest {max(times):.1f} s")
    return not wrong


def house(seconds, nodes, game, seed):
    """`nodes` are for 100 ms."""
    if nodes:
        return choose_move("house-strong", game, seed, Budget(int(nodes * seconds / MATCH_SECONDS)))
    return choose_move("house-strong", game, seed, until(time.monotonic() + seconds))


def mcts(simulations, game, seed):
    import pyspiel

    rules = pyspiel.load_game("connect_four")
    state = rules.new_initial_state()
    for move in game.moves:
        state.apply_action(move.col)
    bot = pyspiel.MCTSBot(
        rules,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2,
        max_simulations=simulations or 10**9,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=-1 if simulations else MATCH_SECONDS,
    )
    return None, bot.step(state)


def play(game, seat, sides, seed, adjudicating):
    """The score of the house, which holds `seat` and is the first of the `sides`."""
    while not game.outcome:
        if adjudicating and game.to_move == seat and len(game.moves) >= ADJUDICATING_STONES:
            engine = BitboardEngine(game, compiled=True)
            with suppress(Unsettled), Budget(ADJUDICATING_NODES).spend(engine.state, 1):
                if engine.solver.reaches(engine.position, 1):
                    return 1
        game.play(*sides[game.to_move != seat](game, seed))
    return {seat: 1, None: 0.5}.get(game.outcome.winner, 0)


def match(options):
    rng, ours, theirs, games = Random(1), [], [], []
    sides = (
        partial(timed, ours, house, MATCH_SECONDS, options.nodes),
        partial(timed, theirs, mcts, options.simulations),
    )
    for pair in range(1, options.games // 2 + 1):
        opening = balanced_opening(CONNECT4, rng)
        for seat in (0, 1):
            game = Game.replay(CONNECT4, opening)
            games.append(Played(pair, play(game, seat, sides, pair, options.adjudicate)))
        if pair % 10 == 0 or pair == options.games // 2:
            tally, share = Counter(game.score for game in games), score_of(games)
            low, high = interval(games) or (0, 1)
            print(
                f"against MCTS: +{tally[1]} ={tally[0.5]} -{tally[0]}, {share:.1%} "
                f"({low:.1%} to {high:.1%}; target {TARGET:.0%}), "
                f"at {1000 * mean(ours):.0f} and {1000 * mean(theirs):.0f} ms a move",
                flush=True,
            )
    return score_of(games) >= TARGET


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", choices=["values", "reviews", "match"])
    parser.add_argument("--positions", type=int, default=400)
    parser.add_argument("--reviews", type=int, default=20)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--nodes", type=int)
    parser.add_argument("--simulations", type=int)
    parser.add_argument("--adjudicate", action="store_true")
    options = parser.parse_args()
    preparation.compile_now()
    preparation.load()
    met = []
    for check in (values, reviews):
        if options.only not in (None, check.__name__):
            continue
        if path := os.environ.get("CONNECT4_SOLVER"):
            pons = Pons(path)
            with pons.process:
                met.append(check(pons, options))
        else:
            print(f"{check.__name__}: skipped, as CONNECT4_SOLVER is not set")
    if options.only in (None, "match"):
        met.append(match(options))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
