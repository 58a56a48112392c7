"""A letter is in its recipient's language."""

# ruff: noqa: F811

import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from players.models import Link, Merge, Player
from players.notifications import telling
from players.services import letters, mail
from tests.harness import ROOT
from tests.languages.pseudo import PSEUDO, accented
from tests.notifications.conftest import p1, post, serve  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:::aiosmtpd")]


@pytest.mark.parametrize(("cookie", "letter"), [("", "ja"), ("ru", "ru")])
def test_the_first_letter_is_in_the_language_of_signing_up(client, post, settings, cookie, letter):
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = cookie
    form = {"name": "new", "password": "three plain words", "email": "new@example.org"}
    client.post("/signup/", form, headers={"Accept-Language": "ja"})
    assert [each["Content-Language"] for each in post()] == [letter]
    assert Player.objects.named("new").language == cookie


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
def test_a_name_arrives_as_text_in_subject_and_body(p1, post, pseudo, name):
    for language, worded in ("en", str), (PSEUDO, accented):
        Player.objects.filter(pk=p1.pk).update(display_name=name, language=language)
        letters.post(p1, Link.Purpose.SIGNIN)
        [letter] = post()
        sent, label = post.mailbox.taken[-1], " ".join(name.split())
        assert sent["Subject"].isascii()
        assert letter["Subject"] == "inarow: " + worded("Sign-in link for {}").format(label)
        assert worded(" for {}.").format(label) in letter.get_content()
        assert "Bcc" not in letter


def test_a_repeated_letter_keeps_its_language(p1, make_player, post, pseudo):
    Player.objects.filter(pk=p1.pk).update(language=PSEUDO)
    merge = Merge.objects.create(kept=p1, duplicate=make_player(), asked_by=make_player("olga"))
    telling.tell("merge", [telling.Told(p1.pk, merge.pk)])
    post.mailbox.replies = ["451 Greylisted"]
    assert post(6) == []
    Player.objects.filter(pk=p1.pk).update(language="en")
    [letter] = post(1)
    assert accented("{} asked whether").format("olga") in letter["Subject"]
    first, second = post.mailbox.offered
    assert first.as_bytes() == second.as_bytes()


def test_an_unknown_language_of_the_site_is_named(monkeypatch):
    monkeypatch.setenv("INAROW_LANGUAGE", "de")
    with pytest.raises(ImproperlyConfigured, match="INAROW_LANGUAGE must be one of en, ja, ru"):
        runpy.run_path(str(ROOT / "config" / "settings" / "languages.py"))
