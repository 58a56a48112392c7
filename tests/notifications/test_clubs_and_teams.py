"""What clubs and team events tell their people."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from icalendar import Calendar

from clubs.services import founding, recording
from players.models import Player
from tests.notifications.conftest import in_hours
from tests.tournaments.events import ok
from tests.tournaments.teams.conftest import league  # noqa: F401
from tournaments.exports.calendar import calendar_of

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


def test_a_recorded_game_is_mailed_only_while_it_waits_and_a_correction_is_told(
    make_player, p1, post, told
):
    olga, ada = make_player(organiser=True), make_player("ada")
    club = founding.create_club(olga, "Riverside")
    for player in (p1, ada):
        club.memberships.create(player=player)
    recording.void_game(ada, recording.record_game(ada, club, ada, p1, "draw"))
    assert told("p1") == []
    game = recording.record_game(ada, club, ada, p1, "1-0")
    [letter] = post(5)
    assert "ada asks you to confirm a game in Riverside" in letter["Subject"]
    assert "ada 1–0 p1" in letter.get_content()
    recording.confirm_game(p1, game)
    assert [(row["read"], row["moot"]) for row in told("p1")] == [(True, True)]
    assert told("ada") == []
    recording.correct_game(olga, game, result="0-1")
    for name in ("ada", "p1"):
        [row] = told(name, "club_correction")
        assert row["detail"].startswith("ada 0–1 p1")


@pytest.fixture
def schools(league, p1, post):  # noqa: F811
    """p1 leads team A without playing, and a3 is its reserve."""
    made = league([3, 3], [{"format": "swiss", "rounds": 1}], reserves=1)
    ok(made.client.patch(made.team_url("A"), {"captain": "p1"}))
    return made


def test_a_captain_is_told_of_a_report_and_the_other_of_a_dispute(schools, post, told):
    url = f"/api/v1/team-matches/{schools.start().tie('AB')['id']}/"
    boards = [{"board": board, "results": ["draw"]} for board in (1, 2)]
    for _ in range(2):
        seen = ok(schools.as_("b1").put(f"{url}report/", {"boards": boards}))["report"]["id"]
    [letter] = post(5)
    assert letter["Subject"].endswith("B reported your match in Cup")
    ok(schools.as_("p1").post(f"{url}dispute/", {"report": seen, "reason": "We won board 2."}))
    assert [(row["read"], row["moot"]) for row in told("p1", "team_report")] == [(True, True)]
    [row] = told("b1", "team_report")
    assert (row["title"], row["moot"]) == ("A disputes your report in Cup", False)
    assert row["detail"].endswith("We won board 2.")
    assert row["url"].endswith(f"/rounds/{schools.tie('AB')['id']}/")


def test_a_fixture_concerns_its_line_up_and_its_captain(schools, post, told):
    def calendar(name):
        [entry] = Calendar.from_ical(calendar_of(schools.player(name))).events
        return entry["summary"], entry["status"]

    schools.do("times", round=1, starts_at=in_hours(30))
    assert calendar("a3") == calendar("p1") == ("Cup: Round 1", "CONFIRMED")
    schools.start()
    ok(schools.line_up("A", "a1 a3", by="p1"))
    assert [row["moot"] for row in told("a2", "pairing") + told("a3", "pairing")] == [True, False]
    assert calendar("a2")[1] == "CANCELLED"
    assert calendar("a3") == ("Cup: Round 1 (A v B) against b2", "CONFIRMED")
    [letter] = post(7 * 60)
    assert "Round 1 (A v B) starts on" in letter.get_content()
    assert [len(told(name, "reminder")) for name in ("a2", "a3")] == [0, 1]
    schools.do("announcements", text="Bring lunch.")
    assert told("p1", "announcement")


def test_a_teams_bye_is_told_to_all_of_it_and_a_pairing_to_its_captain(league, p1, told):  # noqa: F811
    cup = league([2, 2, 3], [{"format": "swiss", "rounds": 2}], reserves=1)
    ok(cup.client.patch(cup.team_url("A"), {"captain": "p1"}))
    cup.start()
    for name in ("c1", "c3"):
        assert [row["title"] for row in told(name)] == ["Your team has a bye in Cup"]
    assert [row["detail"] for row in told("p1")] == ["Round 1, match 1: your team meets B."]
    assert told("a1")[0]["detail"].endswith("against b1.")
    assert not told("p1")[0]["moot"]
    ok(cup.beat("a1", "b1"))
    assert told("p1")[0]["moot"]


def test_a_longer_list_takes_no_more_queries(event, make_player, api, p1, now, post, told):
    olga, ada = Player.objects.get(name="olga"), make_player("ada")
    club = founding.create_club(olga, "Riverside")
    for player in (p1, ada):
        club.memberships.create(player=player)

    def queries_after_another_night():
        cup = event(2, "round_robin", starts_at=in_hours(5))
        post()
        cup.do("announcements", text="Welcome.")
        cup.start().play_out()
        ok(cup.beat("p2", "p1"))
        game = recording.record_game(ada, club, ada, p1, "1-0")
        recording.correct_game(olga, game, result="0-1")
        ok(api(ada).post("/api/v1/challenges/", {"variant": "gomoku", "opponent": "p1"}))
        now.advance(86_400)
        with CaptureQueriesContext(connection) as queries:
            rows = told("p1")
        return len(queries), len(rows)

    queries, rows = queries_after_another_night()
    assert rows == 7
    assert queries_after_another_night() == (queries, 2 * rows)
