"""Entries, and the events in which both accounts have one."""

from tests.tournaments.events import ok
from tournaments.models import Entry


def test_an_entry_goes_on_playing_under_the_kept_account(office):
    event = office.event("sam-lee bob cy").start()
    event.beat("sam-lee", "bob")
    office.merge()
    event.sweep()
    ok(event.beat("sam", "cy"))
    ok(event.beat("bob", "sam"))
    assert event.standings() == {"sam": 1, "bob": 1, "cy": 0}


def test_before_the_start_two_entries_become_one(office):
    event = office.event("sam-lee sam bob cy", [{"format": "swiss", "rounds": 2}])
    event.do("absences", player="sam-lee", round=2, points=0.5)
    Entry.objects.filter(player=office.duplicate).update(alias="Lee, Sam", checked_in=True)
    entry = office.merge().entries.get()
    assert (entry.seed, entry.alias, entry.checked_in) == (2, "Lee, Sam", True)
    assert entry.absences.get().round == 2
    assert len(event.rows("entries")) == 3


def test_while_both_are_playing_one_has_to_be_withdrawn(office):
    event = office.event("sam-lee sam bob cy").start()
    event.beat("sam-lee", "cy")
    assert office.obstacles() == ["both_entered"]
    event.do("withdrawals", player="sam")
    assert office.merge().entries.get().is_active
    ok(event.beat("sam", "bob"))
    ok(event.beat("bob", "cy"))
    assert event.status == "finished"
    assert event.standings() == {"sam": 2, "bob": 1, "cy": 0, "sam-lee": 0}


def test_a_finished_event_keeps_both_rows_and_can_still_be_corrected(office):
    event = office.event("sam sam-lee bob").start()
    event.beat("sam-lee", "sam")
    event.beat("sam-lee", "bob")
    unplayed = event.between("sam", "bob")
    ok(event.put(unplayed, "0-0 forfeit"))
    ok(event.put(unplayed, None))
    event.do("withdrawals", player="sam")
    assert event.status == "finished"
    before = [row["points"] for row in event.rows("standings")]
    own = event.between("sam", "sam-lee")

    office.merge()

    rows = event.rows("standings")
    assert [row["points"] for row in rows] == before == [2, 1, 0]
    assert [row["label"] for row in rows] == ["Sam Lee", "bob", "Merged account"]
    assert rows[0]["player"] == "sam"
    assert office.club.ratings() == {"sam": 1516, "bob": 1484}
    ok(event.put(own, "draw"))
    ok(event.put(unplayed, "draw"))
    assert [row["points"] for row in event.rows("standings")] == [1.5, 1, 0.5]
    assert office.club.ratings() == {"sam": 1514.53, "bob": 1485.47}


def test_an_organisers_bot_may_have_met_them_in_their_own_event(office):
    office.add("bot", kind="bot", owner=office.duplicate)
    own = office.event("olga bot").start()
    own.beat("bot", "olga")
    other = office.event("olga bot", by=office.admin).start()
    other.beat("bot", "olga")
    office.merge(keep="olga")
    assert office.club.ratings() == {"bot": 1516, "olga": 1484}


def test_a_place_in_a_team_moves_but_two_places_are_in_the_way(office):
    event = office.event("", teams={"boards": 1, "reserves": 1})
    event.do("teams", name="Oak", players=["sam-lee"], captain="sam-lee")
    event.do("teams", name="Elm", players=[office.club["bob"].name, "sam"])
    assert office.obstacles() == ["both_entered"]
    event.do("withdrawals", player="sam")
    event.start()
    sam = office.merge()
    assert sam.teams_captained.get() == sam.entries.get().team
    ok(event.beat("sam", "bob"))
    assert [row["team"] for row in event.rows("team-standings")] == ["Oak", "Elm"]
