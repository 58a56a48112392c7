"""Puzzles from the site's games, and the daily puzzle."""

from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.models import Game, Variant
from games.models.actor import Actor
from games.models.imported import GameImport
from games.records.notation import parse_pos
from games.services.built_in import create_built_ins
from games.services.play import rulings
from games.services.play.start import Participant, start_game
from study.models.puzzles import ExaminedGame, Puzzle
from study.puzzles import starter
from study.queries import puzzles
from study.services.puzzles import attempts, mining
from study.tasks.puzzles import mine_puzzles
from web.child import ChildTimeout

# Before the last move, Black wins in 2, and White threatens to.
MOVES = "h8 c3 i8 c4 j8 c5 o15 l15 o1 a15 a1"
MIRRORED = "h8 m3 g8 m4 f8 m5 a15 d15 a1 o15 o1"
OTHER = "h9 c3 i9 c4 j9 c5 o15 l15 o1 a15 a1"
_in_a_child = mining.run_in_child


@pytest.fixture(autouse=True)
def searched_here(monkeypatch):
    monkeypatch.setattr(mining, "run_in_child", lambda find, *args, **_: find(*args))


@pytest.fixture
def store(make_player):
    players = [make_player("ada"), make_player("bob")]

    def finished(moves=MOVES, slug="gomoku", **options):
        variant = Variant.objects.named(slug)
        game = rulings.report_game(variant, players, (1, 2), rated=False, **options)
        rulings.attach_steps(game.id, parse_pos(moves, variant.rules))
        return game.id

    finished.players = players
    return finished


def mined():
    return [puzzle for puzzle in mining.mine() if puzzle]


def test_the_sweep_makes_a_puzzle_of_a_game_once_and_in_a_child(store, monkeypatch):
    monkeypatch.setattr(mining, "run_in_child", _in_a_child)
    monkeypatch.setattr(mining, "GAME_SECONDS", 200)
    monkeypatch.setattr(mining, "LOWEST_PRIORITY", 0)  # Or the other tests would starve it.
    game_id = store()
    mine_puzzles()
    puzzle = Puzzle.objects.get(game=game_id)
    assert (puzzle.length, len(puzzle.moves), puzzle.to_move) == (2, 10, 0)
    assert not list(mining.mine())


def test_private_running_and_repeated_games_make_no_puzzle(store):
    store(OTHER, audience="secret")
    running = start_game(Variant.objects.named("gomoku"), [*map(Participant, store.players)])
    Game.objects.filter(pk=running.id).update(moves=Game.objects.get(audience="secret").moves)
    assert not list(mining.mine())
    store(MOVES), store(MIRRORED)
    assert (len(mined()), ExaminedGame.objects.count()) == (1, 2)


def test_a_game_under_championship_rules_makes_a_puzzle_of_the_plain_game(store):
    variant = Variant.objects.named("renju-soosyrv")
    # The last stone is a foul, which lost the game.
    moves = parse_pos(f"{MOVES} a13 m3 a11 m4 a9 k2 a7 l2 e15 m2", variant.rules)
    Game.objects.filter(pk=store()).update(variant=variant, moves=moves)
    assert [puzzle.variant.slug for puzzle in mined()] == ["renju"]


def test_the_number_of_puzzles_is_bounded(store, settings):
    store(MOVES), store(OTHER)
    settings.MAX_PUZZLES = 0
    assert not list(mining.mine())
    settings.MAX_PUZZLES = 1
    said = StringIO()
    call_command("find_puzzles", stdout=said)
    assert said.getvalue() == "Games searched: 1. New puzzles: 1.\n"
    with pytest.raises(CommandError, match="INAROW_MAX_PUZZLES"):
        call_command("find_puzzles")


def test_small_samples_reach_every_game(store, monkeypatch):
    monkeypatch.setattr(mining, "SAMPLE", 2)
    ids = sorted(store("h8 h9") for _ in range(5))
    for start in ids[1], ids[3], "zzzzzzzz":
        monkeypatch.setattr(mining, "new_game_id", lambda start=start: start)
        assert len(list(mining.mine())) <= 2
    assert ExaminedGame.objects.count() >= 4


def test_a_game_keeps_its_turn_if_the_machine_is_too_busy(store, monkeypatch):
    def starved(*_, **__):
        raise ChildTimeout

    store()
    with monkeypatch.context() as busy:
        busy.setattr(mining, "run_in_child", starved)
        mine_puzzles()
        with pytest.raises(CommandError, match="too busy"):
            call_command("find_puzzles", stdout=StringIO())
    assert mined()


def test_the_game_is_shown_only_at_the_end_and_hides_an_unlisted_name(store, client, api):
    game_id = store()
    (puzzle,), (_, bob) = mined(), store.players
    bob.listed = False
    bob.save()
    address = puzzle.get_absolute_url()
    assert game_id not in client.get(address).text + api().get(f"/api/v1/puzzles/{puzzle.pk}/").text
    page = client.post(address, {"do": "give-up"}, follow=True).text
    assert f"/games/{game_id}/?move=10" in page and "<bdi>ada</bdi>" in page and "bob" not in page
    rulings.attach_steps(game_id, parse_pos(OTHER, puzzle.variant.rules))
    assert game_id not in client.get(address).text


def assert_withdrawn(puzzle, client, api, player):
    assert client.get(puzzle.get_absolute_url()).status_code == 404
    for method, tail in ("get", ""), ("post", "give-up/"):
        answer = getattr(api(player), method)(f"/api/v1/puzzles/{puzzle.pk}/{tail}")
        assert answer.status_code == 404
    assert client.get("/study/puzzles/").status_code == 404
    assert puzzles.daily_puzzle(date.max) is None


@pytest.mark.parametrize("how", ["voided", "private"])
def test_a_puzzle_is_withdrawn_with_its_game(store, client, api, how):
    Puzzle.objects.all().delete()
    game_id = store()
    (puzzle,), (ada, _) = mined(), store.players
    Puzzle.objects.update(length=3)
    attempts.play(puzzle, Actor(ada.pk), 0, *puzzle.solution[0])
    assert puzzles.daily_puzzle(date.max) == puzzles.next_puzzle(Actor(ada.pk)) == puzzle
    if how == "voided":
        rulings.amend_game(game_id, None)
    else:
        Game.objects.update(audience="secret")
    assert_withdrawn(puzzle, client, api, ada)


def test_a_puzzle_is_withdrawn_when_its_import_is_taken_back(tmp_path, client, api, make_player):
    Puzzle.objects.all().delete()
    (tmp_path / "game.pos").write_text(MOVES.removesuffix("a1") + "g8 f8 k8")
    call_command("import_games", str(tmp_path / "game.pos"), "--variant", "gomoku")
    (puzzle,) = mined()
    call_command("take_back_import", GameImport.objects.get().pk)
    assert_withdrawn(puzzle, client, api, make_player())


def test_the_starter_puzzles_are_added_once(db):
    create_built_ins()
    stored = Puzzle.objects.select_related("variant")
    assert len(stored) == len(list(starter.read()))
    assert {puzzle.variant.slug for puzzle in stored} == set(starter.SLUGS)


def test_the_daily_puzzle_changes_at_midnight_and_not_with_new_puzzles(store, now):
    now.advance(86400 - now.seconds % 86400)
    today = puzzles.daily_puzzle()
    store()
    (new,) = mined()
    # It is put just where today's choice falls.
    Puzzle.objects.filter(pk=new.pk).update(length=3, digest=today.digest - 1)
    now.advance(86399)
    assert puzzles.daily_puzzle() == today
    now.advance(1)
    assert puzzles.daily_puzzle() != today
    month = {puzzles.daily_puzzle(date(2027, 1, 1) + timedelta(days)) for days in range(30)}
    assert len(month) >= 20
