import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from games import audit
from games.house import preparation
from games.models import Variant
from games.models.actor import Actor
from games.models.clock import Clock
from games.models.house import HouseClaim
from games.rules import BUILT_IN, Game
from games.services.computer import house
from games.services.play import clocks
from games.services.play.moves import make_choice, play_move
from games.services.play.offers import offer_undo
from games.services.play.start import start_game
from games.services.uptime import sweeps
from games.storage import store
from games.tasks.house import sweep_house_moves, tidy_house
from games.workers import thinking
from players.models import Player
from tests.harness.servers import wait_until
from web.child import ChildFailed
from web.time import now_ms


@pytest.fixture
def start(make_player):
    def start(slug, *names, **options):
        players = [Player.objects.named(n) if n else make_player() for n in names]
        return start_game(Variant.objects.named(slug), players, **options)

    return start


@pytest.fixture
def instant(monkeypatch):
    """No child and no thinking, but a note of what each move was allowed."""
    allowed = []

    def think(question, seconds, latest, waiters):
        allowed.append(seconds)
        return question.position.legal_moves()[0]

    monkeypatch.setattr(thinking, "think", think)
    return allowed


def stones(game):
    return len(store.load(game.id).moves)


def test_house_players_play_a_game_out_through_celery(start, settle):
    drawn = start("tictactoe", "house-strong", "house-strong")
    trio = start("trio", "house-random", "house-easy", "house-medium")
    settle(["house"])
    assert store.load(drawn.id).reason == "full_board"
    assert store.load(trio.id).status == "finished"


def test_the_house_places_both_stones_and_answers_again_after_an_undo(start, settle):
    game = start("connect6", None, "house-easy")
    person = Actor(game.seats[0].player_id)
    for _ in range(2):
        play_move(game.id, person, store.load(game.id).seq, 9, 9)
        settle()
        assert stones(game) == 3
        offer_undo(game.id, person, store.load(game.id).seq)


def test_the_house_plays_a_procedure_on_a_short_clock_and_again_after_an_undo(start, settle, now):
    game = start("renju-soosyrv", "house-easy", None, clock=Clock(1000))
    person = Actor(game.seats[1].player_id)
    for _ in range(2):
        settle()
        assert (stones(game), store.load(game.id).phase.step) == (3, "choose")
        make_choice(game.id, person, store.load(game.id).seq, "black")
        settle()
        swapped = store.load(game.id)
        assert (swapped.seats[1].name, stones(game), swapped.to_move) == ("house-easy", 4, 0)
        assert swapped.phase.offer_count and swapped.playing
        offer_undo(game.id, person, swapped.seq)
    assert list(audit.differences()) == []


def test_a_paused_game_waits_and_a_resumed_one_is_answered(start, settle):
    game = start("tictactoe", "house-random", None)
    clocks.pause(game.id)
    settle()
    assert stones(game) == 0
    clocks.resume(game.id)
    settle()
    assert stones(game) == 1


def test_one_sweep_makes_every_move_whose_message_was_lost(start, settle, instant):
    games = [start("gomoku", "house-strong", None) for _ in range(7)]
    connection.run_on_commit.clear()
    settle()
    assert not instant
    sweep_house_moves()
    settle()
    assert [stones(game) for game in games] == [1] * 7


def test_a_move_lost_with_its_worker_is_made_again(start, settle, now, instant):
    game = start("gomoku", "house-strong", None)
    HouseClaim.objects.create(game_id=game.id, seq=0, until_ms=now_ms() + 2000)
    settle()
    assert stones(game) == 0
    now.advance(3)
    sweep_house_moves()
    assert stones(game) == 1
    now.advance(120)
    tidy_house()
    assert not HouseClaim.objects.exists()


def test_the_house_thinks_less_when_many_games_wait(start, settle, now, instant, settings):
    settings.HOUSE_THINK_MS = 2000
    for count in (1, 10):
        for _ in range(count):
            start("gomoku", "house-strong", None, clock=Clock(move_ms=1000))
        settle()
    assert instant[0] > 0.7
    assert instant[1] < 0.08


def test_one_message_makes_the_reflexes_of_several_games(start, now):
    games = [start("gomoku", "house-strong", None, clock=Clock(move_ms=1000)) for _ in range(3)]
    now.advance(0.9)
    house.Dispatcher(lambda: None).make_a_move()
    assert [stones(game) for game in games] == [1] * 3


def test_a_move_put_off_while_the_thinker_is_busy_is_made_after(start, now, settings, monkeypatch):
    settings.HOUSE_THINKERS, settings.HOUSE_THINK_MS = 1, 2000
    messages, later = [], []
    dispatcher = house.Dispatcher(lambda: messages.append("sent"))

    def think(question, *_):
        if not later:
            later.append(start("gomoku", "house-strong", None))
            dispatcher.make_a_move()  # As the spare thread would.
            assert (stones(later[0]), messages) == (0, [])
        return 0, 0

    monkeypatch.setattr(thinking, "think", think)
    start("gomoku", "house-strong", None)
    dispatcher.make_a_move()
    assert messages == ["sent"]
    dispatcher.make_a_move()
    assert stones(later[0]) == 1


@pytest.mark.parametrize("fault", ["late", "dead"])
def test_a_late_or_dead_child_is_replaced_by_a_sound_reflex(monkeypatch, fault):
    answered = threading.Event()

    def child(*args, **options):
        if fault == "dead":
            raise ChildFailed
        answered.wait(60)

    monkeypatch.setattr(thinking, "run_in_child", child)
    monkeypatch.setattr(thinking, "warm_up", lambda *args, **options: None)
    moves = [[5, 0], [5, 6], [4, 0], [4, 6], [3, 0]]
    question = thinking.Question("house-strong", Game.replay(BUILT_IN["connect4"], moves), "seed")
    with ThreadPoolExecutor() as waiters:
        assert thinking.think(question, 0.01, 0.02, waiters) == (2, 0)
        answered.set()


def test_the_house_never_loses_on_time_for_want_of_a_worker(start, settle, now, instant):
    game = start("gomoku", "house-strong", None, clock=Clock(2000))
    now.advance(60)
    clocks.flag_overdue()
    now.advance(60)
    shown = store.load(game.id).as_json()
    assert (shown["waiting_for_house"], shown["seats"][0]["time_ms"]) == (True, 2000)
    assert list(audit.differences()) == []
    settle()
    assert (stones(game), instant, store.load(game.id).left_ms) == (1, [0.02], [2000, 2000])


def test_a_late_worker_costs_the_house_no_more_than_the_move_was_due(start, settle, now, instant):
    game = start("gomoku", "house-strong", None, clock=Clock(60_000))
    now.advance(8)
    settle()
    assert store.load(game.id).left_ms == [59_960, 60_000]


def test_an_untimed_game_shows_that_no_worker_runs(start, now):
    sweeps.note("house")
    game = start("tictactoe", "house-easy", None)
    for seconds, waiting in (5, False), (10, True):
        now.advance(seconds)
        house.stop_unattended_clocks()
        assert store.load(game.id).waiting_for_house == waiting


@pytest.mark.parametrize("thinker", ["house-sharp", "house-strong"])
def test_only_levels_that_think_wait_for_the_compiler(
    thinker, start, settle, now, instant, monkeypatch
):
    monkeypatch.setattr(preparation, "compiling", threading.Event())
    preparation.compiling.set()
    seats = [("gomoku", thinker), ("gomoku", "house-fair"), ("tictactoe", thinker)]
    games = [start(slug, level, None, clock=Clock(move_ms=1000)) for slug, level in seats]
    settle()
    assert [stones(game) for game in games] == [0, 1, 1]
    now.advance(60)
    assert store.load(games[0].id).as_json()["move_time_ms"] == 1000
    preparation.compiling.clear()
    sweep_house_moves()
    assert (stones(games[0]), instant[-1]) == (1, 0.02)


def test_a_real_server_plays_many_house_games_at_once(site):
    body = {"variant": "tictactoe", "players": ["house-strong"] * 2, "clock": {"move_ms": 60_000}}
    ids = [site.organiser.post("games/", json=body).json()["id"] for _ in range(8)]
    for game_id in ids:
        wait_until(
            lambda id=game_id: site.organiser.get(f"games/{id}/").json()["outcome"], "the end"
        )
        assert site.organiser.get(f"games/{game_id}/").json()["outcome"]["reason"] == "full_board"
