"""Walk-ins, the extra board, and finding results by name."""

import re

import pytest
from django.test import Client

from players.models import Club, Player
from players.services import managed_accounts
from tests.tournaments.events import assert_verifies, ok, refusal
from tests.tournaments.test_helpers import admin, helped, signed_in
from tournaments.services.entrants import walk_ins

SWISS = [{"format": "swiss", "rounds": 3}]


def in_club(cup, *members):
    club = Club.objects.create(slug="oak", name="Oak")
    club.events.add(cup.model)
    club.memberships.create(player=cup.organiser, role="secretary")
    for member in members:
        club.memberships.create(player=member)
    return club


def test_a_newcomer_gets_an_account_that_the_helper_has_no_hold_on(event):
    cup = event(2, SWISS, check_in=True)
    club, hana = in_club(cup), helped(cup)
    made = ok(hana.post(f"{cup.url}walk-ins/", {"name": " Zoë  Müller "}))
    assert (made["player"], made["label"], made["checked_in"]) == ("zoe-muller", "Zoë Müller", True)
    zoe = club.memberships.get(player__name="zoe-muller").player
    assert zoe in managed_accounts.managed_by(cup.organiser)
    assert not managed_accounts.managed_by(cup.player("hana"))
    assert cup.model.log.first().actor.name == "hana"

    child = ok(hana.post(f"{cup.url}walk-ins/", {"name": "Ivo Rand", "junior": True}))
    assert child["label"] == "Ivo Rand"
    assert "Rand" not in Client().get(f"{cup.url}entries/").text


def test_a_near_duplicate_asks_first(event, make_player):
    cup = event(0, SWISS)
    in_club(cup, make_player("sam", display_name="Samuel Lee", listed=False))
    make_player("hidden", display_name="Samuel Lee", listed=False)
    hana, url = helped(cup), f"{cup.url}walk-ins/"
    asked = hana.post(url, {"name": "Lee, Samual"})
    assert refusal(asked) == (409, "needs_confirmation")
    assert [each["player"] for each in asked.json()["duplicates"]] == ["sam"]
    for _ in range(2):
        assert ok(hana.post(url, {"player": "sam"}))["checked_in"]
    ok(hana.post(url, {"name": "Samuel Lee", "confirm": True}))
    assert len(cup.rows("entries")) == 2
    for body in ({}, {"player": "sam", "name": "Sam"}, {"player": "sam", "junior": True}):
        assert refusal(hana.post(url, body)) == (400, "invalid")


def test_the_form_offers_members_and_a_second_tap_makes_no_second_account(event, make_player):
    cup = event(0, SWISS)
    in_club(cup, make_player("sam", display_name="Sam Léger"))
    helped(cup)
    hana, url = signed_in("hana"), admin(cup, "walk-in/")
    assert 'value="Sam Léger (@sam)"' in hana.get(admin(cup, "entrants/")).text
    assert 'name="player" value="sam"' in hana.post(url, {"action": "admit", "name": "leg"}).text
    assert cup.rows("entries") == []
    hana.post(url, {"action": "admit", "name": "Sam Léger (@sam)"})
    someone_else = {"action": "admit", "name": "Sam Leger", "seen": "sam"}
    assert [hana.post(url, someone_else).status_code for _ in range(2)] == [302, 200]
    assert [row["player"] for row in cup.rows("entries")] == ["sam", "sam-leger"]


def test_a_refused_walk_in_leaves_no_account(event, monkeypatch):
    accounts = Player.objects.filter(display_name="Al Roe")
    for cup, code in (
        (event(2, "round_robin").start(), "entries_closed"),
        (event(2, SWISS, max_entries=2), "tournament_full"),
        (event(0, SWISS, admits="bots"), "not_admitted"),
    ):
        assert refusal(cup.post("walk-ins", name="Al Roe"))[1] == code
        assert "Walk-in" not in signed_in("olga").get(admin(cup, "entrants/")).text
    monkeypatch.setattr(walk_ins, "MOST_NEW_ACCOUNTS", 1)
    cup = event(0, SWISS)
    cup.do("walk-ins", name="Bea")
    assert refusal(cup.post("walk-ins", name="Al Roe")) == (409, "too_many_walk_ins")
    assert not accounts


def test_a_private_event_takes_no_stranger_and_lists_no_newcomer(event, make_player):
    cup = event(0, SWISS, access="private")
    make_player("mallory", display_name="Al Roe")
    hana, url = helped(cup), f"{cup.url}walk-ins/"
    assert refusal(hana.post(url, {"player": "mallory"})) == (403, "private_event")
    made = Player.objects.get(name=ok(hana.post(url, {"name": "Al Roe"}))["player"])
    assert re.fullmatch(r"al-roe-\w{5}", made.name)
    assert not made.listed


def test_a_helper_brings_back_only_one_who_missed_the_check_in(event):
    cup = event(5, SWISS, check_in=True, late_entry=False)
    hana, url = helped(cup), f"{cup.url}walk-ins/"
    for number in range(1, 5):
        ok(hana.post(url, {"player": f"p{number}"}))
    cup.start().do("withdrawals", player="p3")
    cup.do("withdrawals", player="p2", disqualify=True)
    back = ok(hana.post(url, {"player": "p5"}))
    assert (back["status"], back["checked_in"]) == ("active", True)
    assert refusal(hana.post(url, {"player": "p3"})) == (403, "not_the_organiser")
    assert refusal(cup.post("walk-ins", player="p2")) == (403, "disqualified")


def late(cup, *names):
    for name in names:
        cup.do("walk-ins", player=cup.player(name).name)


def trf(cup):
    return cup.client.get(f"{cup.url}export/swiss.trf").text


@pytest.mark.parametrize(
    ("early", "board", "bye"),
    [(4, ["p5", "p6"], None), (5, ["p6", "p5"], None), (5, ["p6", "p7"], "p5")],
)
def test_an_extra_board_counts_as_if_they_had_been_paired(event, early, board, bye):
    stages = [{"format": "swiss", "rounds": 2}]
    cup = event(early, stages).start()
    ok(cup.put(cup.matches()[0], "1-0"))
    late(cup, *sorted(name for name in board if int(name[1]) > early))
    for _ in range(2):
        added = cup.do("extra-boards", round=1, players=board)
    assert (added["number"], added["players"], added["status"]) == (3, board, "ready")
    first_round = sorted(cup.matches(), key=lambda match: match["number"])
    lineups = [match["players"] for match in first_round]
    assert lineups[2:] == [board, *[[bye]] * bool(bye)]

    twin = event(6 + bool(bye), stages)
    twin.do("rounds", round=1, pairs=lineups[:3], bye=bye)
    ok(twin.put(twin.matches()[0], "1-0"))
    for each in (cup, twin):
        each.play_out()
        assert each.status == "finished"
    assert cup.rows("standings") == twin.rows("standings")
    assert {tuple(m["players"]) for m in cup.matches()} == {
        tuple(m["players"]) for m in twin.matches()
    }
    players = [re.findall("^001.*", trf(each), re.MULTILINE) for each in (cup, twin)]
    assert len(players[0]) == 6 + bool(bye)
    assert players[0] == players[1]
    assert_verifies()


def test_an_extra_board_replaces_a_requested_bye_and_holds_the_next_round(event):
    cup = event(3, SWISS, advance="manual")
    cup.do("absences", player="p3", round=1, points=0.5)
    cup.do("rounds", round=1)
    cup.play_out()
    late(cup, "p4")
    page = signed_in("olga").get(admin(cup, "entrants/")).text
    assert re.findall(r"selected>(\w+)<", page) == ["p4", "p3"]
    cup.do("extra-boards", round=1, players=["p4", "p3"])
    assert (cup.standings()["p3"], cup.rows("absences")) == (0, [])
    assert refusal(cup.post("rounds", round=2)) == (409, "round_unfinished")


def test_an_extra_board_is_refused_where_it_would_spoil_the_pairing(event):
    cup = event(4, SWISS).start()
    met = cup.matches()[0]["players"]
    for name in met:
        cup.do("absences", player=name, round=2)
    cup.play_out(rounds=1)
    late(cup, "p5", "p6", "p7")
    cup.do("withdrawals", player="p7")
    seated = cup.matches(round=2)[0]["players"][0]
    for round, players, code in (
        (2, met, "already_met"),
        (2, ["p5", seated], "paired_twice"),
        (2, ["p5", "p5"], "paired_twice"),
        (2, ["p5", "p7"], "not_playing"),
        (1, ["p5", "p6"], "already_paired"),
        (3, ["p5", "p6"], "not_paired"),
    ):
        assert refusal(cup.post("extra-boards", round=round, players=players))[1] == code
    league = event(4, "round_robin").start()
    assert refusal(league.post("extra-boards", round=1, players=["p1", "p2"]))[1] == "not_swiss"


def test_a_team_event_takes_neither_walk_ins_nor_extra_boards(event):
    cup = event(0, SWISS, teams={"boards": 1, "reserves": 1})
    for team in "AB":
        cup.do("teams", name=team, players=[cup.player(f"{team}{n}").name for n in (1, 2)])
    cup.start()
    assert refusal(cup.post("walk-ins", name="Al Roe")) == (409, "team_event")
    assert refusal(cup.post("extra-boards", round=1, players=["A2", "B2"])) == (409, "team_event")
    assert "Walk-in" not in signed_in("olga").get(admin(cup, "entrants/")).text


def test_matches_are_found_by_the_name_that_the_viewer_sees(event):
    cup = event(4, "round_robin").start()
    Player.objects.filter(name="p2").update(listed=False)
    cup.model.entries.filter(player__name="p1").update(alias="Zoë Müller")
    cup.model.entries.filter(player__name="p2").update(alias="Ivo Rand")
    visitor, olga = Client(), signed_in("olga")

    def found(client, text):
        rows = client.get(f"{cup.url}matches/", {"search": text}).json()["results"]
        page = client.get(f"/tournaments/{cup.id}/rounds/", {"q": text}).text
        assert page.count('<td class="result">') == len(rows)
        return [row["id"] for row in rows]

    theirs = [match["id"] for match in cup.matches() if "p1" in match["players"]]
    assert found(visitor, "MULLER zo") == found(visitor, "@p1") == theirs
    assert found(visitor, "rand") == found(visitor, "p2") == found(visitor, "%") == []
    assert len(found(olga, "rand")) == 3
    assert len(cup.matches(search="zoe", round=2)) == 1

    sheet, last = admin(cup, "results/?q=zoe"), cup.matches(search="zoe", round=3)[0]
    page = olga.get(sheet).text
    assert sorted(map(int, re.findall(r'name="shown-(\d+)"', page))) == theirs
    shown = re.search(rf'name="shown-{last["id"]}" value="(.*?)"', page)[1]
    saved = olga.post(sheet, {f"shown-{last['id']}": shown, f"result-{last['id']}-0": "draw"})
    assert "q=zoe" in saved["Location"]
    assert cup.standings()["p1"] == 0.5
