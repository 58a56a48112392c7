"""A team event's pages, files and admin."""

import csv
import html
import io
import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.tournaments.events import ok, refusal
from tournaments.models import Report, Team, Tournament


def browser(player=None):
    client = Client()
    if player:
        client.force_login(player)
    return client


def text(response):
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", response.text)).split())


def test_every_page_and_file_shows_the_teams(league):
    stages = [{"format": "round_robin", "qualifiers": 2}, {"format": "single_elimination"}]
    cup = league([2, 2, 1], stages)
    page, admin = f"/tournaments/{cup.id}/", f"/admin/tournaments/tournament/{cup.id}/"
    visitor, olga = browser(), browser(cup.organiser)
    assert "A a1 a2 B b1 b2" in text(visitor.get(page))
    assert "It starts with 3 teams, who will play about 8 games" in text(olga.get(f"{admin}start/"))
    cup.start()
    for names, marks in {"AB": "1=", "AC": "1.", "BC": "1."}.items():
        cup.score(names, marks)
    cup.score("AB", "01")
    shown = {
        "": "Teams rank by: game points, match points, Buchholz",
        "standings/?stage=1": "1 A Qualified 3½ 4 2 4 – 2–0–0",
        "standings/print/": "1 B 3½ 3 Stage 2",
        "crosstable/": "1 A Qualified 1 3½ 1½ 2",
        "bracket/": "B , winner on board count 1",
        "rounds/?stage=1&round=1": "Bd B 2 : 0 C 1 b1 1 : 0 c1 2 b2 + : − Nobody",
        "rounds/print/": "Final · B wins on board count",
        "rounds/print/?order=name": "a2 1.2 2nd b2",
        "rounds/cards/": "Captain of A Captain of B",
        "projector/": "1 B",
        "players/": "Board 2 # Player Score % 1 a2 A 1½ / 2 75",
        f"teams/{cup.ids['A']}/": "Sonneborn-Berger 4",
        "log/": "Final, board 2: result entered",
    }
    for route, expected in shown.items():
        assert expected in text(visitor.get(page + route)), route
    assert "Place 1 of 3" in text(visitor.get("/players/b2/"))
    assert "1.2 b2 – a2 B – A" in text(olga.get(f"{admin}results/"))
    for route in ("", "standings/", "teams/", "entrants/", "export/", "settings/", "timetable/"):
        assert olga.get(admin + route).status_code == 200

    def rows(name):
        content = visitor.get(f"{cup.url}export/{name}.csv").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(content)))

    assert [rows("team-standings")[0][key] for key in ("team", "game_points")] == ["B", "3.5"]
    assert [rows("team-results")[-1][key] for key in ("winner", "decided_by")] == [
        "B",
        "board_count",
    ]
    assert [rows("results")[-1][key] for key in ("board", "first_team")] == ["2", "B"]
    assert rows("board-prizes")[0]["board"] == "1" and rows("standings")[0]["team"] in "AB"
    assert refusal(visitor.get(f"{cup.url}export/swiss.trf")) == (409, "team_event")


def test_more_teams_cost_a_page_no_more_queries(league):
    counts = []
    for sizes in ([2] * 2, [2] * 6):
        cup = league(sizes).start()
        with CaptureQueriesContext(connection) as queries:
            for route in ("rounds/", "standings/", "players/", f"teams/{cup.ids['A']}/"):
                text(browser().get(f"/tournaments/{cup.id}/{route}"))
            cup.rows("team-matches")
            cup.matches()
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_report_is_typed_from_one_side_and_alerts_the_other_captain(league):
    cup = league([3, 2], reserves=1).start()
    page = f"/tournaments/{cup.id}/rounds/{cup.tie('AB')['id']}/"
    home, away = browser(cup.player("a1")), browser(cup.player("b1"))
    form = {"action": "report", "result-1-0": "draw", "result-2-0": "1-0"}
    seating = re.search(r'name="seating" value="([^"]*)"', home.get(page).text)[1]
    ok(cup.line_up("A", "a1 a3"))
    stale = home.post(f"{page}report/", form | {"seating": seating}, follow=True)
    assert "a line-up has changed" in text(stale)
    home.post(f"{page}report/", form)
    report = Report.objects.get()
    assert report.results == {"1": ["draw"], "2": ["0-1"]}
    assert "A report waits for you" in text(away.get("/"))
    assert "A report waits" not in text(home.get("/")) + text(away.get(page))
    assert "A 1½ : ½ B" in text(away.get(page)) and "A vs B" in text(browser().get(page))
    away.post(f"{page}report/", {"action": "dispute", "report": report.pk, "reason": "<b>No"})
    assert "Your report is disputed" in text(home.get("/")) and "&lt;b&gt;No" in home.get(page).text
    assert "the captains disagree" in ok(cup.client.get(cup.url))["warnings"][0]
    away.post(f"{page}report/", {"action": "confirm", "report": report.pk})
    assert cup.table()[0] == ("A", 1, 1.5, 2) and "report" not in text(home.get("/"))


def test_a_helper_cannot_confirm_their_own_teams_report(league):
    cup = league([2, 2]).start()
    cup.do("helpers", player="a2")
    url = f"/api/v1/team-matches/{cup.tie('AB')['id']}/"
    boards = [{"board": 1, "results": ["1-0"]}, {"board": 2, "results": ["0-1"]}]
    seen = ok(cup.as_("a1").put(f"{url}report/", {"boards": boards}))["report"]["id"]
    refused = cup.as_("a2").post(f"{url}confirm/", {"report": seen})
    assert refusal(refused) == (403, "not_the_captain")


@pytest.mark.django_db
def test_an_organiser_sets_up_and_pairs_teams_in_the_admin(make_player, settle):
    olga = browser(make_player("olga", organiser=True))
    for name in ("ada", "bob", "cy", "dee", "tess"):
        make_player(name)
    add = "/admin/tournaments/tournament/add/"
    form = olga.get(f"{add}?preset=teams").context["form"]
    data = {field.name: field.value() for field in form if field.value() not in (None, False)}
    data |= {"name": "Schools", "stage1-format": "swiss", "stage1-rounds": 1, "boards": 2}
    teams = olga.post(add, data).url
    event = Tournament.objects.get()
    assert (event.team_rules.size, event.stage().options["tiebreaks"][0]) == (4, "buchholz")
    olga.post(teams, {"action": "add", "name": "Hill", "players": "bob\nada", "captain": "tess"})
    twice = olga.post(teams, {"action": "add", "name": "Lake", "players": "cy\nada"})
    assert "ada already plays for Hill" in text(twice)
    olga.post(teams, {"action": "add", "name": "Lake", "players": "cy"})
    lake = Team.objects.get(name="Lake")
    olga.post(f"{teams}{lake.pk}/", {"action": "edit", "name": "Lake", "players": "dee\n@cy"})
    admin = teams.removesuffix("teams/")
    olga.post(f"{admin}pairings/1/", {"action": "pair", "first1": "Lake", "second1": "Hill"})
    assert "Lake – Hill" in text(olga.get(f"{admin}pairings/"))
    assert "1.1 dee – bob Lake – Hill" in text(olga.get(f"{admin}results/"))
    saved = olga.post(f"{admin}settings/", data | {"prize_games": 3, "boards": 9})
    event.refresh_from_db()
    assert (saved.status_code, event.team_rules.prize_games, event.team_rules.boards) == (302, 3, 2)


def test_a_captain_sits_a_swiss_round_out_and_thinks_again(league):
    cup = league([1, 1, 1], [{"format": "swiss", "rounds": 2}]).start()
    captain = browser(Team.objects.get(name="A").acting_captain)
    page = f"/tournaments/{cup.id}/teams/{cup.ids['A']}/line-up/?round="
    assert "Sit this round out" not in text(captain.get(f"{page}1"))
    for value, offered in [("yes", "Play it after"), ("", "Sit this round"), ("yes", "Play it")]:
        assert offered in text(captain.post(f"{page}2", {"sit_out": value}, follow=True))
    cup.play_out()
    assert [set(match["teams"]) for match in cup.rows("team-matches", round=2)] == [{"B", "C"}]
