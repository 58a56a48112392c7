"""Choosing a language, and what the account keeps of it."""

# ruff: noqa: F811

import pytest
from django.db import OperationalError, connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from config.account_data import export
from config.account_data.merging import asking
from players.models import Player
from players.services import languages, links
from tests.languages.pseudo import PSEUDO, accented
from tests.notifications.conftest import p1, post, serve  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:::aiosmtpd")]

COOKIE = "inarow_language"


@pytest.fixture
def me(p1):
    client = Client()
    client.force_login(p1)
    return client


def language_of(client, asks="en", url="/signin/"):
    return client.get(url, headers={"Accept-Language": asks})["Content-Language"]


def stored(field, name="p1"):
    return getattr(Player.objects.get(name=name), field)


def test_a_visitor_chooses_returns_and_takes_it_back(client, settings):
    settings.LANGUAGE_COOKIE_SECURE = True
    page = client.get("/language/?next=/about/")
    assert 'value="ja" lang="ja"' in page.text
    chosen = client.post("/language/?next=/about/%3Fa%3D1", {"language": "ja"})
    assert chosen.url == "/about/?a=1"
    assert chosen.cookies[COOKIE]["secure"]
    assert language_of(client, "ru") == "ja"
    client.post("/language/", {"language": ""})
    assert language_of(client, "ru") == "ru"


@pytest.mark.parametrize("url", ["//example.org", "https://example.org/", "/%5Cexample.org", "x"])
def test_the_choice_never_leads_off_the_site(client, url):
    assert client.post(f"/language/?next={url}", {"language": "ru"}).url == "/"


def test_an_unknown_language_is_refused(me, api, p1):
    page = me.post("/language/", {"language": "xx"})
    assert (page.status_code, COOKIE in page.cookies) == (400, False)
    answer = api(p1).patch("/api/v1/me/", {"language": "xx"}, format="json").json()
    assert answer["detail"] == "The language must be one of en, ja, ru, zh-hans."


def test_the_footers_link_needs_no_request_query_or_cookie(rf, django_assert_num_queries):
    request = rf.get("/clubs/?page=2")
    with django_assert_num_queries(0):
        link = render_to_string("players/language_choice.html", {"request": request})
        with translation.override("ru"):
            bare = render_to_string("players/language_choice.html")
    assert 'href="/language/?next=/clubs/%3Fpage%3D2"' in link
    assert 'href="/language/"' in bare
    assert "csrf" not in link
    assert ("language-note" in link, "language-note" in bare) == (False, True)


def test_an_accounts_choice_wins_on_another_device_but_not_in_the_api(me, api, p1, pseudo):
    me.post("/language/", {"language": PSEUDO})
    other = Client()
    other.force_login(p1)
    other.cookies[COOKIE] = "ja"
    assert language_of(other, "zh-CN") == PSEUDO
    assert api(p1).get("/api/v1/me/").json()["language"] == PSEUDO
    assert other.get("/api/v1/players/nobody/").json()["detail"].startswith("There is no player")
    assert translation.get_language() == "en"


def test_the_settings_form_answers_in_the_language_just_saved(me, pseudo):
    page = me.post("/account/", {"action": "profile", "language": PSEUDO}, follow=True).text
    assert accented("Saved.") in page
    assert f'value="{PSEUDO}" selected lang="{PSEUDO}"' in page
    page = me.post("/account/", {"action": "profile", "language": ""}, follow=True).text
    assert "Saved." in page


def test_a_link_greets_in_the_accounts_language(client, p1, pseudo):
    Player.objects.filter(pk=p1.pk).update(language=PSEUDO)
    page = client.post(links.signin_link(p1), follow=True).text
    assert accented("You are signed in as {}.").format("p1") in page


def test_a_new_account_takes_nothing_from_the_one_that_was_signed_in(me, p1, pseudo):
    Player.objects.filter(pk=p1.pk).update(language=PSEUDO)
    page = me.post("/signup/", {"name": "ada", "password": "correct horse"}, follow=True).text
    assert "Welcome, ada." in page
    assert (stored("language", "ada"), stored("browser_language", "ada")) == ("", "en")


def test_a_dropped_language_falls_back(me, api, p1):
    Player.objects.filter(pk=p1.pk).update(language="tlh", browser_language="tlh")
    p1.refresh_from_db()
    assert languages.of_letters(p1) == "en"
    assert api(p1).get("/api/v1/me/").json()["language"] == ""
    assert language_of(me, "ja") == "ja"


def test_the_browsers_language_is_written_when_a_page_changes_it(me):
    def writes(**headers):
        with CaptureQueriesContext(connection) as queries:
            me.get("/signin/", headers={"Accept-Language": "ja"} | headers)
        return sum('SET "browser_language"' in query["sql"] for query in queries)

    assert (writes(Accept="*/*"), writes(Accept="text/html,*/*"), writes()) == (0, 1, 0)
    assert stored("browser_language") == "ja"


def test_a_page_is_shown_though_its_language_cannot_be_stored(me, monkeypatch):
    def fail(*_):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(languages, "note_browser", fail)
    assert me.get("/signin/", headers={"Accept-Language": "ja"}).status_code == 200


def test_the_languages_are_merged_exported_and_erased(make_player):
    admin = make_player(organiser=True, is_superuser=True)
    kept = make_player("kept", browser_language="ja")
    duplicate = make_player("twin", language="ru", browser_language="en")
    asking.ask(admin, kept, duplicate, asking.preview(admin, kept, duplicate).fingerprint)
    kept.refresh_from_db()
    document = b"".join(export.download(kept).streaming_content).decode()
    assert '"language": "ru", "browser_language": "ja"' in document
    assert (stored("language", "twin"), stored("browser_language", "twin")) == ("", "")
