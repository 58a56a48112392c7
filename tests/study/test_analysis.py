import os
import sys

import pytest

from games.house.opinion import Opinion
from games.models import Variant
from games.models.actor import Actor
from games.rules import BUILT_IN
from games.services.play.leaving import resign
from games.services.play.moves import Attempt, play_moves
from games.services.play.start import start_game
from games.workers import thinking
from study.models import Search
from study.queries.positions import read_moves
from study.services.analysis import asking, searching
from study.tasks.analysis import search_a_position, tidy_searches
from web.child import ChildFailed, run_in_child
from web.time import now_ms

CELLS = [f"{column}{row}" for column in "abcdef" for row in range(1, 10)]


@pytest.fixture
def ask(api, make_player):
    """`ask(moves, name)` asks through the API as that person."""
    clients = {}

    def ask(moves, name="ada", variant="gomoku"):
        if name not in clients:
            clients[name] = api(make_player(name))
        return clients[name].post("/api/v1/analysis/", {"variant": variant, "moves": moves})

    return ask


@pytest.fixture
def searched(monkeypatch):
    """The positions that were searched, by a house that thinks nothing of any."""
    searched = []

    def form(game, _):
        searched.append(game.move_list)
        return Opinion(0, "unknown", 0.5)

    monkeypatch.setattr(thinking, "form_opinion", form)
    return searched


def cells(*moves):
    return [read_moves(one, BUILT_IN["gomoku"]).move_list for one in moves]


def test_a_program_gets_a_proved_win_from_the_queue_for_analysis(ask, settle):
    assert ask("b2 b1", variant="tictactoe").status_code == 202
    settle(["house", "events", "slow"])
    assert ask("b2 b1", variant="tictactoe").json() == {"status": "pending", "opinion": None}
    settle(["analysis"])
    opinion = ask("b2,b1", "bob", "tictactoe").json()["opinion"]
    assert (opinion["value"], opinion["estimate"], opinion["winner"]) == ("win", 1, 0)
    assert opinion["line"][0] == {"seat": 0, "cell": opinion["best"][0]["cell"]}
    assert Search.objects.get().asker == ""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness.")
def test_a_search_has_the_lowest_priority_and_says_so_when_it_gets_no_time(
    ask, settle, monkeypatch, now
):
    monkeypatch.setattr(searching, "LONGEST_SECONDS", 0)
    monkeypatch.setattr(thinking, "HUNG_SECONDS", 300)  # The cores are busy with other tests.
    ask("h8")
    settle(["analysis"])
    opinion = ask("h8").json()["opinion"]
    assert (opinion["hurried"], len(opinion["best"])) == (True, 3)
    assert run_in_child(os.nice, 0, timeout=300, lane="opinion") == 19
    now.advance(searching.BRIEFLY_KEPT_MS / 1000)
    assert ask("h8").status_code == 202


def test_a_finished_position_needs_no_search(ask):
    opinion = ask("b1 a1 b2 a2 c3 a3", variant="tictactoe").json()["opinion"]
    assert (opinion["winner"], opinion["estimate"], opinion["best"]) == (1, 0, [])
    assert not Search.objects.exists()


def test_callers_take_turns_and_each_is_bounded(ask, settle, searched, now):
    for cell in CELLS[: asking.MAX_EACH]:
        assert ask(cell).status_code == 202
        now.advance(0.01)
    refused = ask("h8")
    assert (refused.status_code, refused.json()["code"]) == (429, "analysis_busy")
    assert refused["Retry-After"]
    assert ask("h8", "bob").status_code == ask(CELLS[0]).status_code == 202
    settle()
    assert searched == cells(CELLS[0], "h8", *CELLS[1 : asking.MAX_EACH])
    assert ask("h8").status_code == 200


def test_a_full_queue_refuses_visitors_first_and_writes_nothing(
    ask, client, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(asking, "MAX_IN_ALL", 2)
    assert ask("a1").status_code == 202
    with django_assert_max_num_queries(6) as queries:
        refused = client.post("/study/analysis/opinion/", {"moves": "a2"})
    assert "busy" in refused.json()["detail"]
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert [ask(cell, "bob").status_code for cell in ("a2", "a3")] == [202, 429]


def test_a_search_that_nobody_waits_for_is_dropped(ask, settle, searched, now):
    ask("a1"), ask("a2")
    for _ in range(3):
        now.advance(3)
        ask("a2")
    settle()
    assert searched == cells("a2")
    now.advance(searching.KEPT_MS / 1000)
    tidy_searches()
    assert not Search.objects.exists()


def test_a_page_takes_back_only_its_own_search(client, settle, searched):
    def ask(moves, address, instead_of=""):
        body = {"moves": moves, "instead_of": instead_of}
        return client.post("/study/analysis/opinion/", body, REMOTE_ADDR=address).json()["key"]

    second = ask("a2", "127.0.0.1", instead_of=ask("a1", "127.0.0.1"))
    ask("a3", "127.0.0.2", instead_of=second)
    settle()
    assert sorted(searched) == sorted(cells("a2", "a3"))


def test_with_no_worker_the_wait_ends_in_a_refusal(ask, now):
    codes = []
    for _ in range(12):
        codes.append(ask("a1").status_code)
        now.advance(3)
    assert codes == [202] * 11 + [429]


def test_a_failed_search_is_refused_and_later_made_again(ask, searched, monkeypatch, now):
    def die(*_):
        raise ChildFailed

    ask("a1")
    with monkeypatch.context() as patch:
        patch.setattr(thinking, "form_opinion", die)
        search_a_position()
    assert ask("a1").json()["code"] == "analysis_busy"
    now.advance(searching.BRIEFLY_KEPT_MS / 1000)
    ask("a1")
    search_a_position()
    assert ask("a1").status_code == 200


def test_a_ready_answer_is_withheld_once_ones_own_game_gets_there(
    api, make_player, settle, searched
):
    ada, body = make_player(), {"variant": "gomoku", "moves": "h8"}
    api(ada).post("/api/v1/analysis/", body)
    settle()
    start_game(Variant.objects.named("gomoku"), [ada, make_player()], rated=True, opening=[(7, 7)])
    refused = api(ada).post("/api/v1/analysis/", body)
    assert (refused.status_code, refused.json()["code"]) == (403, "fair_play")


@pytest.mark.parametrize(
    ("slug", "steps", "query", "moves", "tree"),
    [
        ("gomoku", "h8,i9,g7", {}, "h8,i9,g7", "h8.i9.g7"),
        ("gomoku", "h8,i9,g7", {"move": 1}, "h8", "h8.i9.g7"),
        ("gomoku", "h8,i9", {"move": 1, "line": "a1,b2", "step": 1}, "h8,a1", "h8.i9-1.a1.b2"),
        (
            "renju-soosyrv",
            "h8,h9,h10,white,i9,2,black,g9,j9,j9",
            {"move": 4},
            "h8,h9,h10,white,i9,2,black,g9,j9",
            "h8.h9.h10.white.i9.2.black.og9.oj9.j9",
        ),
    ],
)
def test_a_private_game_opens_at_the_move_shown_and_its_link_holds_only_moves(
    client, make_player, slug, steps, query, moves, tree
):
    variant, players = Variant.objects.named(slug), [make_player(), make_player()]
    game = start_game(variant, players, audience="secret")
    for seq, step in enumerate(read_moves(steps, variant.rules).steps):
        [game] = play_moves([Attempt(game.id, Actor(game.mover.player_id), seq, step, now_ms())])
    query = {"game": game.id, **query}
    assert client.get("/study/analysis/", query).status_code == 404
    client.force_login(players[0])
    link = client.get("/study/analysis/", query).url
    assert link == f"/study/analysis/?variant={slug}&moves={moves}#{tree}"


def test_a_seat_that_left_stays_out(client, make_player):
    players = [make_player() for _ in range(3)]
    game = start_game(Variant.objects.named("trio"), players, opening=[(0, 0)])
    for player in players[1:]:
        resign(game.id, Actor(player.pk))
    page = client.get("/study/analysis/", {"game": game.id}, follow=True)
    assert page.context["position"].game.to_move == 2


def test_pasted_text_loses_its_names_and_bad_text_is_kept_to_be_mended(client, db):
    record = {"variant": "gomoku", "moves": "(;GM[4]SZ[15]PB[Ada];B[hh])"}
    assert client.post("/study/analysis/", record).url.endswith("?variant=gomoku&moves=h8")
    refused = client.post("/study/analysis/", {"variant": "gomoku", "moves": "h8 <b>"})
    assert refused.status_code == 400
    assert "h8 &lt;b&gt;</textarea>" in refused.text
