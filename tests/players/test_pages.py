import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from players.models import Player
from players.services import tokens
from players.services.accounts import create_player

pytestmark = pytest.mark.django_db


@pytest.fixture
def me(client, ada):
    client.force_login(ada)
    return client


def test_a_new_bots_token_is_shown_once_beside_an_example(me):
    page = me.post("/account/bots/", {"name": "deep", "display_name": "<b>x</b>"}, follow=True)
    token = page.context["token"]
    assert f"INAROW_TOKEN={token} python3 bot.py" in page.text
    assert "no-store" in page["Cache-Control"]
    later = me.get("/account/bots/deep/").text + me.get("/account/bots/").text
    assert token not in later
    assert "&lt;b&gt;x" in later
    assert "<b>x" not in later
    me.post("/account/bots/deep/", {"action": "revoke", "token": tokens.id_of(token)})
    assert not tokens.tokens_of(Player.objects.named("deep")).exists()


def test_a_bots_settings_are_its_owners_alone(me, ada):
    create_player("mine", kind="bot", owner=ada)
    create_player("theirs", kind="bot", owner=create_player("eve"))
    form = {"action": "settings", "version": "2", "max_games": 4}
    assert me.post("/account/bots/mine/", form).status_code == 302
    assert me.post("/account/bots/theirs/", form).status_code == 403
    assert me.post("/account/bots/theirs/", {"action": "issue"}).status_code == 403
    assert [Player.objects.named(name).max_games for name in ("mine", "theirs")] == [4, 1]


def test_pages_use_the_chosen_time_zone_or_else_the_browsers(me):
    me.cookies["inarow_zone"] = "nowhere"
    assert "in UTC." in me.get("/account/").text
    me.cookies["inarow_zone"] = "Asia%2FTokyo"
    assert "in Asia/Tokyo." in me.get("/account/").text
    me.post("/account/", {"action": "profile", "time_zone": "Europe/Berlin"})
    assert re.findall(r'value="([^"]+)" selected', me.get("/account/").text) == ["Europe/Berlin"]
    assert "in Europe/Berlin." in me.get("/account/").text
    assert me.get("/api/v1/me/").json()["created_at"].endswith("Z")


def test_changing_the_address_needs_the_password(me):
    me.post("/account/", {"action": "email", "email": "eve@example.org"})
    assert Player.objects.named("ada").email == "ada@example.org"


def test_the_list_of_bots_takes_the_same_queries_however_long(me, ada):
    counts = []
    for batch in ("a", "bcdef"):
        for name in batch:
            tokens.issue_token(create_player(name, kind="bot", owner=ada))
        with CaptureQueriesContext(connection) as queries:
            me.get("/account/bots/")
        counts.append(len(queries))
    assert counts[0] == counts[1]
