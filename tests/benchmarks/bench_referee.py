"""The referee on random playouts, beside OpenSpiel's gomoku driven from Python.

    python -m tests.benchmarks.bench_referee

In a playout each side asks its referee for the legal moves, plays one at random and asks whether
the game is over. A replay leaves out the asking for moves: both get the same cells beforehand.
Times are CPU time, the best of several rounds.
"""

import random
import sys
import time
from functools import partial

import pyspiel

from games.rules import BUILT_IN, Game, Variant

ROUNDS = 7
MOVES_A_ROUND = 60_000
PLAYOUTS = 300


def replay(variant, playouts):
    for cells in playouts:
        game = Game(variant)
        for row, col in cells:
            game.play(row, col)
            if game.outcome:
                break


def open_spiel_replay(rules, playouts):
    for actions in playouts:
        state = rules.new_initial_state()
        for action in actions:
            state.apply_action(action)
            if state.is_terminal():
                break


def play_out(variant, count):
    choose, moves = random.Random(1).choice, 0
    for _ in range(count):
        game = Game(variant)
        while not game.outcome:
            row, col = choose(game.legal_moves())
            game.play(row, col)
        moves += len(game.moves)
    return moves


def open_spiel_play_out(rules, count):
    choose, moves = random.Random(1).choice, 0
    for _ in range(count):
        state = rules.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(state.legal_actions()))
        moves += state.move_number()
    return moves


def random_games(variant):
    rng, games = random.Random(1), []
    while sum(map(len, games)) < MOVES_A_ROUND:
        game = Game(variant)
        cells = game.legal_moves()
        rng.shuffle(cells)
        for cell in cells:
            if not game.outcome and cell not in game.forbidden():
                game.play(*cell)
        games.append([move[1:] for move in game.moves])
    return games


def with_forbidden_points(playouts):
    for cells in playouts:
        game = Game(BUILT_IN["renju"])
        for cell in cells:
            game.play(*cell)
            game.forbidden()


def main():
    theirs = pyspiel.load_game("gomoku")
    games = {side: random_games(Variant(side, side, 5)) for side in (15, 20, 52)}
    actions = [[15 * row + col for row, col in game] for game in games[15]]
    runs = {side: partial(replay, Variant(side, side, 5), games[side]) for side in games}
    games |= {"their replay": actions, "renju": random_games(BUILT_IN["renju"])[:50]}
    runs |= {
        "their replay": partial(open_spiel_replay, theirs, actions),
        "playout": partial(play_out, BUILT_IN["gomoku"], PLAYOUTS),
        "their playout": partial(open_spiel_play_out, theirs, PLAYOUTS),
        "renju": partial(with_forbidden_points, games["renju"]),
    }
    cost = dict.fromkeys(runs, float("inf"))
    for _ in range(ROUNDS):
        for name, run in runs.items():
            start = time.process_time()
            moves = run() or sum(map(len, games[name]))
            cost[name] = min(cost[name], 1e6 * (time.process_time() - start) / moves)
    for title, ours, baseline, note in (
        ("15x15 playouts", cost["playout"], cost["their playout"], " (target 1.5x)"),
        ("15x15 replays", cost[15], cost["their replay"], ""),
    ):
        times = f"{ours:.2f} µs a move, OpenSpiel {baseline:.2f} µs"
        print(f"{title}: {times}: {baseline / ours:.2f}x as fast{note}")
    for side in (20, 52):
        print(f"{side}x{side} replays: {cost[side]:.2f} µs, {cost[side] / cost[15]:.2f}x of 15x15")
    print(f"renju, listing the forbidden points after each move: {cost['renju']:.1f} µs a move")
    sys.exit(cost["their playout"] < 1.5 * cost["playout"])


if __name__ == "__main__":
    main()
