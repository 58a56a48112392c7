from datetime import datetime
from urllib.parse import urlsplit

import pytest
from icalendar import Calendar

from config.account_data.merging import asking
from config.logs import redact
from players.models import Player
from players.notifications import addresses, preferences
from players.services.managed_accounts import make_independent
from tests.notifications.conftest import in_hours
from tests.tournaments.events import ok


@pytest.fixture
def path(api, p1):
    return urlsplit(ok(api(p1).get("/api/v1/me/calendar/"))["url"]).path


@pytest.fixture
def feed(client, path, now):
    return lambda: Calendar.from_ical(client.get(path).content).events


def facts(events, field):
    return [str(each[field]) for each in events]


def test_a_round_keeps_its_id_as_it_is_paired_moved_and_cancelled(event, feed):
    cup = event(4, [{"format": "swiss", "rounds": 3}], starts_at=in_hours(48))
    cup.do("times", round=1, starts_at=in_hours(48), due_at=in_hours(50), repeat_days=7)
    cup.do("absences", player="p1", round=3)
    planned = feed()
    assert facts(planned, "summary") == ["Cup: Round 1", "Cup: Round 2", "Cup: Round 3"]
    assert facts(planned, "status") == ["CONFIRMED", "CONFIRMED", "CANCELLED"]
    assert planned[0].end == datetime.fromisoformat(in_hours(50))
    cup.start().do("times", round=2, starts_at=in_hours(100), due_at=in_hours(200))
    moved = feed()
    assert facts(moved, "summary")[:2] == ["Cup: Round 1 against p3", "Due: Cup: Round 2"]
    assert moved[1].start == datetime.fromisoformat(in_hours(200))
    assert moved[1]["sequence"] > planned[1]["sequence"]
    cup.do("cancel")
    assert set(facts(feed(), "status")) == {"CANCELLED"}
    assert facts(planned, "uid") == facts(moved, "uid") == facts(feed(), "uid")
    assert len(set(facts(planned, "uid"))) == 3


def test_a_knockout_round_appears_once_it_is_reached(event, feed):
    cup = event(4, "single_elimination").start()
    cup.do("times", round=1, due_at=in_hours(5), repeat_days=1)
    assert facts(feed(), "summary") == ["Due: Cup: Semi-final against p4"]
    ok(cup.beat("p1", "p4"))
    assert facts(feed(), "summary")[1:] == ["Due: Cup: Final"]


def test_users_text_stays_text_and_hidden_names_hidden(event, feed):
    name = 'Cup; a,b: "END:VEVENT" \\n ' + "é林" * 30
    cup = event(2, "round_robin", name=name).start()
    cup.do("times", round=1, starts_at=in_hours(5))
    Player.objects.filter(name="p2").update(display_name="C:\\New\r\nBEGIN:VALARM")
    [read] = feed()
    summary = read["summary"].replace("\u2060", "")
    assert (summary, read.subcomponents) == (f"{name}: Round 1 against C:\\New  BEGIN:VALARM", [])
    Player.objects.filter(name="p2").update(listed=False)
    assert "against Unlisted player" in feed()[0]["summary"]


def test_the_address_is_secret_and_can_be_reset(api, client, event, p1, path):
    cup = event(2, "round_robin", starts_at=in_hours(5))
    page = cup.model.get_absolute_url()
    assert "Add to calendar" not in client.get(page).text
    assert redact(f"GET {path} 200") == "GET /calendar/***.ics 200"
    unsubscribe_key = addresses.unsubscribe_url(p1).split("/")[-2]
    assert client.get(f"/calendar/{unsubscribe_key}.ics").status_code == 404
    client.force_login(p1)
    assert path in client.get(page).text
    assert path in client.get("/account/notifications/").text
    new = urlsplit(ok(api(p1).post("/api/v1/me/calendar/"))["url"]).path
    assert (client.get(path).status_code, client.get(new).status_code) == (404, 200)
    make_independent(p1)
    assert client.get(new).status_code == 404


def test_a_merge_into_a_managed_account_ends_its_address_and_keeps_an_unsubscription(
    client, make_player, p1, settle
):
    root = make_player(organiser=True, is_superuser=True)
    kept = make_player(created_by=make_player(organiser=True))
    known_to_organiser = urlsplit(addresses.calendar_url(kept)).path
    preferences.change(p1, mail=False)
    asking.ask(root, kept, p1, asking.preview(root, kept, p1).fingerprint)
    settle()
    assert client.get(known_to_organiser).status_code == 404
    assert not preferences.of(Player.objects.get(pk=kept.pk)).mail
