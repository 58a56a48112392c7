import time

import pytest

from games.pbrain.clock import INSTANT_MOVE_MS, Clock
from games.pbrain.protocol import Brain, Line


def clock_of(**limits):
    clock = Clock()
    for key, ms in limits.items():
        clock.tell(key, ms)
    return clock


@pytest.mark.parametrize(
    ("limits", "think_ms"),
    [
        ({}, 4750),
        ({"timeout_turn": 300}, 280),
        ({"timeout_turn": 10}, 5),
        ({"timeout_turn": 0}, 0),
        ({"timeout_turn": 300, "timeout_match": 0, "time_left": 0}, 280),
        ({"timeout_turn": 300, "time_left": 10**400}, 280),
        ({"timeout_match": 20_500}, 1000),
        ({"timeout_match": 180_000, "time_left": 2500}, 100),
        ({"timeout_match": 180_000, "time_left": -7}, 0),
    ],
)
def test_the_tightest_limit_counts(limits, think_ms):
    assert clock_of(**limits).think_ms(200) == think_ms


def test_a_match_limit_lasts_until_the_board_is_full_and_is_new_in_the_next_game():
    clock, spent = clock_of(timeout_match=2000), []
    for empty_cells in range(400, 0, -2):
        spent.append(clock.think_ms(empty_cells) + INSTANT_MOVE_MS)
        clock.charge(spent[-1])
    assert 1900 < sum(spent) <= 2000
    clock.start_game()
    assert clock.think_ms(400) + INSTANT_MOVE_MS == spent[0]


def test_time_left_may_come_before_start():
    clock = clock_of(timeout_match=180_000, time_left=2500)
    clock.start_game()
    assert clock.think_ms(200) == 100


@pytest.mark.parametrize(("waited", "seconds"), [(0, 95), (20, 75), (500, 47.5)])
def test_a_turn_runs_from_the_request_but_loading_takes_at_most_half(monkeypatch, waited, seconds):
    deadlines = []

    class Search:
        def prepare(self, variant):
            return True

        def move(self, game, deadline):
            deadlines.append(deadline - 1000)
            return game.legal_moves()[0]

    monkeypatch.setattr(time, "monotonic", lambda: 1000)
    script = ["START 15", "INFO timeout_turn 100000", "BEGIN", "TURN 5,5"]
    Brain((Line(text, 1000 - waited) for text in script), print, Search()).run()
    assert deadlines == [seconds, 95]
