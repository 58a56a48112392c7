"""Line-ups, and reports that the other captain confirms."""

import pytest

from games.models import Game
from players.models import Player
from tests.tournaments.events import ok, refusal


@pytest.fixture
def cup(league):
    return league([3, 3], [{"format": "round_robin", "cycles": 2}], reserves=1).start()


def first_tie(cup, by=None):
    client = cup.as_(by) if by else cup.client
    return ok(client.get(f"{cup.url}team-matches/"))["results"][0]


def report(cup, by, *results):
    boards = [{"board": n, "results": [text]} for n, text in enumerate(results, 1) if text]
    url = f"/api/v1/team-matches/{first_tie(cup)['id']}/report/"
    return cup.as_(by).put(url, {"boards": boards})


def answer(cup, by, verb, seen, **more):
    url = f"/api/v1/team-matches/{seen['id']}/{verb}/"
    return cup.as_(by).post(url, {"report": seen["report"]["id"], **more})


def players(cup, round):
    return [match["players"] for match in cup.matches(round=round)]


def test_a_line_up_keeps_the_order_and_holds_for_one_round(cup):
    assert refusal(cup.line_up("A", "a3 a2")) == (400, "board_order")
    assert refusal(cup.line_up("A", "a1 b2")) == (400, "invalid")
    assert refusal(cup.line_up("A", "a1 a2 a3")) == (400, "invalid")
    assert refusal(cup.line_up("A", "a2 a3", by="a2")) == (403, "not_the_captain")
    top = cup.matches()[0]["id"]
    assert ok(cup.line_up("A", "a1 a3"))["players"] == ["a1", "a3"]
    assert players(cup, 1) == [["a1", "b1"], ["b2", "a3"]] and cup.matches()[0]["id"] == top
    assert players(cup, 2) == [["b1", "a1"], ["a2", "b2"]]
    ok(cup.line_up("B", "b3"))
    assert players(cup, 1) == [["a1", "b3"], ["a3"]]
    ok(cup.line_up("B", "b2 b3"))
    ok(cup.put(cup.matches()[0], "draw"))
    assert refusal(cup.line_up("A", "a1 a2")) == (409, "match_begun")


def test_a_teacher_leads_a_private_team_and_chooses_before_the_pairing(league):
    cup = league([3, 3], [{"format": "swiss", "rounds": 1}], reserves=1, access="private")
    assert cup.as_("teacher").get(cup.url).status_code == 404
    ok(cup.client.patch(cup.team_url("A"), {"captain": "teacher"}))
    assert refusal(cup.line_up("A", "a2 a3")) == (403, "not_the_captain")
    ok(cup.line_up("A", "a2 a3", by="teacher"))
    assert cup.start().seating("AB") == ["a2 b1", "b2 a3"]
    cup.score("AB", "1.")
    game = cup.boards("AB")[0]["games"][0]
    assert cup.as_("teacher").get(f"/api/v1/games/{game}/").status_code == 200


def test_a_captain_knows_their_own_unlisted_players_and_no_others(cup):
    Player.objects.filter(name__in=["a2", "b2"]).update(listed=False)
    ok(cup.client.patch(cup.team_url("A"), {"captain": cup.player("teacher").name}))
    own, other = ok(cup.as_("teacher").get(f"{cup.url}teams/"))["results"]
    assert "a2" in own["players"] and "b2" not in other["players"]


def test_a_report_counts_only_when_the_other_captain_confirms(cup):
    assert refusal(report(cup, "a2", "1-0", "0-1")) == (403, "not_the_captain")
    assert refusal(report(cup, "a1", "1-0")) == (400, "invalid")
    assert refusal(report(cup, "a1", "1-0", "2-0")) == (400, "invalid_result")
    seen = ok(report(cup, "a1", "1-0", "0-1"))
    assert ok(report(cup, "a1", "1-0", "0-1")) == seen
    assert cup.table()[0] == ("A", 1, 0, 0) and not Game.objects.exists()
    assert first_tie(cup, "b2")["report"] is None
    assert refusal(cup.line_up("B", "b2 b3")) == (409, "match_begun")
    assert refusal(answer(cup, "a1", "confirm", seen)) == (403, "not_the_captain")
    for _ in range(2):
        assert ok(answer(cup, "b1", "confirm", seen))["game_points"] == [2, 0]
    assert cup.table()[0] == ("A", 1, 2, 2) and Game.objects.filter(rated=True).count() == 2
    assert refusal(report(cup, "b1", "0-1", "1-0")) == (409, "nothing_to_report")


def test_a_disputed_report_is_replaced_and_the_old_one_cannot_be_confirmed(cup):
    old = ok(report(cup, "a1", "1-0", "0-1"))
    disputed = ok(answer(cup, "b1", "dispute", old, reason="b3 played"))["report"]
    assert (disputed["disputed"], disputed["reason"]) == (True, "b3 played")
    ok(cup.line_up("B", "b1 b3"))
    ok(report(cup, "b1", "1-0", "draw"))
    assert refusal(answer(cup, "a1", "confirm", old)) == (409, "changed")
    assert ok(report(cup, "a1", "1-0", "draw"))["game_points"] == [1.5, 0.5]


def test_the_organiser_overrules_a_report_for_good(cup):
    seen = ok(report(cup, "a1", "1-0", "0-1"))
    top = cup.matches()[0]
    ok(cup.put(top, "0-1"))
    ok(cup.put(top, None))
    ok(answer(cup, "b1", "confirm", seen))
    assert [match["results"] for match in cup.matches(round=1)] == [[], ["0-1"]]


def test_one_person_cannot_both_report_and_confirm(cup):
    for name in "AB":
        ok(cup.client.patch(cup.team_url(name), {"captain": cup.player("teacher").name}))
    seen = ok(report(cup, "teacher", "1-0", "0-1"))
    assert refusal(answer(cup, "teacher", "confirm", seen)) == (403, "not_the_captain")
    assert ok(answer(cup, "olga", "confirm", seen))["status"] == "finished"


def test_changing_the_line_up_gains_no_time_and_costs_the_opponents_no_ready(league, now):
    cup = league([3, 2], reserves=1, venue="online").start()
    for board, name in zip(cup.boards("AB"), ("b1", "b2"), strict=True):
        ok(cup.as_(name).post(f"/api/v1/matches/{board['id']}/ready/", {}))
    cup.sweep()
    for players in ("a2 a3", "a1 a3", "a2 a3"):
        now.advance(99)
        ok(cup.line_up("A", players))
        cup.sweep()
    assert cup.tie("AB")["status"] == "ready"
    now.advance(4)
    cup.sweep()
    assert cup.tie("AB")["game_points"] == [0, 2]
