"""Choosing a language, the language of letters, and the names that the site made."""

# ruff: noqa: F811

import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import translation
from django.utils.translation import trans_real

from config.account_data import closing, export
from config.account_data.merging import asking
from games.models import Seat, Variant
from games.services.play.start import start_game
from players.models import Link, Merge, Player
from players.notifications import telling
from players.services import languages, letters, links, mail
from tests.harness import ROOT
from tests.notifications.conftest import p1, post, serve  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:::aiosmtpd")]

COOKIE = "inarow_language"


@pytest.fixture
def russian(monkeypatch):
    """Russian, whatever its catalogue says, is the English between two Cyrillic letters."""
    catalogue = trans_real.translation("ru")
    monkeypatch.setattr(catalogue, "gettext", lambda text: f"Ж{text}Ж")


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


def test_an_accounts_choice_wins_on_another_device_but_not_in_the_api(me, api, p1, russian):
    me.post("/language/", {"language": "ru"})
    other = Client()
    other.force_login(p1)
    other.cookies[COOKIE] = "ja"
    assert language_of(other, "zh-CN") == "ru"
    assert api(p1).get("/api/v1/me/").json()["language"] == "ru"
    assert other.get("/api/v1/players/nobody/").json()["detail"].startswith("There is no player")
    assert translation.get_language() == "en"


def test_the_settings_form_answers_in_the_language_just_saved(me, russian):
    page = me.post("/account/", {"action": "profile", "language": "ru"}, follow=True).text
    assert "ЖSaved.Ж" in page
    assert 'value="ru" selected lang="ru"' in page
    page = me.post("/account/", {"action": "profile", "language": ""}, follow=True).text
    assert "Ж" not in page


def test_a_link_greets_in_the_accounts_language(client, p1, russian):
    Player.objects.filter(pk=p1.pk).update(language="ru")
    assert "ЖYou are signed in as p1.Ж" in client.post(links.signin_link(p1), follow=True).text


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


@pytest.mark.parametrize(("cookie", "letter"), [("", "ja"), ("ru", "ru")])
def test_the_first_letter_is_in_the_language_of_signing_up(client, post, cookie, letter):
    client.cookies[COOKIE] = cookie
    form = {"name": "new", "password": "three plain words", "email": "new@example.org"}
    client.post("/signup/", form, headers={"Accept-Language": "ja"})
    assert [each["Content-Language"] for each in post()] == [letter]
    assert stored("language", "new") == cookie


@pytest.mark.parametrize(
    ("choice", "browser", "expected"), [("ru", "ja", "ru"), ("", "ja", "ja"), ("", "", "zh-hans")]
)
def test_a_letter_is_in_its_recipients_language(p1, post, settings, choice, browser, expected):
    settings.MAIL_LANGUAGE = "zh-hans"
    Player.objects.filter(pk=p1.pk).update(language=choice, browser_language=browser)
    mail.request_reset("p1")
    assert [each["Content-Language"] for each in post()] == [expected]


@pytest.mark.parametrize(
    "name",
    [
        "O'Neil & <Sons> 100% {x}",
        "Анна " * 12 + "山田",
        "Ann\r\n\r\nBcc: eve@example.org",
        "=?utf-8?q?Ann=0ABcc?=",
    ],
)
def test_a_name_arrives_as_text_in_subject_and_body(p1, post, russian, name):
    for language, mark in ("en", ""), ("ru", "Ж"):
        Player.objects.filter(pk=p1.pk).update(display_name=name, language=language)
        letters.post(p1, Link.Purpose.SIGNIN)
        [letter] = post()
        sent, label = post.mailbox.taken[-1], " ".join(name.split())
        assert sent["Subject"].isascii()
        assert letter["Subject"] == f"inarow: {mark}Sign-in link for {label}{mark}"
        assert f" for {label}." in letter.get_content()
        assert "Bcc" not in letter


def test_a_repeated_letter_keeps_its_language(p1, make_player, post, russian):
    Player.objects.filter(pk=p1.pk).update(language="ru")
    merge = Merge.objects.create(kept=p1, duplicate=make_player(), asked_by=make_player("olga"))
    telling.tell("merge", [telling.Told(p1.pk, merge.pk)])
    post.mailbox.replies = ["451 Greylisted"]
    assert post(6) == []
    Player.objects.filter(pk=p1.pk).update(language="en")
    [letter] = post(1)
    assert "Жolga asked whether" in letter["Subject"]
    first, second = post.mailbox.offered
    assert first.as_bytes() == second.as_bytes()


def test_an_unknown_language_of_the_site_is_named(monkeypatch):
    monkeypatch.setenv("INAROW_LANGUAGE", "de")
    with pytest.raises(ImproperlyConfigured, match="INAROW_LANGUAGE must be one of en, ja, ru"):
        runpy.run_path(str(ROOT / "config" / "settings" / "languages.py"))


def test_only_shown_labels_of_names_that_the_site_made_are_translated(make_player, russian):
    house = Player.objects.get(name="house-easy")
    person = make_player(display_name="Closed account")
    hidden, closed = make_player(listed=False), make_player()
    with translation.override("ru"):
        closing.close_account(closed, closed.name)
        closed.refresh_from_db()
        assert (house.label, house.shown_label) == ("Computer (easy)", "ЖComputer (easy)Ж")
        assert (closed.label, closed.plain_label) == ("Closed account", "ЖClosed accountЖ")
        assert hidden.shown_label == f"ЖUnlisted player {hidden.pk}Ж"
        assert person.shown_label == "Closed account"


def test_a_seat_stores_the_houses_english_name(p1, russian):
    house = Player.objects.get(name="house-easy")
    with translation.override("ru"):
        start_game(Variant.objects.get(slug="tictactoe"), [p1, house])
    assert Seat.objects.get(player=house).label == "Computer (easy)"


def test_the_languages_are_merged_exported_and_erased(make_player):
    admin = make_player(organiser=True, is_superuser=True)
    kept = make_player("kept", browser_language="ja")
    duplicate = make_player("twin", language="ru", browser_language="en")
    asking.ask(admin, kept, duplicate, asking.preview(admin, kept, duplicate).fingerprint)
    kept.refresh_from_db()
    document = b"".join(export.download(kept).streaming_content).decode()
    assert '"language": "ru", "browser_language": "ja"' in document
    assert (stored("language", "twin"), stored("browser_language", "twin")) == ("", "")
