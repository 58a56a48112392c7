"""The figures that the benchmark against real engines reports."""

from random import Random

import pytest

from tests.benchmarks.engine_results import Played, interval, read_games, report

RECORD = """
(;FF[4]GM[4]GN[1]PB[house]PW[wine]RE[B+1]TE[Black win by five connection]
;B[hh]C[opening move];W[hi]C[100ms];B[ii]C[280ms])
(;FF[4]GM[4]GN[2]PB[wine]PW[house]RE[B+1]TE[Black win by time forfeit]
;B[hh]C[opening move];W[hi]C[320ms];B[ii]C[200ms])
(;FF[4]GM[4]GN[3]PB[house]PW[wine]RE[0]TE[Draw by fullfilled board])
(;FF[4]GM[4]GN[6]PB[wine]PW[house]RE[W+1]TE[White win by opponent illegal move])
"""


def test_results_faults_and_times_go_to_the_right_side():
    games = read_games(RECORD, openings=2)
    assert [game.opening for game in games] == [0, 0, 1, 0]
    assert report(games, 300) == [
        "2 won, 1 drawn, 1 lost: 62.5%, +89 Elo",
        "the house lost 1 by time forfeit; 2 moves, mean 300 ms, median 300, longest 320, "
        "1 over the limit",
        "its opponent lost 1 by illegal move; 2 moves, mean 150 ms, median 150, longest 200, "
        "0 over the limit",
        "in the 2 games without a fault: 75.0%",
    ]


def test_repeating_the_same_games_narrows_nothing():
    games = [Played(n // 2, score) for n, score in enumerate([1, 0, 1, 1, 0, 0, 1, 0.5, 0, 1])]
    assert interval(games * 9) == pytest.approx(interval(games))


def test_a_clean_sweep_leaves_doubt():
    assert interval([Played(n % 12, 1) for n in range(216)]) == pytest.approx((0.712, 1), abs=1e-3)


def test_the_interval_holds_the_true_score_19_times_in_20():
    rng, held = Random(1), 0
    for _ in range(400):
        games = []
        for opening in range(12):
            suits, favours_black = rng.uniform(0.2, 0.6), rng.uniform(-0.2, 0.2)
            chances = [suits + favours_black, suits - favours_black] * 9
            games += [Played(opening, rng.random() < chance) for chance in chances]
        low, high = interval(games)
        held += low < 0.4 < high
    assert 368 <= held <= 392
