"""Playing a puzzle, and the puzzle rating."""

import json
from itertools import chain, repeat

import pytest

from config.account_data import closing, export
from config.account_data.merging import asking
from games.house.analyst import UNKNOWN, Analyst, Verdict
from games.models.actor import Actor
from games.rules import BUILT_IN, cell_name, parse_cell
from study.audit.puzzles import differences
from study.models.puzzles import Attempt, Puzzle, PuzzleResult
from study.puzzles import judging
from study.queries import puzzles
from study.services.puzzles import attempts
from web import child

GOMOKU = BUILT_IN["gomoku"]
_sites_judge = attempts._judge


@pytest.fixture(autouse=True)
def judged_here(monkeypatch):
    monkeypatch.setattr(attempts, "_judge", judging.judge)


@pytest.fixture
def ada(make_player):
    return make_player("ada")


@pytest.fixture
def send(api, ada, puzzle):
    """`send("h8")` plays for ada; `send("retry")` and `send("give-up")` do those."""

    def post(name, seq=None, status=200, player=ada):
        address = f"/api/v1/puzzles/{puzzle.pk}/"
        if name in ("retry", "give-up"):
            answer = api(player).post(f"{address}{name}/")
        else:
            seq = puzzles.attempt_at(puzzle, Actor(player.pk)).seq if seq is None else seq
            row, col = parse_cell(name, GOMOKU)
            answer = api(player).post(f"{address}moves/", {"seq": seq, "row": row, "col": col})
        assert answer.status_code == status, answer.json()
        return answer.json()

    return post


def rating(player):
    return puzzles.record_of(player)["rating"]


def finish(send, answer):
    game = Puzzle.objects.get(pk=answer["id"]).after(answer["attempt"]["line"])
    return send(cell_name(*game.board.winning_cell(0), GOMOKU))


def test_a_solution_moves_both_ratings_and_is_hidden_until_the_end(send, api, ada, puzzle):
    before = api(ada).get(f"/api/v1/puzzles/{puzzle.pk}/").json()
    assert (before["win_in"], before["solution"], before["attempt"]["rated"]) == (2, None, True)
    halfway = send("g8")
    assert halfway["attempt"] == {
        **{"seq": 1, "status": "playing", "rated": True, "line": [[7, 6], [7, 5]], "win_in": 1},
        **{"move": [7, 6], "verdict": "best", "refutation": None},
    }
    assert (halfway["solution"], rating(ada)) == (None, None)
    done = send("k8")
    assert (done["attempt"]["status"], done["solution"]) == ("solved", puzzle.solution)
    assert (done["result"], rating(ada)) == ({"solved": True, "before": 1500, "after": 1532}, 1532)
    puzzle.refresh_from_db()
    assert (puzzle.rating, puzzle.result_count) == (1468, 1)
    shown = api().get("/api/v1/players/ada/puzzles/").json()
    assert shown == {"rating": 1532, "provisional": True, "attempts": 1, "solved": 1}


@pytest.fixture
def in_a_child(monkeypatch):
    monkeypatch.setattr(attempts, "_judge", _sites_judge)
    monkeypatch.setattr(judging, "GLANCE_NODES", 0)
    monkeypatch.setattr(attempts, "LOWEST_PRIORITY", 0)  # Or the other tests would starve it.


def test_another_win_is_accepted_by_the_child_process(send, in_a_child, monkeypatch):
    monkeypatch.setattr(attempts, "HUNG_SECONDS", 200)
    answer = send("k8")
    assert (answer["attempt"]["verdict"], answer["attempt"]["win_in"]) == ("best", 1)
    assert finish(send, answer)["result"]["solved"]


def test_a_slower_win_is_accepted_and_play_goes_on(send):
    attempt = send("o12")["attempt"]
    assert (attempt["verdict"], attempt["win_in"]) == ("slower", 2)
    assert attempt["line"][-1] == [*parse_cell("o11", GOMOKU)]
    assert finish(send, send("k8"))["result"]["solved"]


def test_a_wrong_move_is_rated_at_once_and_only_once(send, ada, puzzle):
    answer = send("a1")
    assert (answer["attempt"]["status"], answer["solution"]) == ("failed", puzzle.solution)
    assert cell_name(*answer["attempt"]["refutation"], GOMOKU) in ("c2", "c6")
    assert rating(ada) == 1468
    assert send("a1", seq=0) == answer
    assert send("g8", seq=0, status=409)["code"] == "stale_seq"
    assert send("g8", status=409)["code"] == "attempt_over"
    send("give-up")
    again = send("retry")
    assert (again["attempt"]["rated"], again["solution"]) == (False, None)
    assert finish(send, send("g8"))["attempt"]["status"] == "solved"
    assert (rating(ada), PuzzleResult.objects.count()) == (1468, 1)


def test_giving_up_fails_and_starting_again_midway_does_nothing(send, ada):
    send("g8")
    assert send("retry")["attempt"]["line"]
    assert send("give-up")["result"]["solved"] is False
    assert rating(ada) == 1468


def test_an_illegal_move_costs_nothing(send):
    assert send("h8", status=400)["code"] == "cell_taken"
    assert not Attempt.objects.exists()


@pytest.fixture
def house_says(monkeypatch):
    """After the block on c6, the house alone has a say."""

    def say(verdict):
        monkeypatch.setattr(judging, "NODES", 200)
        monkeypatch.setattr(judging, "HOUSE_NODES", 100)
        monkeypatch.setattr(judging.preparation, "load", lambda: None)
        monkeypatch.setattr(Analyst, "assess", lambda *_: verdict)

    return say


@pytest.mark.parametrize("ending", ["g8", "a1", "give-up"])
def test_an_unproved_move_is_taken_back_and_nothing_is_rated(send, ada, house_says, ending):
    house_says(UNKNOWN)
    answer = send("c6")
    assert answer["attempt"] | {"status": "playing", "verdict": "unproved"} == answer["attempt"]
    assert (answer["attempt"]["line"], answer["solution"]) == ([], None)
    answer = send(ending)
    assert (finish(send, answer) if ending == "g8" else answer)["attempt"]["status"] != "playing"
    assert rating(ada) is None


def test_a_win_that_only_the_house_proves_is_accepted_without_a_count(send, house_says):
    house_says(Verdict(winner=0))
    attempt = send("c6")["attempt"]
    assert (attempt["verdict"], attempt["win_in"], attempt["rated"]) == ("slower", None, True)
    assert len(attempt["line"]) == 2


def test_a_move_that_the_house_proves_to_draw_is_wrong(send, house_says):
    house_says(Verdict(drawn=True))
    assert send("c6")["attempt"]["verdict"] == "wrong"


@pytest.mark.parametrize(("move", "verdict"), [("k8", "best"), ("o12", "slower"), ("a1", "wrong")])
def test_a_plain_move_waits_for_no_child(send, monkeypatch, move, verdict):
    monkeypatch.setattr(attempts, "_judge", _sites_judge)
    monkeypatch.delattr(child, "take")
    assert send(move)["attempt"]["verdict"] == verdict


@pytest.mark.parametrize(("waited", "verdict"), [(1, "unproved"), (3, "unjudged")])
def test_a_starved_search_is_not_called_unproved(puzzle, house_says, monkeypatch, waited, verdict):
    house_says(UNKNOWN)
    monkeypatch.setattr(judging, "monotonic", chain([0], repeat(4)).__next__)
    monkeypatch.setattr(judging, "process_time", iter([0, 4 - waited]).__next__)
    game = puzzle.after([parse_cell("c6", GOMOKU)])
    assert judging.judge_in_time(game, 4).verdict == verdict


def test_a_judge_that_fails_says_so(send, ada, client, puzzle, in_a_child, monkeypatch):
    monkeypatch.setattr(attempts, "HUNG_SECONDS", 0)
    child.stop_children()
    assert send("a1")["attempt"]["verdict"] == "unjudged"
    assert rating(ada) is None
    client.force_login(ada)
    assert "too busy to judge a1" in client.get(puzzle.get_absolute_url()).text


def test_the_right_move_from_a_second_tab_does_not_overtake_a_wrong_one(send, ada, monkeypatch):
    def slow_judge(game):
        monkeypatch.setattr(attempts, "_judge", judging.judge)
        assert send("g8", seq=0, status=409)["code"] == "stale_seq"
        return judging.judge(game)

    monkeypatch.setattr(attempts, "_judge", slow_judge)
    assert send("a1")["attempt"]["verdict"] == "wrong"
    assert (rating(ada), PuzzleResult.objects.count()) == (1468, 1)


def test_busy_judges_refuse_the_right_move_as_they_do_any(send, monkeypatch):
    monkeypatch.setattr(attempts, "WAIT_SECONDS", 0)
    with attempts._a_judge(), attempts._a_judge():
        assert send("g8", status=429) == send("a1", status=429)
    assert send("g8")["attempt"]["rated"]


def test_a_bot_is_not_rated(send, make_player, ada):
    assert send("a1", player=make_player(kind="bot", owner=ada))["result"] is None


def test_a_visitor_plays_by_plain_forms_and_has_then_had_their_first_attempt(
    client, puzzle, ada, now
):
    address = puzzle.get_absolute_url()
    page = client.post(address, {"seq": 0, "cell": "g8"}, follow=True).text
    assert "g8 is right. White answers f8." in page and "Solution:" not in page
    assert "h8 is taken" in client.post(address, {"seq": 1, "cell": "h8"}, follow=True).text
    page = client.post(address, {"do": "give-up"}, follow=True).text
    assert "g8, f8, k8" in page and "/study/analysis/?variant=gomoku&amp;moves=h8,c3," in page
    client.force_login(ada)
    page = client.get(address).text
    assert "This attempt is not rated." in page and "Next puzzle" in page
    Puzzle.objects.exclude(pk=puzzle.pk).update(rating=2500)
    assert client.get("/study/puzzles/").url != address
    now.advance(3 * 86400)
    attempts.forget_old_guests()
    assert client.get("/study/puzzles/").url == address
    assert "This attempt is rated." in client.get(address).text


def test_the_next_puzzle_is_an_unfinished_one_or_the_nearest_new_one(send, api, ada, puzzle):
    def following(query=""):
        return api(ada).get(f"/api/v1/puzzles/next/{query}").json()

    Puzzle.objects.update(rating=2500)
    low, high = Puzzle.objects.filter(variant__slug="renju")[:2]
    for each, value in (low, 1460), (high, 1510):
        Puzzle.objects.filter(pk=each.pk).update(rating=value)
    assert following()["id"] == high.pk
    assert following("?variant=connect4")["variant"]["slug"] == "connect4"
    assert following("?variant=trio")["code"] == "no_puzzles"
    Puzzle.objects.filter(pk=puzzle.pk).update(rating=1400)
    send("g8")
    assert following()["id"] == puzzle.pk
    send("give-up")
    assert following()["id"] == low.pk
    Puzzle.objects.exclude(pk=puzzle.pk).delete()
    assert following()["id"] == puzzle.pk


def test_the_rating_is_on_the_players_page_and_the_daily_puzzle_on_the_home_page(send, client):
    assert "Puzzle rating" not in client.get("/players/ada/").text
    send("a1")
    assert "<b>1468</b>" in client.get("/players/ada/").text
    assert f'href="{puzzles.daily_puzzle().get_absolute_url()}"' in client.get("/").text


def test_verify_finds_a_wrong_rating_and_a_wrong_solution(send, puzzle):
    send("a1")
    assert not list(differences())
    PuzzleResult.objects.update(after=1600)
    Puzzle.objects.filter(pk=puzzle.pk).update(solution=puzzle.solution[:1])
    assert len(list(differences())) == 2


def test_attempts_are_exported_and_go_with_the_account(send, ada, puzzle):
    send("a1")
    account = json.loads(export.download(ada).getvalue())["accounts"][0]
    assert [row["status"] for row in account["puzzle_attempts"]] == ["failed"]
    assert [(row["puzzle"], row["after"]) for row in account["puzzle_results"]] == [
        (puzzle.pk, 1468)
    ]
    closing.close_account(ada, "ada")
    assert not (Attempt.objects.exists() or PuzzleResult.objects.exists())


def test_a_merge_keeps_the_earlier_result_and_rates_all_in_order(
    send, ada, puzzle, make_player, settle, now
):
    twin, root = make_player("twin"), make_player(organiser=True, is_superuser=True)
    other, begun = Puzzle.objects.exclude(pk=puzzle.pk)[:2]
    send("a1", player=twin)
    now.advance(3600)
    finish(send, send("g8"))
    attempts.give_up(other, Actor(ada.pk))
    attempts.give_up(begun, Actor(twin.pk))
    attempts.play(begun, Actor(ada.pk), 0, *begun.solution[0])
    asking.ask(root, ada, twin, asking.preview(root, ada, twin).fingerprint)
    settle()
    attempts.give_up(begun, Actor(ada.pk))
    kept = PuzzleResult.objects.order_by("number").values_list("player", "puzzle", "solved")
    assert list(kept) == [(ada.pk, each.pk, False) for each in (puzzle, other, begun)]
    assert not list(differences())
