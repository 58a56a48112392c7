"""ada blocks bob."""

import json

import pytest
from django.test import Client

from config.account_data.closing import close_account
from games.models.block import Block
from games.services.lobby import blocks
from players.models import Notification, Player
from tests.tournaments.events import Event, ok, refusal

CHALLENGES, SEEKS, BLOCKS = "/api/v1/challenges/", "/api/v1/seeks/", "/api/v1/me/blocks/"
GOMOKU = {"variant": "gomoku"}


@pytest.fixture
def ada(api, make_player):
    return api(make_player("ada"))


@pytest.fixture
def bob(api, make_player):
    return api(make_player("bob"))


@pytest.fixture
def bobbot(api, make_player, bob):
    return api(make_player("bobbot", "bot", owner=Player.objects.get(name="bob")))


def browser_of(name):
    client = Client()
    client.force_login(Player.objects.get(name=name))
    return client


def listed(client, url):
    return ok(client.get(url))["results"]


def challenge_ada(client):
    return ok(client.post(CHALLENGES, GOMOKU | {"opponent": "ada"}))


def test_a_blocked_challenge_is_not_shown_and_looks_unanswered(ada, bob, bobbot, api, make_player):
    before = challenge_ada(bob)
    assert Notification.objects.get().subject == before["id"]
    assert "challenges you" in browser_of("ada").get("/about/").text
    for _ in range(2):
        assert ok(ada.post(BLOCKS, {"player": "bob"}))["player"] == "bob"
    after, by_bot = challenge_ada(bob), challenge_ada(bobbot)
    assert not Notification.objects.exists()

    assert listed(ada, CHALLENGES) == []
    assert "challenges you" not in browser_of("ada").get("/").text
    assert listed(ada, "/api/v1/me/notifications/") == []
    differing = {field for field in before if before[field] != after[field]}
    assert differing <= {"id", "url", "expires_at"}
    assert [each["status"] for each in listed(bob, CHALLENGES)] == ["open", "open"]
    assert listed(bob, BLOCKS) == []

    wanted = challenge_ada(api(make_player("cy")))
    assert [each["id"] for each in listed(ada, CHALLENGES)] == [wanted["id"]]
    ok(ada.delete(f"{BLOCKS}BOB/"))
    assert {each["id"] for each in listed(ada, CHALLENGES)} == {
        each["id"] for each in (before, after, by_bot, wanted)
    }


def test_the_one_who_blocked_can_still_challenge(ada, bob):
    ok(ada.post(BLOCKS, {"player": "bob"}))
    made = ok(ada.post(CHALLENGES, GOMOKU | {"opponent": "bob"}))
    assert ok(bob.post(f"{CHALLENGES}{made['id']}/accept/"))["game"]


def test_a_hosted_bot_does_not_accept_one_whom_it_blocked(api, make_player, bob):
    bot = api(make_player("ada", "bot", hosted_version="v1"))
    ok(bot.post(BLOCKS, {"player": "bob"}))
    assert challenge_ada(bob)["status"] == "open"


def test_seeks_and_links_do_not_bring_them_together(ada, bob, bobbot, api, make_player):
    ok(ada.post(BLOCKS, {"player": "bob"}))
    for maker, taker in ((ada, bob), (bob, ada), (ada, bobbot), (bobbot, ada)):
        seek, link = ok(maker.post(SEEKS, GOMOKU)), ok(maker.post(CHALLENGES, GOMOKU))
        assert listed(taker, SEEKS) == []
        for made in (seek, link):
            assert refusal(taker.post(f"{CHALLENGES}{made['id']}/accept/")) == (404, "not_found")
        own = ok(taker.post(SEEKS, GOMOKU))
        assert own["game"] is None
        ok(taker.delete(f"{SEEKS}{own['id']}/"))
        assert ok(api(make_player()).post(SEEKS, GOMOKU))["id"] == seek["id"]


def test_a_rematch_is_not_shown(ada, bob):
    game = ok(ada.post(f"{CHALLENGES}{challenge_ada(bob)['id']}/accept/"))["game"]
    ok(bob.post(f"/api/v1/games/{game}/resign/"))
    ok(ada.post(BLOCKS, {"player": "bob"}))
    page = f"/games/{game}/"
    assert "Rematch offered" in browser_of("bob").post(f"{page}do/rematch/", follow=True).text
    assert "wants a rematch" not in browser_of("ada").get(page).text
    ok(ada.delete(f"{BLOCKS}bob/"))
    assert "wants a rematch" in browser_of("ada").get(page).text


def test_an_event_pairs_them_all_the_same(api, settle, make_player):
    cup = Event(api, settle, make_player(organiser=True), 2, "swiss", venue="online")
    ok(cup.as_("p1").post(BLOCKS, {"player": "p2"}))
    [match] = cup.start().matches()
    for name in match["players"]:
        ok(cup.as_(name).post(f"/api/v1/matches/{match['id']}/ready/"))
    settle()
    assert len(cup.running()) == 1


def test_blocking_a_classmate_does_not_tell_which_bot_is_theirs(
    ada, bobbot, api, settle, make_player
):
    options = {"access": "private", "hosting": {}, "venue": "online"}
    contest = Event(api, settle, make_player(organiser=True), 0, "swiss", **options)
    contest.model.entries.create(player=Player.objects.get(name="bobbot"), alias="Bob Roe")
    ok(ada.post(BLOCKS, {"player": "bob"}))
    ok(bobbot.post(SEEKS, GOMOKU))
    assert len(listed(ada, SEEKS)) == 1
    ok(ada.post(BLOCKS, {"player": "bobbot"}))
    assert listed(ada, SEEKS) == []


def test_an_unlisted_challenger_is_blocked_from_the_challenge(ada, bob):
    ok(bob.patch("/api/v1/me/", {"listed": False}))
    assert refusal(ada.post(BLOCKS, {"player": "bob"})) == (404, "unknown_player")
    page = browser_of("ada")
    assert 'value="block"' in page.get(f"/challenges/{challenge_ada(bob)['id']}/").text
    shown = page.post("/account/blocked/", {"action": "block", "player": "bob"}, follow=True).text
    assert 'value="unblock"' in shown
    assert "/players/bob/" not in shown
    page.post("/account/blocked/", {"action": "unblock", "player": "bob"})
    assert listed(ada, BLOCKS) == []


def test_a_profile_offers_what_applies(ada, bob):
    page = browser_of("ada")
    assert 'value="block"' in page.get("/players/bob/").text
    ok(ada.post(BLOCKS, {"player": "bob"}))
    assert 'value="unblock"' in page.get("/players/bob/").text
    for name in ("ada", "house-easy"):
        assert 'value="block"' not in page.get(f"/players/{name}/").text
        assert refusal(ada.post(BLOCKS, {"player": name})) == (400, "invalid_player")


def test_the_list_has_a_limit(ada, bob, bobbot, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_BLOCKS", 1)
    ok(ada.post(BLOCKS, {"player": "bob"}))
    assert refusal(ada.post(BLOCKS, {"player": "bobbot"})) == (409, "too_many_blocks")
    assert [each["player"] for each in listed(ada, BLOCKS)] == ["bob"]


@pytest.mark.parametrize("leaver", ["ada", "bob"])
def test_a_block_is_in_its_makers_data_and_ends_with_either_account(ada, bob, leaver):
    ok(ada.post(BLOCKS, {"player": "bob"}))
    for client, names in ((ada, ["bob"]), (bob, [])):
        [account] = json.loads(client.get("/api/v1/me/export/").getvalue())["accounts"]
        assert [each["name"] for each in account["blocks"]] == names
    close_account(Player.objects.get(name=leaver), leaver)
    assert not Block.objects.exists()
