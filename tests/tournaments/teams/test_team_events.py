"""Pairing and ranking teams, with figures worked by hand."""

from collections import Counter

import pytest

from games.models import Game
from tests.tournaments.events import FIRST_WINS, ok, refusal
from tournaments import audit
from tournaments.models import Match


def play_league(cup):
    """A has the most match points, and B the most game points."""
    for names, marks in {"AB": "110", "AC": "110", "BC": "111", "AD": "1==", "BD": "111"}.items():
        cup.score(names, marks)
    cup.score("CD", "1=0")


def test_a_league_ranks_by_game_points_and_explains_its_tiebreaks(league):
    cup = league([3] * 4, boards=3).start()
    assert cup.seating("AD") == ["a1 d1", "d2 a2", "a3 d3"]
    assert [board["teams"] for board in cup.boards("AD")] == [["A", "D"], ["D", "A"], ["A", "D"]]
    play_league(cup)
    assert cup.status == "finished"
    assert cup.table() == [("B", 1, 7, 4), ("A", 2, 6, 6), ("C", 3, 2.5, 1), ("D", 3, 2.5, 1)]
    # B met teams with 6, 1 and 1 match points, and took 2 from each of the last two.
    figures = {"buchholz": 8, "sonneborn_berger": 4, "direct_encounter": 0}
    assert cup.table("tiebreaks")[0] == ("B", figures)
    explained = {each["name"]: each for each in cup.rows(f"teams/{cup.ids['B']}/tiebreaks")}
    terms = {term["opponent"]: term["value"] for term in explained["buchholz"]["terms"]}
    assert (terms, explained["game_points"]["value"]) == ({"A": 6, "C": 1, "D": 1}, 7)
    assert cup.standings()["b3"] == 3 and cup.standings("rank")["a1"] == 1
    best = [(p["board"], p["player"]) for p in cup.rows("board-prizes") if p["rank"] == 1]
    assert best == [(1, "a1"), (2, "a2"), (3, "b3")]
    assert Game.objects.filter(rated=True).count() == 18
    assert cup.ratings()["b3"] > cup.ratings()["d1"]


def test_match_points_can_come_first(league):
    cup = league([3] * 4, boards=3, teams={"ranking": "match_points", "match_win": 3}).start()
    play_league(cup)
    assert cup.table()[:2] == [("A", 1, 6, 9), ("B", 2, 7, 6)]


def test_direct_encounter_is_among_teams_level_on_both_scores(league):
    cup = league([2] * 4, [{"format": "round_robin", "tiebreaks": ["direct_encounter"]}]).start()
    for names, marks in {"BA": "1=", "AC": "11", "AD": "1=", "BC": "0=", "BD": "11"}.items():
        cup.score(names, marks)
    cup.score("CD", "1=")
    # C has as many match points, and beat B, but has fewer game points.
    assert cup.table()[:3] == [("B", 1, 4, 4), ("A", 2, 4, 4), ("C", 3, 3, 4)]


def test_game_points_count_board_by_board_and_a_short_team_forfeits_the_bottom(league):
    cup = league([3, 2], boards=3).start()
    assert cup.seating("AB") == ["a1 b1", "b2 a2", "a3"]
    assert cup.table() == [("A", 1, 0, 0), ("B", 1, 0, 0)]
    cup.score("AB", "0..")
    assert cup.table() == [("A", 1, 1, 0), ("B", 1, 1, 0)]
    cup.score("AB", ".=.")
    assert cup.table() == [("A", 1, 1.5, 1), ("B", 1, 1.5, 1)]
    assert cup.standings() == {"a3": 1, "b1": 1, "a2": 0.5, "b2": 0.5, "a1": 0}


def test_a_swiss_gives_byes_and_shares_out_the_first_moves(league):
    cup = league([2] * 5, [{"format": "swiss", "rounds": 3}])
    ok(cup.about("A", "absences", round=3, points=0.5))
    cup.start()
    assert cup.tie("E")["winner"] == "E" and ("E", 1, 2, 2) in cup.table()
    cup.play_out()
    assert cup.status == "finished"
    # A and B do not meet. A wins twice, and its requested bye gives half of each score.
    assert cup.table()[:2] == [("B", 1, 6, 6), ("A", 2, 5, 5)]
    assert {round["method"] for round in cup.rows("rounds")} == {"dutch"}
    ties = [tuple(m["teams"]) for m in cup.rows("team-matches") if len(m["teams"]) == 2]
    assert len(set(map(frozenset, ties))) == len(ties) == 6
    assert max(Counter(first for first, _ in ties).values()) <= 2


def test_a_swiss_round_is_paired_and_swapped_by_the_teams_names(league):
    cup = league([2] * 3, [{"format": "swiss", "rounds": 2}])
    assert refusal(cup.post("rounds", round=1, pairs=[["A", "a1"]])) == (400, "unknown_team")
    assert refusal(cup.post("rounds", round=1, pairs=[["A", "B"]])) == (400, "unpaired")
    cup.do("rounds", round=1, pairs=[["c", "A"]], bye="B")
    assert cup.seating("AC") == ["c1 a1", "a2 c2"]
    cup.do("swaps", round=1, players=["A", "B"])
    assert [m["players"] for m in cup.matches()] == [["c1", "b1"], ["b2", "c2"]]
    cup.score("BC", "1.")
    assert refusal(cup.post("swaps", round=1, players=["A", "B"])) == (409, "match_begun")
    cup.enter("D", 2)
    cup.play_out()
    assert {team for m in cup.matches(round=2) for team in m["teams"]} == set("ABCD")


def test_a_knockout_breaks_ties_and_asks_before_voiding_later_boards(league):
    cup = league([2] * 4, "single_elimination").start()
    cup.score("AD", "10")
    cup.score("BC", "==")
    assert [cup.tie(names)["decided_by"] for names in ("AD", "BC")] == [
        "board_count",
        "higher_seed",
    ]
    cup.score("AB", "1.")
    top, [played, unplayed] = cup.boards("AD")[0], cup.boards("AB")
    preview = ok(
        cup.client.post(f"/api/v1/matches/{top['id']}/results/preview/", {"results": ["0-1"]})
    )
    assert {"A – D ends 0 : 2.", "Final becomes D – B."} <= set(preview["lines"])
    assert [each["id"] for each in preview["changed"]] == [unplayed["id"]]
    asked = cup.put(top, "0-1")
    assert refusal(asked) == (409, "needs_confirmation")
    assert [each["title"] for each in asked.json()["matches"]] == ["Final, board 1"]
    ok(cup.put(top, "0-1", confirm=[played["id"]]))
    assert Game.objects.get(pk=played["games"][0]).status != "finished"
    # B began board 1 in its semi-final, and D did not.
    assert cup.seating("BD") == ["d1 b1", "b2 d2"]
    cup.score("DB", "1=")
    assert cup.table("rank") == [("D", 1), ("B", 2), ("A", 3), ("C", 3)]


def test_a_bracket_evens_out_who_begins_on_board_one(league):
    cup = league([1] * 4, "single_elimination", boards=1).start()
    cup.score("AD", "1")
    cup.score("CB", "1")
    assert (cup.tie("AC")["teams"], cup.seating("AC")) == (["A", "C"], ["c1 a1"])


def test_groups_qualify_teams_by_their_ranking_for_a_knockout(league):
    stages = [{"format": "round_robin", "groups": 2, "qualifiers": 2}]
    cup = league([2] * 4, [*stages, {"format": "double_elimination"}]).start()
    cup.play_out()
    assert cup.status == "finished"
    assert cup.table("rank", "stage") == [("A", 1, 2), ("B", 2, 2), ("D", 3, 1), ("C", 3, 1)]
    assert refusal(cup.put(cup.boards("BC")[0], None)) == (409, "needs_confirmation")
    cup.score("CB", "11", confirm=True)
    assert [m["teams"] for m in cup.matches(stage=2)] == [["A", "C"], ["C", "A"]]


def test_a_correction_takes_a_team_out_of_a_final_that_it_won_on_seed(league):
    stages = [{"format": "round_robin", "qualifiers": 2}, {"format": "single_elimination"}]
    cup = league([1] * 3, stages, boards=1).start()
    for names, mark in (("AB", "1"), ("AC", "1"), ("BC", "1"), ("AB", "=")):
        cup.score(names, mark)
    cup.score("BC", "0", confirm=True)
    assert cup.status == "running" and cup.tie("AC")["stage"] == 2


def test_a_team_that_missed_the_check_in_joins_a_swiss_late(league):
    cup = league([1] * 3, [{"format": "swiss", "rounds": 2}], boards=1, check_in=True)
    for name in ("a1", "b1"):
        cup.do("check-ins", player=name)
    cup.start()
    ok(cup.client.delete(cup.team_url("C", "withdrawal/")))
    cup.score("AB", "1")
    assert "c1" in cup.matches(round=2)[0]["players"]


def test_bots_play_a_team_match_online(league, now):
    cup = league([2, 2], "single_elimination", kind="bot", venue="online").start()
    cup.connect("a1", "b1", "a2")
    [game] = cup.running()
    cup.play(game, FIRST_WINS)
    for _ in range(2):
        cup.sweep()
        now.advance(301)
        cup.connect("a2")
    cup.sweep()
    assert cup.table() == [("A", 1, 2, 2), ("B", 2, 0, 0)] and cup.status == "finished"


def test_a_reserve_steps_in_for_a_leaver_until_the_match_has_begun(league):
    cup = league([3] * 3, reserves=1).start()
    cup.score("AB", ".=")
    cup.do("withdrawals", player="a1")
    assert cup.boards("AB")[0]["winner"] == "b1" and cup.tie("AB")["winner"] == "B"
    assert cup.seating("AC") == ["c1 a2", "a3 c2"]
    cup.do("entries", player="a1")
    assert cup.seating("AC") == ["c1 a1", "a2 c2"] and cup.boards("AB")[0]["status"] == "ready"


def test_a_team_that_leaves_early_is_annulled_and_can_come_back(league):
    cup = league([2] * 4).start()
    cup.score("AD", "0=")
    cup.do("withdrawals", player="d2")
    ok(cup.about("D", "withdrawal"))
    assert cup.tie("BD")["winner"] == "B"
    assert [row[2] for row in cup.table()] == [0] * 4
    assert refusal(cup.post("entries", player="d1")) == (409, "withdrawn")
    ok(cup.client.delete(cup.team_url("D", "withdrawal/")))
    assert cup.seating("BD") == ["b1 d1", "b2"] and cup.table()[0] == ("D", 1, 1.5, 2)


def test_a_walkover_that_ended_a_knockout_can_be_undone(league):
    cup = league([2, 2], "single_elimination").start()
    ok(cup.about("B", "withdrawal", disqualify=True))
    assert cup.status == "finished" and cup.table("rank") == [("A", 1), ("B", None)]
    ok(cup.client.delete(cup.team_url("B", "withdrawal/")))
    assert cup.status == "running" and cup.seating("AB") == ["a1 b1", "b2 a2"]


def test_teams_are_seeded_by_ratings_and_one_that_is_not_there_is_left_out(league):
    cup = league([], "single_elimination", check_in=True)
    for name in "ABC":
        cup.enter(name, 2)
    ok(cup.client.patch(f"{cup.url}entries/b2/", {"rating": 1900}))
    for name in ("a1", "a2", "b1", "b2"):
        cup.do("check-ins", player=name)
    assert cup.start().tie("AB")["teams"] == ["B", "A"] and cup.table("rank")[2] == ("C", None)


def test_a_team_is_checked_as_it_enters_and_changes(league):
    cup = league([2, 2], reserves=1)
    for name in ("x", "y", "z", "w"):
        cup.player(name)
    for body, expected in [
        ({"name": " a ", "players": ["x"]}, (409, "already_entered")),
        ({"name": "C", "players": ["x", "a1"]}, (409, "already_entered")),
        ({"name": "C", "players": ["x", "x"]}, (400, "invalid")),
        ({"name": "C", "players": []}, (400, "invalid")),
        ({"name": "C", "players": list("xyzw")}, (400, "invalid")),
    ]:
        assert refusal(cup.post("teams", **body)) == expected
    assert refusal(cup.post("entries", player="x")) == (409, "team_event")
    for teams in (None, {"boards": 1, "reserves": 0}):
        assert refusal(cup.client.patch(cup.url, {"teams": teams})) == (400, "invalid")
    ok(cup.client.patch(cup.team_url("A"), {"players": ["x", "a1"]}))
    cup.start()
    assert cup.seating("AB") == ["x b1", "b2 a1"] and len(cup.rows("entries")) == 4
    change = cup.client.patch(cup.team_url("A"), {"players": ["a1", "x"]})
    assert refusal(change) == (409, "already_started")
    assert refusal(cup.client.patch(cup.url, {"teams": {"boards": 3}})) == (409, "already_started")
    ok(cup.client.patch(cup.url, {"teams": {"prize_games": 2}}))
    ok(cup.client.patch(cup.team_url("A"), {"players": ["x", "a1", "y"]}))
    copy = cup.do("copy", with_entries=True)
    copied = ok(cup.client.get(f"/api/v1/tournaments/{copy['id']}/teams/"))["results"]
    assert [team["players"] for team in copied] == [["x", "a1", "y"], ["b1", "b2"]]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"stages": [{"format": "ladder"}]}, "The Ladder format takes no teams"),
        ({"variant": "trio"}, "A board has two players"),
        ({"teams": {"boards": 0}}, "boards must be a whole number from 1 to 20"),
        ({"stages": [{"format": "single_elimination", "playoff_games": 4}]}, "no play-off"),
    ],
)
def test_what_cannot_take_teams_says_so(api, make_player, options, says):
    body = {"name": "Cup", "variant": "tictactoe", "stages": [{"format": "round_robin"}]}
    client = api(make_player(organiser=True))
    response = client.post("/api/v1/tournaments/", body | {"teams": {"boards": 2}} | options)
    assert response.status_code == 400 and says in response.json()["detail"]


def test_verify_finds_a_board_out_of_order(league):
    league([2, 2]).start()
    board = Match.objects.get(board=2)
    Match.objects.filter(pk=board.pk).update(lineup=board.lineup[::-1])
    assert "not in its teams' board order" in " ".join(audit.differences())
    board.save()


def test_a_swiss_leaves_out_a_team_whose_players_have_all_withdrawn(league):
    cup = league([2, 2, 2, 1, 1], [{"format": "swiss", "rounds": 2}]).start()
    for name in ("d1", "e1"):
        cup.do("withdrawals", player=name)
    cup.play_out()
    paired = {team for match in cup.rows("team-matches", round=2) for team in match["teams"]}
    assert (paired, cup.status) == ({"A", "B", "C"}, "finished")
