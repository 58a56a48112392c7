"""The frame of the pages, the alerts and the refusals, in languages other than English."""

import asyncio
import json

import pytest
from django.conf import settings

from config.serving.uploads import Body
from games import alerts
from games.models import Variant
from games.models.actor import Actor
from games.models.challenge import Challenge
from games.models.clock import Clock
from games.services.lobby import challenges
from games.services.play.start import start_game
from games.sockets import admission, alert_feeds, feeds
from tests.languages.pseudo import ASKS_FOR_PSEUDO, PSEUDO, accented
from web.refusals import Refusal


def tictactoe():
    return Variant.objects.get(slug="tictactoe")


@pytest.mark.parametrize(("asked", "tag"), [("de", "en"), ("ru-RU", "ru"), ("zh-CN", "zh-Hans")])
def test_a_page_names_its_language(client, db, asked, tag):
    for url in ("/about/", "/no-such-page/"):
        assert f'<html lang="{tag}">' in client.get(url, headers={"Accept-Language": asked}).text


def test_the_manual_says_that_its_text_is_english(client, db, pseudo):
    page = client.get("/manual/", headers=ASKS_FOR_PSEUDO).text
    assert (
        f'<html lang="{PSEUDO}">' in page and '<h1 lang="en">' in page and '<div lang="en">' in page
    )


def test_the_page_and_the_socket_agree_on_the_alerts_version(client, make_player, pseudo):
    ada, bob = make_player("ada"), make_player("bob")
    start_game(tictactoe(), [ada, bob], clock=Clock(60_000))
    challenges.challenge(Actor(bob.pk), challenges.Terms(tictactoe()), [ada])
    client.force_login(ada)
    session = settings.SESSION_COOKIE_NAME, client.cookies[settings.SESSION_COOKIE_NAME].value
    player_id, found = alert_feeds._read_alerts((session,))
    assert [alert.title for alert in found.alerts] == ["Your turn", "bob challenges you"]
    version = alerts.version_of(player_id, found.alerts, found.unread)
    assert accented("Your turn") in client.get("/alerts/", headers=ASKS_FOR_PSEUDO).text
    for language, _ in settings.LANGUAGES:
        page = client.get("/alerts/", headers={"Accept-Language": language})
        assert f'data-version="{version}"' in page.text


def watching(game, query):
    scope = {"path": f"/api/v1/games/{game.id}/watch/", "query_string": query}
    return admission.admit(scope, {}).views[game.id]


def test_each_watcher_of_a_game_reads_their_own_language(make_player, pseudo):
    game = start_game(tictactoe(), [make_player("ada"), make_player()])
    views = [watching(game, query) for query in (b"", f"language={PSEUDO}".encode())]
    texts = feeds._read_game(game.id, set(views)).texts
    english, other = (json.loads(texts[view]) for view in views)
    assert (english["summary"], other["summary"]) == ("ada to move", "ada" + accented(" to move"))
    assert english["game"]["seats"] == other["game"]["seats"]
    assert watching(game, b"language=zh-Hans").language == "zh-hans"
    with pytest.raises(Refusal, match="one of en, "):
        watching(game, b"language=xx")


def test_a_refusal_from_the_event_loop_is_worded_for_its_reader(client, db, pseudo):
    scope = {"headers": [(b"content-length", b"9000")]}
    with pytest.raises(Refusal) as caught:
        asyncio.run(Body().take_in(scope, None, most=8192))
    page = client.get("/", headers=ASKS_FOR_PSEUDO, **{"asgi.scope": {"refusal": caught.value}})
    assert page.status_code == 413 and accented("8 KB") in page.text
    assert "over the limit of 8 KB" in caught.value.document()["detail"]


@pytest.mark.parametrize("kind", Challenge.Kind.values)
@pytest.mark.parametrize("status", ["cancelled", "expired"])
def test_a_closed_challenge_has_its_own_sentence(client, make_player, kind, status):
    made = challenges.challenge(Actor(make_player().pk), challenges.Terms(tictactoe()))
    Challenge.objects.update(kind=kind, status=status)
    page = client.post(f"/challenges/{made.pk}/", {"action": "accept"}, follow=True).text
    assert f"This {kind} is no longer open: it is {status}." in page
    assert f"This {kind} {'has' if status == 'expired' else 'was'} {status}." in page


def test_the_home_page_names_those_who_have_not_answered(client, make_player):
    ada, others = make_player(), [make_player("bob"), make_player(display_name="<Cy>")]
    variant = Variant.objects.create(slug="three", width=9, height=9, k=4, seats=3)
    challenges.challenge(Actor(ada.pk), challenges.Terms(variant), others)
    client.force_login(ada)
    assert "Waiting for <bdi>bob</bdi>, <bdi>&lt;Cy&gt;" in client.get("/").text
