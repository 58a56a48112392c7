import json

import pytest
from django.apps import apps
from django.contrib.auth import get_user
from django.test import Client

from config.account_data.closing import close_account
from config.discovery import audits
from games.models import Game, Variant
from games.models.actor import Actor
from games.services.play.leaving import resign
from games.services.play.moves import play_move
from games.services.play.start import start_game
from players.models import Player
from players.services.accounts import create_player
from players.services.links import signin_link
from tests.tournaments.events import Event, ok
from tournaments.formats.duel.starting import start_duel
from web.refusals import Refusal


@pytest.fixture
def zelda(db):
    person = create_player("zelda", display_name="Zelda Z", email="zelda@example.org")
    create_player("zelda-bot", kind="bot", owner=person)
    return person


@pytest.fixture
def play(settle):
    def start(first, second, finish=True):
        game = start_game(Variant.objects.named("tictactoe"), [first, second], rated=True)
        play_move(game.id, Actor(first.pk), 0, 0, 0)
        play_move(game.id, Actor(second.pk), 1, 1, 1)
        if finish:
            resign(game.id, Actor(second.pk))
        settle()
        return game.id

    return start


def test_the_export_has_my_games_and_my_bots_and_no_secret(zelda, play, api, make_player, client):
    bob = make_player("bob", email="bob@example.org")
    mine = [play(zelda, bob), play(bob, zelda, finish=False)]
    bots = play(zelda.bots.get(), bob)
    text = b"".join(api(zelda).get("/api/v1/me/export/").streaming_content).decode()
    person, bot = json.loads(text)["accounts"]
    assert [game["id"] for game in person["games"]] == mine
    assert person["games"][0]["moves"] == [[0, 0], [1, 1]]
    assert (person["email"], person["ratings"][0]["rating"]) == ("zelda@example.org", 1516)
    assert (bot["name"], bot["games"][0]["id"]) == ("zelda-bot", bots)
    assert "bob@example.org" not in text
    assert zelda.auth_token_set.get().digest not in text
    client.force_login(bob)
    own = json.loads(b"".join(client.get("/account/data/export/").streaming_content))
    assert [account["name"] for account in own["accounts"]] == ["bob"]


def test_closing_ends_what_runs_and_leaves_the_name_in_no_table(
    zelda, play, api, settle, make_player, client
):
    bob, token = make_player("bob"), api(zelda.bots.get())
    done, running = play(zelda, bob), play(zelda.bots.get(), bob, finish=False)
    cup = Event(api, settle, make_player("olga", organiser=True), 2, "round_robin")
    cup.do("entries", player="zelda")
    cup.model.entries.filter(player=zelda).update(alias="Zelda from the roster")
    cup.start().beat("zelda", "p1")
    challenge = ok(api(zelda).post("/api/v1/challenges/", {"variant": "gomoku", "opponent": "bob"}))
    Client().post("/signin/", {"username": "Zelda", "password": "a wrong guess"})
    link = signin_link(zelda)
    client.force_login(zelda)

    assert "Type zelda" in client.post("/account/close/zelda/", {"confirm": "yes"}).text
    client.post("/account/close/zelda/", {"confirm": "Zelda"})
    assert "is closed" in client.get("/").text
    settle()

    for model in apps.get_models():
        assert "zelda" not in str(list(model._default_manager.values())).lower(), model
    assert not get_user(client).is_authenticated
    assert token.get("/api/v1/me/").status_code == 401
    assert client.post(link).status_code == 410
    seat = ok(api().get(f"/api/v1/games/{done}/"))["seats"][0]
    assert (seat["player"], seat["label"], seat["place"]) == (None, "Closed account", 1)
    assert Game.objects.filter(pk=running, winner=1, reason="resignation").exists()
    assert ok(api(bob).get(f"/api/v1/challenges/{challenge['id']}/"))["status"] != "open"
    cup.beat("p1", "p2")
    assert cup.status == "finished"
    assert "Closed account" in client.get(f"/tournaments/{cup.id}/").text
    assert not [found for audit in audits() for found in audit.differences()]
    assert create_player("zelda").pk != zelda.pk


def test_an_owner_closes_a_bot_and_keeps_their_own_account(zelda, client, make_player):
    client.force_login(make_player("eve", organiser=True))
    assert client.post("/account/close/zelda-bot/", {"confirm": "zelda-bot"}).status_code == 403
    client.force_login(zelda)
    client.post("/account/close/zelda-bot/", {"confirm": "zelda-bot"})
    assert get_user(client) == zelda
    assert not zelda.bots.exists()


def test_closing_a_bot_ends_its_duel_and_takes_its_name_off_it(zelda, settle, client):
    rival = create_player("second-try", kind="bot", owner=zelda)
    bot = Player.objects.named("zelda-bot")
    duel = start_duel(zelda, bot, rival, Variant.objects.named("tictactoe"))
    close_account(zelda, "zelda-bot")
    settle()
    duel.refresh_from_db()
    assert duel.status in ("finished", "cancelled")
    assert "zelda-bot" not in client.get(duel.get_absolute_url()).text


def test_an_event_is_never_left_without_its_organiser_nor_a_site_without_an_administrator(
    api, settle, make_player
):
    olga = make_player("olga", organiser=True)
    cup = Event(api, settle, olga, 0, "swiss")
    for account in (olga, Player.objects.create_superuser("root")):
        with pytest.raises(Refusal) as refused:
            close_account(account, account.name)
        assert refused.value.code == "cannot_close"
    cup.do("cancel")
    close_account(olga, "olga")
    assert not Player.objects.called("olga").exists()
