import pytest
from django.http import QueryDict

from games.house.review import Remark
from games.models import Variant, Viewer
from games.models.actor import Actor
from games.models.review import Review
from games.queries import wording
from games.rules import BUILT_IN, parse_cell
from games.services.computer import review
from games.services.play.leaving import resign
from games.services.play.moves import Attempt, play_move, play_moves
from games.services.play.start import start_game
from games.storage import store
from games.tasks.review import make_review
from games.templatetags.review import review_panel
from games.views.scene import Scene
from games.workers import thinking
from players.models import Player
from tests.games.rules.variants import named, steps
from web.child import ChildFailed
from web.time import now_ms

EDGE_REPLY_LOSES = "b2 b1 a1 c3 a3 a2 c1"


@pytest.fixture
def ada(make_player):
    return make_player("ada")


@pytest.fixture
def played(ada, make_player):
    def played(names, against=None, **options):
        players = [ada, Player.objects.named(against) if against else make_player()]
        game = start_game(Variant.objects.named("tictactoe"), players, **options)
        for seq, name in enumerate(names.split()):
            play_move(game.id, Actor(players[seq % 2].pk), seq, *parse_cell(name, game.variant))
        return game.id

    return played


def refusal(response):
    return response.status_code, response.json()["code"]


def test_a_review_is_made_once_on_request_and_then_read_by_anyone(played, api, ada, settle):
    url = f"/api/v1/games/{played(EDGE_REPLY_LOSES)}/review/"
    assert refusal(api().get(url)) == (404, "no_review")
    assert [api(ada).post(url).status_code for _ in range(2)] == [202, 202]
    assert api().get(url).json()["status"] == "pending"
    settle()
    (marked,) = [move for move in api().get(url).json()["moves"] if move["mark"]]
    assert (marked["number"], marked["before"], marked["after"]) == (2, "draw", "loss")
    assert marked["better"] == marked["line"][0]
    assert marked["better"] in ([0, 0], [0, 2], [2, 0], [2, 2])
    assert api(ada).post(url).status_code == 200
    settle()
    assert Review.objects.get().attempts == 1


def test_an_earlier_releases_review_opens_and_gains_estimates_and_nothing_else(
    played, api, ada, client, settle, monkeypatch
):
    def die(*_):
        raise ChildFailed

    game_id = played(EDGE_REPLY_LOSES)
    url, page = f"/api/v1/games/{game_id}/review/", f"/games/{game_id}/"
    api(ada).post(url)
    settle()
    whole = Review.objects.get().remarks
    assert [move["estimate"] for move in whole] == [0.5, 0, 1, 0, 1, 0, 1]
    Review.objects.update(remarks=[{k: v for k, v in m.items() if k != "estimate"} for m in whole])
    monkeypatch.setattr(thinking, "review_game", die)
    with monkeypatch.context() as patch:
        patch.setattr(thinking, "estimate_game", die)
        assert api(ada).post(url).status_code == 202
        assert "turned a draw into a loss" in client.get(page).text
        settle()
    old = api().get(url).json()
    assert (old["status"], {move["estimate"] for move in old["moves"]}) == ("ready", {None})
    assert "Add the graph" in client.get(page).text
    client.post(f"{page}review/")
    settle()
    assert Review.objects.get().remarks == whole
    # Seat 0's curve: a draw, and from the marked move on a win.
    assert 'd="M0 50.0L1 50.0L2 0.0L3 0.0L4 0.0L5 0.0L6 0.0L7 0.0"' in client.get(page).text


def test_nobody_is_blamed_for_a_given_opening(played, api, ada, settle):
    url = f"/api/v1/games/{played('', opening=[(1, 1), (0, 1)])}"
    api(ada).post(f"{url}/resign/")
    api(ada).post(f"{url}/review/")
    settle()
    moves = api().get(f"{url}/review/").json()["moves"]
    assert [(move["after"], move["mark"]) for move in moves] == [("draw", None), ("loss", None)]


def test_a_refutation_keeps_the_seat_that_left_just_after_the_move(make_player):
    stones = named("b4 a1 f6 c4 f1 a6 d4 d1 e4 a4", BUILT_IN["trio"])
    players = [make_player() for _ in range(3)]
    game = start_game(Variant.objects.named("trio"), players, opening=stones[:8])
    for player in reversed(players[1:]):
        game = resign(game.id, Actor(player.pk))
    remark = Remark(8, 1, stones[7], "unknown", "loss", "allowed_win", refutation=stones[8:])
    Review.objects.create(game_id=game.id, remarks=[remark._asdict() | {"better": None}])
    [mark] = review_panel(game, Review.objects.get())["marks"]
    scene = Scene.from_query(game, QueryDict(mark["refutation_url"].partition("?")[2]))
    assert [seat for _, _, seat in scene.timeline[-3:]] == [1, 2, 0]


def test_a_running_game_has_no_review(played, api, ada):
    url = f"/api/v1/games/{played('b2 b1', rated=True)}/review/"
    assert refusal(api(ada).post(url)) == refusal(api().get(url)) == (409, "game_running")


def test_a_private_games_review_is_private(played, api, client, make_player):
    game_id, viewer = played(EDGE_REPLY_LOSES, audience="secret"), make_player()
    Viewer.objects.create(audience="secret", player=viewer)
    url = f"/api/v1/games/{game_id}/review/"
    assert api(viewer).post(url).status_code == 202
    assert refusal(api().get(url)) == refusal(api(make_player()).post(url)) == (404, "not_found")
    assert client.get(f"/games/{game_id}/review/").status_code == 404


def test_a_review_lost_with_its_worker_is_made_again(played, settle, now):
    game_id = played(EDGE_REPLY_LOSES)
    Review.objects.create(game_id=game_id, attempts=1, taken_until_ms=now_ms() + 5000)
    make_review()
    assert Review.objects.get().status == "pending"
    now.advance(6)
    make_review()
    assert Review.objects.get().status == "ready"


def test_a_review_that_keeps_failing_says_so_and_can_be_asked_for_again(
    played, api, ada, settle, monkeypatch
):
    def die(*_):
        raise ChildFailed

    url = f"/api/v1/games/{played(EDGE_REPLY_LOSES)}/review/"
    with monkeypatch.context() as patch:
        patch.setattr(thinking, "review_game", die)
        api(ada).post(url)
        settle()
    assert api().get(url).json()["status"] == "failed"
    api(ada).post(url)
    settle()
    assert api().get(url).json()["status"] == "ready"


def test_the_queue_of_reviews_has_a_limit(played, api, ada, monkeypatch):
    monkeypatch.setattr(review, "MAX_PENDING", 1)
    first, second = (
        api(ada).post(f"/api/v1/games/{played(EDGE_REPLY_LOSES)}/review/") for _ in "12"
    )
    assert (first.status_code, refusal(second)) == (202, (429, "reviews_busy"))
    assert second["Retry-After"]


def test_a_hint_can_be_sent_back_as_a_move(played, api, ada):
    url = f"/api/v1/games/{played('a1 a2 b1 b2', 'house-easy')}"
    hint = api(ada).post(f"{url}/hint/").json()
    assert api(ada).post(f"{url}/moves/", hint).json()["outcome"]["winner"] == 0
    assert refusal(api(ada).post(f"{url}/hint/")) == (409, "game_over")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"against": "house-easy", "rated": True, "organiser_id": 1},
        {"against": "house-easy", "event": "1"},
    ],
    ids=["against a person", "rated", "in a tournament"],
)
def test_hints_are_only_for_casual_games_against_the_house(played, api, ada, options):
    response = api(ada).post(f"/api/v1/games/{played('a1 a2', **options)}/hint/")
    assert refusal(response) == (403, "hint_not_allowed")


def test_a_hint_in_a_procedure_can_be_sent_back_as_a_choice(api, client, ada, settle, settings):
    settings.HOUSE_THINK_MS = 20
    game = start_game(Variant.objects.named("swap2"), [Player.objects.named("house-random"), ada])
    settle()
    url = f"/api/v1/games/{game.id}"
    client.force_login(ada)
    page = client.post(f"/games/{game.id}/hint/", follow=True)
    choice = page.redirect_chain[-1][0].partition("?hint=")[2]
    assert wording.hint(store.load(game.id), choice) in page.text
    hint = api(ada).post(f"{url}/hint/").json()
    assert api(ada).post(f"{url}/choices/", hint).json()["steps"][3] == hint["choice"]


def test_the_review_of_a_pass_after_a_swap_links_to_lines_that_open(
    ada, make_player, client, settle
):
    variant = Variant.objects.named("renju-soosyrv")
    game = start_game(variant, [ada, make_player()])
    played = "h8 h9 i8 white a1 1 black j8 j8 a15 pass a13 k8 pass g8"
    for seq, step in enumerate(steps(played, BUILT_IN["renju-soosyrv"])):
        actor = Actor(store.load(game.id).mover.player_id)
        play_moves([Attempt(game.id, actor, seq, step, now_ms())])
    client.post(f"/games/{game.id}/review/")
    settle()
    marks = {
        mark["number"]: mark
        for mark in review_panel(store.load(game.id), Review.objects.get())["marks"]
    }
    assert marks[7]["cell"] == "pass" and "<bdi>ada</bdi>" in marks[7]["verdict"]
    links = [mark[key] for mark in marks.values() for key in ("line_url", "refutation_url")]
    for link in filter(None, links):
        query = QueryDict(link.partition("?")[2])
        assert len(Scene.from_query(store.load(game.id), query).branch) == len(
            query["line"].split(",")
        )


def test_a_hint_is_for_the_player_on_turn(played, api, ada, make_player):
    waiting, on_turn = (f"/api/v1/games/{played(n, 'house-easy')}/hint/" for n in ("a1", "a1 a2"))
    assert refusal(api(ada).post(waiting)) == (409, "not_your_turn")
    assert refusal(api(make_player()).post(on_turn)) == (403, "not_a_player")


def test_hint_and_review_work_as_plain_forms(played, client, ada, settle):
    running, over = played("a1 a2 b1 b2", "house-easy"), played(EDGE_REPLY_LOSES)
    assert "/hint/" not in client.get(f"/games/{running}/").text
    assert "Review this game" in client.get(f"/games/{over}/").text
    assert "Going through the moves" in client.post(f"/games/{over}/review/", follow=True).text
    settle()
    page = client.get(f"/games/{over}/").text
    assert "turned a draw into a loss" in page
    assert f"/games/{over}/?move=1&amp;line=" in page
    client.force_login(ada)
    assert "/hint/" in client.get(f"/games/{running}/").text
    assert client.post(f"/games/{running}/hint/").url.endswith("?hint=c1")
