"""Reminders and gathered letters, on a real SMTP server."""

import re
import sys
from urllib.parse import urlsplit

import pytest
from django.test import Client

from config.logs import redact
from players.models import Club, Letter, Notification, Player
from players.notifications import addresses, mailing, preferences
from players.services import letters, mail
from tests.notifications.conftest import in_hours
from tests.tournaments.events import ok
from tournaments.tasks.reminders import remind

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


@pytest.fixture
def league(event, p1, post):
    """Its first round is due in 30 hours."""
    made = event(4, "round_robin", time_zone="Asia/Tokyo").start()
    made.do("times", round=1, due_at=in_hours(30))
    return made


def test_a_reminder_comes_once_a_day_before_in_the_events_zone(league, post):
    assert post(5 * 60) == []
    [letter] = post(61)
    assert (letter["To"], letter["Subject"]) == ("p1@example.org", "inarow, for p1: Reminder: Cup")
    assert re.search(r"Round 1 is due by .* JST\.\s+You play p4\.", letter.get_content())
    assert post(61) == post(20 * 60) == []


def test_a_reader_who_chose_a_zone_gets_that(league, post):
    Player.objects.filter(name="p1").update(time_zone="Africa/Nairobi")
    assert " EAT." in post(7 * 60)[0].get_content()


def test_a_moved_round_is_reminded_of_again_and_in_time(league, post):
    assert post(7 * 60)
    league.do("times", round=1, due_at=in_hours(23.1))
    assert post(61) == []
    league.do("times", round=1, due_at=in_hours(5))
    assert len(post()) == 1
    league.do("times", round=1, due_at=in_hours(0.5))
    assert len(post(1)) == 1


def test_the_rounds_of_one_day_get_one_reminder_before_they_are_paired(event, p1, post):
    cup = event(4, [{"format": "swiss", "rounds": 3}], starts_at=in_hours(25), check_in=True)
    for round in (1, 2, 3):
        cup.do("times", round=round, starts_at=in_hours(24 + round), due_at=in_hours(25 + round))
    [letter] = [letter for _ in range(6) for letter in post(61)]
    assert re.search(r"The event starts on .*\s+You must be checked in", letter.get_content())


@pytest.mark.parametrize("change", ["played", "moved", "cancelled", "withdrawn", "read", "off"])
def test_what_has_become_moot_is_not_mailed(league, post, p1, now, change):
    now.advance(7 * 3600)
    remind()
    mailing.gather()
    assert Letter.objects.exists()
    {
        "played": lambda: ok(league.beat("p1", "p4")),
        "moved": lambda: league.do("times", round=1, due_at=in_hours(100)),
        "cancelled": lambda: league.do("cancel"),
        "withdrawn": lambda: league.do("withdrawals", player="p1"),
        "read": lambda: ok(league.as_("p1").post("/api/v1/me/notifications/read/")),
        "off": lambda: preferences.change(p1, kinds={"reminder": "list"}),
    }[change]()
    assert post() == []
    assert not Letter.objects.exists()


@pytest.mark.parametrize(
    ("vouched", "known", "count"),
    [(False, "signed in", 0), (True, "", 0)]
    + [(True, known, 1) for known in ("signed in", "in a club", "asked")],
)
def test_only_a_trusted_address_that_expects_mail_gets_it(league, post, p1, vouched, known, count):
    p1.email_confirmed, p1.email_vouched = False, vouched
    p1.last_login = p1.created_at if known == "signed in" else None
    p1.managing_club = Club.objects.create(slug="oak") if known == "in a club" else None
    p1.save()
    if known == "asked":
        preferences.change(p1, mail=True)
    assert len(post(7 * 60)) == count


def test_letters_are_gathered_and_an_hour_apart(api, make_player, p1, post, monkeypatch):
    def challenge(name):
        body = {"variant": "gomoku", "opponent": "p1"}
        ok(api(make_player(name)).post("/api/v1/challenges/", body))

    challenge("stranger")
    assert post(10) == []  # Not by default.
    preferences.change(p1, kinds={"challenge": "mail"})
    monkeypatch.setattr(mailing, "MOST_IN_A_LETTER", 2)
    for name in ("ada", "bob", "cy"):
        challenge(name)
        assert post(1) == []
    [letter] = post(2)
    assert letter["Subject"] == "inarow, for p1: ada challenges you (and 2 more)"
    assert re.findall(r"(\w+) challenges you", letter.get_content()) == ["ada", "bob"]
    assert "Your list has 1 more" in letter.get_content()
    challenge("dee")
    assert post(59) == []
    assert len(post(1)) == 1
    challenge("eve")
    assert post(25 * 60) == []  # It has lapsed.


def test_a_repeat_is_the_same_letter(league, post):
    post.mailbox.replies = ["451 Later"]
    assert post(7 * 60) == []
    Player.objects.update(display_name="Renamed")
    assert len(post(10)) == 1
    first, second = post.mailbox.offered
    assert first.as_bytes() == second.as_bytes()


@pytest.mark.parametrize("step", ["add", "_message"])
def test_a_kill_loses_none(league, post, monkeypatch, step):
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(letters, step, lambda *_: sys.exit())
        post(7 * 60)
    assert len(post(1)) == 1
    assert post(120) == []


def test_one_click_stops_one_siblings_letters_and_nothing_else(league, post, p1):
    sibling = {"email": p1.email, "email_confirmed": True, "display_name": "Zoë <Ng>"}
    Player.objects.filter(name="p2").update(**sibling)
    mine, theirs = sorted(post(7 * 60), key=lambda letter: "Zoë" in letter["Subject"])
    assert 'for Zoë <Ng> (account "p2")' in theirs.get_content()
    assert mine["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    url = mine["List-Unsubscribe"].strip().strip("<>")
    assert url in mine.get_content()
    path, provider = urlsplit(url).path, Client(enforce_csrf_checks=True)
    key = path.split("/")[-2]
    assert key not in redact(f"POST {path} 200") + str(Letter.objects.values())
    assert "Stop these letters?" in provider.get(path).text
    assert provider.post(path.replace(f"/{p1.pk}-", f"/{p1.pk + 2}-")).status_code == 404
    assert preferences.of(Player.objects.get(name="p1")).mail
    for _ in range(2):
        assert provider.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert "sessionid" not in provider.cookies
    league.do("times", round=1, due_at=in_hours(1))
    assert ["Zoë" in letter["Subject"] for letter in post()] == [True]
    assert Notification.objects.filter(player=p1, kind="reminder").count() == 2


def test_a_long_unsubscribe_address_is_not_folded_or_encoded(league, post, settings, p1):
    settings.SITE_URL = "https://tournaments.a-club-with-quite-a-long-name.example.org"
    post(7 * 60)
    [letter] = post.mailbox.taken
    assert letter["List-Unsubscribe"].strip() == f"<{addresses.unsubscribe_url(p1)}>"


def test_they_use_up_no_allowance_and_a_link_goes_first(league, post, p1, now):
    for step in range(letters.LETTERS_AN_HOUR):
        league.do("times", round=1, due_at=in_hours(2 - step / 10))
        assert post()
    league.do("times", round=1, due_at=in_hours(1))
    remind()
    mailing.gather()
    now.advance(1)
    mail.request_reset("p1")
    assert ["password" in letter["Subject"] for letter in post()] == [True, False]
