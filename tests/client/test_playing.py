"""The library under faults that a real server cannot be made to show on demand."""

import sys
import threading

import pytest
from inarow_bot import ApiError, Bot, Resign

from tests.client.fake_server import FakeServer

CENTRE = (7, 7)


@pytest.fixture
def server():
    with FakeServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def start(server):
    running = []

    def start(choose, **options):
        bot = Bot(choose, url=server.url, token="good", **options)
        running.append((bot, threading.Thread(target=bot.run)))
        running[-1][1].start()
        return running[-1]

    yield start
    for bot, thread in running:
        bot.stop()
        thread.join(20)
        assert not thread.is_alive()


def first_cell(position):
    return position.legal_moves[0]


def test_many_games_share_requests(server, start):
    server.add(*(f"g{n}" for n in range(300)), variant="tictactoe")
    start(first_cell)
    assert set(server.wait_for(300).values()) == {(0, 0)}
    assert sum(map(len, server.batches)) == 300
    assert len(server.batches) < 150
    assert max(map(len, server.batches)) <= 256


@pytest.mark.parametrize(
    "mistake", [lambda: 1 / 0, sys.exit, lambda: None, lambda: (15, 0), lambda: (1.0, 2.0)]
)
def test_a_mistake_in_one_game_is_logged_and_the_others_go_on(server, start, caplog, mistake):
    server.add("bad", "good")
    start(lambda position: mistake() if position.game_id == "bad" else (1, 2))
    assert server.wait_for(2) == {"bad": CENTRE, "good": (1, 2)}
    assert "Game bad, move 1" in caplog.text


def test_failure_can_resign_instead(server, start):
    server.add("g")
    start(lambda position: 1 / 0, on_failure="resign")
    assert server.wait_for(1) == {"g": "resigned"}


def test_the_function_can_resign(server, start):
    def give_up(position):
        raise Resign

    server.add("g")
    start(give_up)
    assert server.wait_for(1) == {"g": "resigned"}


def test_a_stuck_function_is_covered_for_before_the_flag_falls(server, start):
    released = threading.Event()
    server.add("thinking", "queued", clock={"move_ms": 400})
    start(lambda position: released.wait(20) and (0, 0))
    assert server.wait_for(2) == {"thinking": CENTRE, "queued": CENTRE}
    released.set()


@pytest.mark.parametrize("fault", ["drop", 429, 502, 503, 404, "a_code_from_the_future"])
def test_the_same_move_is_sent_again_and_chosen_only_once(server, start, fault):
    asked = []
    server.faults = [fault, fault]
    server.add("g")
    start(lambda position: asked.append(position) or (3, 4))
    assert server.wait_for(1) == {"g": (3, 4)}
    assert server.batches == [[{"game": "g", "seq": 0, "row": 3, "col": 4}]] * 3
    assert len(asked) == 1


def test_a_move_that_the_server_calls_illegal_is_replaced(server, start):
    server.faults = ["forbidden_move"]
    server.add("g")
    start(lambda position: CENTRE)
    assert server.wait_for(1) == {"g": (6, 7)}


def test_an_ending_is_heard_while_the_function_thinks(server, start):
    ended = threading.Event()

    def abort_and_wait(position):
        server.end("g", "aborted")
        ended.wait(20)
        return 0, 0

    server.add("g")
    start(abort_and_wait, on_end=lambda game: game["status"] == "aborted" and ended.set())
    assert ended.wait(20)
    assert server.batches == []


def test_stopping_delivers_the_move_in_hand(server, start):
    bot, thread = start(lambda position: bot.stop() or threading.Event().wait(0.3) or (2, 2))
    server.add("g")
    thread.join(20)
    assert server.played == {"g": (2, 2)}


def test_workers_think_at_once(server, start):
    together = threading.Barrier(3, timeout=10)
    server.add("a", "b", "c")
    start(lambda position: (0, together.wait()), workers=3)
    assert set(server.wait_for(3).values()) == {(0, 0), (0, 1), (0, 2)}


def test_a_bad_token_is_refused_at_once(server):
    with pytest.raises(ApiError, match="not valid") as refusal:
        Bot(first_cell, url=server.url, token="bad")
    assert refusal.value.status == 401
