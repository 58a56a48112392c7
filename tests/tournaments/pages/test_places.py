"""Who has which place, who qualifies, and that every page and file says the same."""

import re

import pytest

from players.models import Player
from tests.tournaments.events import ok
from tests.tournaments.pages.test_pages import card, page, words
from tests.tournaments.places import places_agree

NOBODY = "0-0 forfeit"


def groups_then_knockout(qualifiers):
    return [
        {"format": "round_robin", "groups": 2, "qualifiers": qualifiers},
        {"format": "single_elimination"},
    ]


def forfeit_all(cup, *absent):
    for match in cup.matches(status="ready"):
        came = [name not in absent for name in match["players"]]
        if not all(came):
            ok(cup.put(match, f"{came[0]:d}-{came[1]:d} forfeit"))


def test_who_missed_check_in_or_was_disqualified_has_no_place(event, client):
    cup = event(5, [{"format": "swiss", "rounds": 2}], check_in=True)
    cup.model.entries.exclude(player__name="p2").update(checked_in=True)
    cup.start().play_out()
    cup.do("withdrawals", player="p1", disqualify=True)
    ranks, podium = places_agree(cup)
    assert (ranks["p1"], ranks["p2"], ranks["p3"], ranks["p5"]) == (None, None, 1, 3)
    assert "Place 1 of 3" in client.get("/players/p3/").text
    assert "Place 1 of 3" in page(cup, card(cup, "p3"))
    assert "have no place: p2 (Missed check-in)" in words(page(cup, "standings/"))
    assert list(podium) == ["p3", "p4", "p5"]


def test_a_finished_event_counts_the_same_field_everywhere(event, client):
    cup = event(3, "round_robin").start()
    cup.do("withdrawals", player="p3")
    assert "Entrants 2" in words(page(cup))
    cup.play_out()
    assert "Entrants 3" in words(page(cup))
    assert "3 players" in words(client.get("/tournaments/?show=finished").text)
    assert "Place 3 of 3" in client.get("/players/p3/").text


def test_an_event_of_groups_alone_has_its_group_winners_on_the_podium(event, client):
    cup = event(6, [{"format": "round_robin", "groups": 2}]).start()
    cup.play_out()
    assert places_agree(cup)[1] == {"p1": 1, "p2": 1}
    assert re.search(r"Group B .*Place 3 of 3", words(client.get("/players/p6/").text))


def test_two_forfeited_semi_finals_leave_the_podium_empty(event):
    cup = event(4, "single_elimination").start()
    forfeit_all(cup, "p1", "p2", "p3", "p4")
    assert places_agree(cup) == ({"p1": 4, "p2": 4, "p3": 4, "p4": 4}, {})
    assert "first place is vacant" in page(cup, "standings/")


def test_a_forfeited_final_has_no_winner(event):
    cup = event(4, "single_elimination").start()
    cup.play_out(rounds=1)
    forfeit_all(cup, "p1", "p2")
    assert places_agree(cup)[1] == {"p1": 2, "p2": 2, "p3": 3, "p4": 3}


@pytest.mark.parametrize("stages", ["round_robin", groups_then_knockout(2)])
def test_an_event_that_nobody_came_to_has_no_winner(event, stages):
    cup = event(4, stages).start()
    forfeit_all(cup, "p1", "p2", "p3", "p4")
    ranks, podium = places_agree(cup)
    assert (cup.status, set(ranks.values()), podium) == ("finished", {4}, {})


def test_those_who_never_came_neither_qualify_nor_rank_above_those_who_did(event):
    # Group A is p1, p4, p5 and p8; group B is p2, p3, p6 and p7.
    cup = event(8, groups_then_knockout(4)).start()
    forfeit_all(cup, "p4", "p5", "p8")
    cup.play_out()
    qualified = {name for name, on in cup.standings("qualified", stage=1).items() if on}
    assert qualified == {"p1", "p2", "p3", "p6"}
    assert page(cup, "standings/", stage=1).count(">Qualified<") == 4
    ranks, _ = places_agree(cup)
    assert [ranks[name] for name in ("p7", "p4", "p5", "p8")] == [5, 6, 6, 6]
    assert cup.standings("note")["p4"] == "Forfeited every match"


def test_an_absent_qualifier_of_an_older_release_stays_in(event):
    cup = event(4, groups_then_knockout(4)).start()
    cup.play_out(stage=1)
    lost = cup.model.matches.get(stage__number=1, group=1)
    type(lost).objects.filter(pk=lost.pk).update(outcome="1-0 forfeit", results=["1-0 forfeit"])
    lost.games.all().delete()
    cup.assert_sound()


def test_a_finalists_row_counts_the_group_games(event):
    cup = event(6, groups_then_knockout(2)).start()
    cup.play_out()
    exported = ok(cup.client.get(f"{cup.url}export/standings.json"))["standings"]
    for rows in (exported, cup.rows("standings")):
        figures = [[row[key] for key in ("played", "won", "lost", "points")] for row in rows[:2]]
        assert figures == [[3, 3, 0, 3], [3, 2, 1, 2]]
    assert cup.standings("played", stage=2) == {"p1": 1, "p2": 1}


def test_a_qualifying_place_that_no_result_decided_says_what_did(event):
    cup = event(4, groups_then_knockout(3)).start()
    cup.play_out(stage=1)
    notes = cup.standings("note", stage=1)
    assert (notes["p1"], notes["p2"]) == ("", "")
    assert "through by the groups' order" in notes["p4"]
    assert "out by the groups' order" in notes["p3"]

    cup = event(4, groups_then_knockout(2)).start()
    ok(cup.put(cup.between("p1", "p4"), "draw"))
    cup.play_out(stage=1)
    text = words(page(cup, "standings/", stage=1))
    assert "p1 Qualified Level on every tie-break, and through as the higher seed" in text
    assert "p4 Level on every tie-break, and out as the lower seed" in text


def test_direct_encounter_reads_as_a_place(event):
    cup = event(4, "round_robin").start()
    ok(cup.beat("p4", "p3"))
    ok(cup.beat("p3", "p2"))
    ok(cup.beat("p2", "p1"))
    cup.play_out()
    html = page(cup, "standings/")
    assert re.findall(r'#direct_encounter-1">(.*?)<', html) == ["1st", "2nd", "1st", "2nd"]
    assert "1st is best" in html


def test_a_cancelled_event_is_listed_with_the_past_ones(event, client):
    cup = event(2, "round_robin").start()
    cup.do("cancel")
    assert cup.id in client.get("/tournaments/?show=finished").text
    assert cup.id not in client.get("/tournaments/").text


def test_the_online_clock_shows_only_where_it_runs(event, client):
    cup = event(2, "round_robin", clock={"move_ms": 7000}).start()
    for html in (page(cup, "rounds/print/"), page(cup), client.get("/tournaments/").text):
        assert "7 s a move" not in html and "Over the board" in html
    ok(cup.client.patch(f"/api/v1/matches/{cup.matches()[0]['id']}/", {"venue": "online"}))
    assert "online, where the clock is 7 s a move" in page(cup)


def test_the_rules_describe_the_opening_procedure_and_the_colours(event):
    text = words(page(event(0, "swiss", variant="swap2")))
    assert "Each game opens by Swap2." in text
    assert "count the opener as Black, also after a swap" in text
    assert "opener" not in page(event(0, "swiss"))


def test_pairings_standings_and_files_tell_players_apart_and_give_their_details(event, api):
    cup = event(2, "swiss").start()
    details = {"country": "POL", "club": "Go Club", "title": "3d", "federation_id": "4711"}
    for player in Player.objects.filter(name__in=["p1", "p2"]):
        player.display_name = "Łukasz Søren"
        player.save()
    Player.objects.filter(name="p1").update(**details)
    for tab in ("rounds/", "rounds/print/", "rounds/print/?order=name", "standings/"):
        html = api().get(f"/tournaments/{cup.id}/{tab}").text
        assert all(text in html for text in (*details.values(), "(@p1)", "(@p2)")), tab
    files = [f"{cup.url}export/{name}" for name in ("standings.csv", "results.csv", "swiss.trf")]
    for url in (f"{cup.url}standings/", *files):
        assert all(text in api().get(url).text for text in details.values()), url
    [line] = [line for line in api().get(files[2]).text.splitlines() if line[:8] == "001    1"]
    columns = [line[10:13], line[14:47], line[53:56], line[57:68]]
    assert [text.strip() for text in columns] == ["3d", "Lukasz Soren", "POL", "4711"]

    Player.objects.filter(name="p1").update(listed=False)
    for url in (f"/tournaments/{cup.id}/rounds/", f"{cup.url}standings/", *files):
        assert "Go Club" not in api().get(url).text, url
