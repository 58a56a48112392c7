from datetime import UTC, date, datetime, time
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from clubs.services import founding
from players.models import Player
from tests.ratings.test_races import at_once
from tests.tournaments.events import ok, refusal
from tournaments.models import Repeat, Round, Series, Tournament
from tournaments.recurrence import Rule
from tournaments.services.scheduling import due_work, postponing
from tournaments.services.season import repeats
from tournaments.services.season import series as series_services
from tournaments.tasks.season import sweep_repeats

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("every", "first", "following"),
    [
        ("week", "2027-12-21", "2027-12-28 2028-01-04 2028-01-11"),
        ("month_weekday", "2027-01-12", "2027-02-09 2027-03-09 2027-04-13"),
        ("month_weekday", "2027-02-23", "2027-03-23 2027-04-27 2027-05-25"),
        ("month_weekday", "2027-03-30", "2027-04-27 2027-05-25 2027-06-29"),
        ("month_date", "2027-01-15", "2027-02-15 2027-03-15 2027-04-15"),
        ("month_date", "2028-01-31", "2028-02-29 2028-03-31 2028-04-30"),
        ("month_date", "2027-01-30", "2027-02-28 2027-03-30 2027-04-30"),
    ],
)
def test_the_days_of_a_rule(every, first, following):
    day = date.fromisoformat(first)
    days = Rule(every, day, time(19)).days_after(day)
    assert " ".join(map(str, islice(days, 3))) == following


def test_a_time_that_the_clocks_skip_or_repeat_still_gives_one_start():
    rule = Rule("week", date(2027, 3, 21), time(2, 30))
    assert f"{rule.start_on(date(2027, 3, 28), BERLIN).astimezone(BERLIN):%H:%M}" == "03:30"
    assert f"{rule.start_on(date(2027, 10, 31), BERLIN):%H:%M}" == "00:30"


@pytest.fixture
def go_to(now):
    def go(moment):
        now.seconds = datetime.fromisoformat(moment).replace(tzinfo=BERLIN).timestamp()
        sweep_repeats()

    go("2027-03-20T12:00")
    return go


@pytest.fixture
def night(event, go_to):
    """A weekly event that begins on the Tuesday before the clocks go forward."""

    def make(players=0, stages="swiss", repeat=None, **options):
        when = {"time_zone": "Europe/Berlin", "starts_at": "2027-03-23T19:30"}
        made = event(players, stages, name="Club night", **when, **options)
        ok(made.client.put(f"{made.url}repeat/", {"every": "week", **(repeat or {})}))
        return made

    return make


def made():
    return list(Tournament.objects.order_by("occurrence__day"))


def starts(**only):
    found = Tournament.objects.filter(**only).order_by("starts_at")
    return [f"{t.starts_at.astimezone(BERLIN):%d %b %H:%M}" for t in found]


def test_the_next_arena_gets_its_end_from_its_own_start(night, go_to):
    first = night(0, "arena", venue="online")
    go_to("2027-03-23T19:29")
    first.start()
    go_to("2027-03-23T19:30")
    assert [t.ends_at for t in made()] == [first.model.ends_at, None]


def test_the_next_event_is_the_same_at_the_same_local_time(night, go_to, series_of, make_player):
    first = night(0, [{"format": "swiss", "rounds": 4}], access="code", check_in=True)
    club = founding.create_club(first.organiser, "Riverside")
    Tournament.objects.update(club=club)
    first.model.helpers.add(helper := make_player("hana"))
    first.do("times", round=2, starts_at="2027-03-29T20:00", due_at="2027-03-29T21:00")
    url = series_of([first])
    theirs = series_services.create_series(
        make_player(organiser=True), name="Theirs", tournaments=[first.id]
    )

    go_to("2027-03-23T19:29")
    assert len(made()) == 1
    go_to("2027-03-23T19:30")
    sweep_repeats()
    _, second = made()
    assert second.starts_at == datetime(2027, 3, 30, 17, 30, tzinfo=UTC)
    assert (second.club, list(second.helpers.all())) == (club, [helper])
    old, new = (ok(first.client.get(f"/api/v1/tournaments/{t.pk}/")) for t in made())
    assert {key for key in old if old[key] != new[key]} == {"id", "name", "starts_at", "created_at"}
    assert not second.entries.exists()
    round = Round.objects.get(stage__tournament=second)
    assert (round.number, f"{round.due_at.astimezone(BERLIN):%d %b %H:%M}") == (2, "05 Apr 21:00")
    assert ok(first.client.get(url))["tournaments"] == [first.id, second.pk]
    assert theirs.tournaments.count() == 1

    ok(first.client.patch(f"/api/v1/tournaments/{second.pk}/", {"max_entries": 16}))
    go_to("2027-03-30T19:30")
    assert [(t.name, t.max_entries) for t in made()[1:]] == [
        ("Club night, 30 Mar 2027", 16),
        ("Club night, 6 Apr 2027", 16),
    ]


def test_downtime_leaves_one_event_to_come_and_no_flood(night, go_to):
    night()
    go_to("2027-05-05T09:00")
    sweep_repeats()
    assert starts() == ["23 Mar 19:30", "11 May 19:30"]


@pytest.mark.django_db(transaction=True)
def test_three_workers_at_once_make_one_event(night, now, caplog):
    now.seconds = night().model.starts_at.timestamp()
    at_once([sweep_repeats] * 3)
    assert starts() == ["23 Mar 19:30", "30 Mar 19:30"]
    assert "Could not" not in caplog.text


def test_it_ends_on_its_last_day(night, go_to):
    first = night(repeat={"until": "2027-03-30"})
    for day in ("03-23", "03-30", "04-06"):
        go_to(f"2027-{day}T19:30")
    assert starts() == ["23 Mar 19:30", "30 Mar 19:30"]
    assert ok(first.client.get(f"{first.url}repeat/"))["due_at"] is None
    assert refusal(first.client.put(f"{first.url}repeat/", {"every": "week"})) == (400, "invalid")


def test_skipping_weeks(night, go_to):
    first = night()
    for day in ("2027-03-30", "2027-04-13", "2027-04-13"):
        first.do("repeat/skips", day=day)
    assert refusal(first.post("repeat/skips", day="2027-04-14")) == (400, "invalid")
    for _ in range(2):
        coming = first.do("repeat/skips", day="2027-03-23")["coming"]
    assert (first.status, starts(status="open")) == ("cancelled", ["06 Apr 19:30"])
    assert [(each["day"][5:], each["skipped"]) for each in coming[:4]] == [
        ("03-23", True),
        ("04-06", False),
        ("04-13", True),
        ("04-20", False),
    ]
    ok(first.client.delete(f"{first.url}repeat/skips/?day=2027-04-13"))
    late = first.client.delete(f"{first.url}repeat/skips/?day=2027-03-30")
    assert refusal(late) == (409, "too_late")
    go_to("2027-04-06T19:30")
    assert starts(status="open") == ["06 Apr 19:30", "13 Apr 19:30"]


def test_an_event_that_has_begun_is_not_skipped(night):
    first = night(4).start()
    assert refusal(first.post("repeat/skips", day="2027-03-23")) == (409, "already_started")


def test_ending_and_resuming(night, go_to):
    first = night()
    ok(first.client.delete(f"{first.url}repeat/"))
    go_to("2027-04-01T12:00")
    assert len(made()) == 1
    for _ in range(2):
        ok(first.client.put(f"{first.url}repeat/", {"every": "month_date", "time": "18:00"}))
    assert starts() == ["23 Mar 19:30", "23 Apr 18:00"]


def test_a_deleted_event_does_not_come_back_or_end_the_repeat(night, go_to):
    first = night()
    go_to("2027-03-23T19:30")
    ok(first.client.delete(f"/api/v1/tournaments/{made()[1].pk}/"))
    go_to("2027-03-24T12:00")
    assert len(made()) == 1
    go_to("2027-03-30T19:30")
    assert starts() == ["23 Mar 19:30", "06 Apr 19:30"]
    Tournament.objects.all().delete()
    go_to("2027-04-06T19:30")
    assert not Repeat.objects.exists()


def test_a_private_event_keeps_its_entrants_and_a_ladder_its_length(night, go_to):
    first = night(2, "ladder", venue="online", access="private", ends_at="2027-03-23T21:00")
    Player.objects.filter(name="p2").update(listed=False, is_junior=True)
    go_to("2027-03-23T19:30")
    second = made()[1]
    assert f"{second.ends_at.astimezone(BERLIN):%d %b %H:%M}" == "30 Mar 21:00"
    assert ok(first.as_("p2").get(f"/api/v1/tournaments/{second.pk}/"))["access"] == "private"


def told_of_the_end(client):
    rows = ok(client.get("/api/v1/me/notifications/"))["results"]
    return [row["detail"] for row in rows if row["kind"] == "repeat_ended"]


def test_the_secretary_is_told_when_its_organiser_is_gone(night, go_to, make_player, api):
    first, secretary = night(), make_player(organiser=True)
    Tournament.objects.update(club=founding.create_club(secretary, "Riverside"))
    Player.objects.filter(name="olga").update(is_active=False)
    go_to("2027-03-23T19:30")
    assert len(made()) == 1 and Repeat.objects.get().due_at is None
    assert "suspended" in first.model.log.get(kind="repeat_failed").reason
    [detail] = told_of_the_end(api(secretary))
    assert "suspended" in detail


def test_nights_that_nobody_attends_are_cancelled_and_end_it(night, go_to, monkeypatch):
    monkeypatch.setattr(repeats, "MOST_UNATTENDED", 2)
    monkeypatch.setattr(postponing, "give_downtime_back", lambda: True)
    first = night(2, "round_robin")
    first.start().play_out()
    for day in ("03-23", "03-30", "04-06", "04-13", "04-20"):
        go_to(f"2027-{day}T19:30")
        due_work.run_what_is_due()
    assert [t.status for t in made()] == ["finished", "cancelled", "cancelled", "open"]
    assert told_of_the_end(first.client) == [
        "2 events in a row had no game, so the repeat has ended."
    ]
    ok(first.client.put(f"{first.url}repeat/", {"every": "week"}))
    assert ok(first.client.get("/api/v1/me/notifications/"))["results"][0]["moot"]
    made()[3].entries.create(player=first.player("p1"), checked_in=True)
    go_to("2027-04-27T19:30")
    assert [t.status for t in made()[3:]] == ["open"] * 3


@pytest.mark.parametrize("new", [True, False])
def test_a_series_begun_from_an_earlier_night_goes_on_growing(night, go_to, client, new):
    first = night()
    go_to("2027-03-23T19:30")
    client.force_login(first.organiser)
    if new:
        form = {"action": "save", "name": "Winter", "scoring": "points"}
        client.post(f"/admin/tournaments/series/add/?event={first.id}", form)
    else:
        form = {
            "action": "add",
            "series": series_services.create_series(first.organiser, name="W").pk,
        }
        client.post(f"/admin/tournaments/tournament/{first.id}/season/", form)
    go_to("2027-03-30T19:30")
    assert Series.objects.get().tournaments.count() == 3


def test_a_full_series_is_passed_over(night, go_to, series_of, monkeypatch):
    series_of([night()])
    monkeypatch.setattr(series_services, "MAX_EVENTS", 1)
    go_to("2027-03-23T19:30")
    assert Series.objects.get().tournaments.count() == 1
    assert made()[1].log.get(kind="series_full").reason == "Winter"


def test_an_event_without_a_start_needs_a_day_and_a_time(event, go_to):
    cup = event(0, "swiss", time_zone="Europe/Berlin")
    url = f"{cup.url}repeat/"
    assert refusal(cup.client.get(url)) == (404, "no_repeat")
    assert refusal(cup.client.put(url, {"every": "week"})) == (400, "invalid")
    body = {"every": "week", "first_day": "2027-03-19", "time": "19:00"}
    assert refusal(cup.client.put(url, body | {"time": "19:00+05:00"})) == (400, "invalid")
    assert ok(cup.client.put(url, body))["time"] == "19:00"
    assert starts(starts_at__isnull=False) == ["26 Mar 19:00"]
