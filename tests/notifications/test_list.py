"""What goes into a person's list, and how it reads."""

import pytest

from config.account_data.closing import close_account
from games.models import Variant
from hosting.models import Submission, Upload
from hosting.services import checking
from players.models import Notification, Player, Preferences
from players.notifications import kinds, telling
from players.tasks.housekeeping import clear_expired
from tests.tournaments.events import ok, refusal
from tournaments.models import Entry

SETTINGS = "/api/v1/me/notifications/settings/"
SWISS = [{"format": "swiss", "rounds": 2}]


@pytest.fixture
def challenge(api, make_player, p1):
    ada = api(make_player("ada"))

    def make():
        return ok(ada.post("/api/v1/challenges/", {"variant": "gomoku", "opponent": "p1"}))["id"]

    make.maker = ada
    return make


def test_the_page_marks_what_is_new_once_and_the_header_counts_it(client, p1, challenge):
    challenge(), challenge()
    client.force_login(p1)
    assert 'class="bell-count">2<' in client.get("/tournaments/").text
    page = client.get("/notifications/").text
    assert (page.count(">New<"), 'class="bell-count"><' in page) == (2, True)
    assert ">New<" not in client.get("/notifications/").text


def test_marking_as_read_touches_only_ones_own(api, p1, challenge, told):
    challenge(), challenge()
    ids, url = [row["id"] for row in told("p1")], "/api/v1/me/notifications/read/"
    ok(challenge.maker.post(url, {"ids": ids}))
    assert ok(api(p1).post(url, {"ids": ids[:1]})) == {"unread": 1}
    unread = ok(api(p1).get("/api/v1/me/notifications/?unread=true"))["results"]
    assert [row["id"] for row in unread] == ids[1:]
    assert ok(api(p1).post(url)) == {"unread": 0}


def test_a_cancelled_challenge_leaves_the_list_and_an_answered_one_is_read(
    api, p1, challenge, told
):
    ok(challenge.maker.delete(f"/api/v1/challenges/{challenge()}/"))
    assert told("p1") == []
    ok(api(p1).post(f"/api/v1/challenges/{challenge()}/decline/"))
    assert [(r["title"], r["read"], r["moot"]) for r in told("p1")] == [
        ("ada challenged you", True, True)
    ]


def test_a_blocked_challenger_leaves_the_list_and_stays_out(api, p1, challenge, told):
    challenge()
    ok(api(p1).post("/api/v1/me/blocks/", {"player": "ada"}))
    challenge()
    assert told("p1") == []


def test_a_kind_that_is_off_is_not_stored(api, client, p1, challenge):
    client.force_login(p1)
    client.post("/account/notifications/", {"action": "save", "mail": "on", "challenge": "off"})
    challenge()
    assert not Notification.objects.exists()
    chosen = ok(api(p1).patch(SETTINGS, {"kinds": {"pairing": "mail"}}))
    assert (chosen["kinds"]["challenge"], chosen["kinds"]["pairing"]) == ("off", "mail")
    wrong = api(p1).patch(SETTINGS, {"mail": False, "kinds": {"paring": "off"}})
    assert refusal(wrong) == (400, "invalid")
    assert "Did you mean `pairing`?" in wrong.json()["detail"]
    assert ok(api(p1).get(SETTINGS)) == chosen


def test_each_swiss_round_replaces_the_pairing_and_a_bye_is_told(event, told):
    cup = event(3, SWISS).start()
    assert [row["detail"] for row in told("p1")] == ["Round 1, match 1, against p2."]
    assert [row["title"] for row in told("p3")] == ["You have a bye in Cup"]
    cup.play_out(rounds=1)
    assert [row["detail"] for row in told("p1")] == ["Round 2, match 1, against p3."]


def test_a_schedule_stored_in_parts_tells_only_of_the_first_match(event, told, monkeypatch):
    monkeypatch.setattr("tournaments.formats.size.MATCHES_AT_ONCE", 2)
    cup = event(6, "round_robin").start()
    assert len(cup.matches()) == 15
    assert [row["detail"] for row in told("p1")] == ["Round 1, match 1, against p6."]


@pytest.mark.parametrize("format", ["round_robin", "ladder"])
def test_bots_pairings_tell_nobody(online, make_player, format):
    owner = make_player()
    for number in range(1, 5):
        make_player(f"p{number}", kind="bot", owner=owner)
    cup = online(4, format).start()
    cup.connect()
    assert cup.running()
    assert not Notification.objects.exists()


def test_a_correction_is_told_to_its_players_and_to_those_whose_match_it_voids(event, told):
    cup = event(4, "single_elimination").start()
    cup.play_out()
    assert told("p1", "correction") == []
    for _ in range(2):
        ok(cup.beat("p4", "p1", confirm=True))
    assert [row["detail"] for row in told("p4", "correction")] == [
        "Semi-final 1, p1 v p4: the result is now 0-1. It was 1-0."
    ]
    [voided] = told("p2", "correction")
    assert voided["detail"].startswith("Final, ")
    assert voided["detail"].endswith("no longer counts.")
    assert told("p3", "correction") == []


def test_it_is_worded_for_its_reader(event, make_player, told):
    olga = Player.objects.get(name="olga")
    hidden = make_player("p2", listed=False, display_name="Kim Secret", created_by=olga)
    event(2, "round_robin").start()
    assert told("p1")[0]["detail"].endswith(f"against Unlisted player {hidden.pk}.")
    private = event(2, "round_robin", access="private", name="Inner circle").start()
    assert told("p1")[0]["detail"].endswith("against Kim Secret.")
    Entry.objects.filter(tournament=private.id, player__name="p1").update(
        player=(stand_in := make_player())
    )
    assert "Inner circle" not in str(told("p1"))
    stand_in.entries.update(player=Player.objects.get(name="p1"))


def test_an_owner_hears_of_a_bots_latest_failed_submission(make_player, p1, told):
    bot = make_player("bot", kind="bot", owner=p1)
    sent = {"player": bot, "uploaded_by": p1, "variant": Variant.objects.named("gomoku")}
    sent["upload"] = Upload.objects.create(sha256="0" * 64, size=0, content=b"")
    for number in (1, 2):
        failed = Submission.objects.create(number=number, version=f"v{number}", **sent)
        checking._finish(failed, False, "SyntaxError")
        checking._finish(failed, False, "SyntaxError")
    [row] = told("p1")
    assert (row["title"], row["moot"]) == ("A submission of bot failed", False)
    assert row["url"].endswith(failed.get_absolute_url())
    Submission.objects.create(number=3, version="v3", status="ready", **sent)
    assert told("p1")[0]["moot"]


def test_a_new_kind_is_one_registration(api, p1, told, monkeypatch):
    monkeypatch.setitem(kinds.KINDS, "prize", None)
    kinds.kind("prize", "I win a prize")(lambda row: kinds.Text(row.values["cup"], "", "/"))
    for _ in range(2):
        telling.tell("prize", [telling.Told(p1.pk, 1, values={"cup": "Gold"})])
    assert [row["title"] for row in told("p1")] == ["Gold"]
    assert ok(api(p1).get(SETTINGS))["kinds"]["prize"] == "list"


def test_old_ones_are_swept(now, challenge):
    challenge()
    now.advance(telling.KEPT_FOR.total_seconds() + 1)
    kept = challenge()
    clear_expired()
    assert [each.subject for each in Notification.objects.all()] == [kept]


def test_they_are_exported_and_go_with_the_account(api, p1, challenge, event):
    event(2, "round_robin").start()
    ok(api(p1).patch(SETTINGS, {"mail": False}))
    exported = api(p1).get("/api/v1/me/export/").getvalue().decode()
    assert '"kind": "pairing"' in exported
    assert '"mail": false' in exported
    close_account(p1, "p1")
    assert not (p1.notifications.exists() or Preferences.objects.exists())
