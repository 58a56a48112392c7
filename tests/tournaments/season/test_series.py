import csv
import io
from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from clubs.services import founding, roles
from config.account_data.closing import close_account
from players.models import Membership, Player
from tests.tournaments.events import FIRST_WINS, ok, refusal
from tournaments.models import Series
from tournaments.scoring.season import Finish, counting, score
from tournaments.services.season import series as services


def rows(client, url, **query):
    return ok(client.get(f"{url}standings/", query))["results"]


def table(client, url):
    return [(row["rank"], row["player"], row["points"]) for row in rows(client, url)]


def test_the_best_events_add_up_and_follow_a_correction(played, series_of, api, now):
    events = []
    for order in ("p1 p2 p3", "p2 p1 p3", "p3 p1"):
        events.append(played(order))
        now.advance(60)
    url = series_of(events)
    assert table(api(), url) == [(1, "p1", 3), (1, "p2", 3), (3, "p3", 1)]

    ok(events[0].client.patch(url, {"best": 1}))
    first = rows(api(), url)[0]
    assert (first["player"], first["label"], first["points"]) == ("p1", "p1", 2)
    assert [(e["tournament"], e["points"], e["place"], e["counted"]) for e in first["events"]] == [
        (events[0].id, 2, 1, True),
        (events[1].id, 1, 2, False),
        (events[2].id, 0, 2, False),
    ]
    ok(events[0].beat("p2", "p1"))
    assert table(api(), url) == [(1, "p2", 2), (2, "p1", 1), (2, "p3", 1)]


def test_level_players_share_their_places_points(event, series_of, api):
    cup = event(4, "single_elimination").start()
    url = series_of([cup], scoring="places")
    assert {points for _, _, points in table(api(), url)} == {0}  # for merely being entered
    cup.play_out()
    assert table(api(), url) == [(1, "p1", 25), (2, "p2", 18), (3, "p3", 13.5), (3, "p4", 13.5)]
    ok(cup.client.patch(url, {"place_points": [10, 6, 3]}))
    assert [points for _, _, points in table(api(), url)] == [10, 6, 1.5, 1.5]


def test_stages_add_up_and_the_last_decides_the_places(event, series_of, api):
    stages = [{"format": "round_robin", "qualifiers": 2}, {"format": "single_elimination"}]
    cup = event(3, stages).start()
    cup.play_out(stage=1)
    ok(cup.beat("p2", "p1"))
    assert table(api(), series_of([cup])) == [(1, "p1", 2), (1, "p2", 2), (3, "p3", 0)]
    by_places = series_of([cup], scoring="places")
    assert table(api(), by_places) == [(1, "p2", 25), (2, "p1", 18), (3, "p3", 15)]


def test_a_team_event_gives_each_player_their_own_boards(event, played, series_of, api):
    match = event(0, "round_robin", teams={"boards": 2})
    for team, names in (("Elm", ["p1", "p2"]), ("Oak", ["p3", "p4"])):
        match.do("teams", name=team, players=[match.player(name).name for name in names])
    ok(match.start().beat("p1", "p3"))
    ok(match.put(match.between("p2", "p4"), "draw"))
    url = series_of([match, played("p2 p3")])
    assert table(api(), url) == [(1, "p2", 1.5), (2, "p1", 1), (3, "p4", 0.5), (4, "p3", 0)]
    by_places = table(api(), series_of([match], scoring="places"))
    assert by_places == [(1, "p1", 25), (2, "p2", 16.5), (2, "p4", 16.5), (4, "p3", 12)]


def test_a_running_arena_counts_game_by_game(online, series_of, api):
    arena = online(2, [{"format": "arena", "minutes": 10}]).start()
    url = series_of([arena])
    arena.connect()
    assert table(api(), url) == [(1, "p1", 0), (1, "p2", 0)]
    (game,) = arena.running()
    arena.play(game, FIRST_WINS)
    assert table(api(), url)[0] == (1, arena.matches(status="finished")[0]["winner"], 2)


def test_the_withdrawn_keep_their_score_and_the_disqualified_lose_it(event, series_of, api):
    swiss = event(4, [{"format": "swiss", "rounds": 2}], advance="manual").start()
    swiss.play_out(rounds=1)
    swiss.do("withdrawals", player="p1", disqualify=True)
    swiss.do("withdrawals", player="p2")
    found = table(api(), series_of([swiss]))
    assert (found[0], found[-1]) == ((1, "p2", 1), (None, "p1", 0))
    found = table(api(), series_of([swiss], scoring="places"))
    assert (found[0], found[-1]) == ((1, "p2", 25), (None, "p1", 0))


def test_open_and_cancelled_events_do_not_count(event, played, series_of, api):
    running = event(3, "round_robin").start()
    ok(running.beat("p3", "p2"))
    url = series_of([played("p1 p2"), running, event(5, "swiss")])
    assert table(api(), url) == [(1, "p1", 1), (1, "p3", 1), (3, "p2", 0)]
    running.do("cancel")
    assert table(api(), url) == [(1, "p1", 1), (2, "p2", 0)]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=6), st.lists(st.integers(0, 99)))
def test_ties_give_out_just_the_points_of_their_places(ties, points):
    given_out, place = Fraction(0), 1
    for level in ties:
        given_out += level * score(Finish(0, range(place, place + level)), points)
        place += level
    assert given_out == sum(points[: place - 1])


def test_of_equal_scores_the_later_is_dropped():
    assert counting({2: Fraction(1), 0: Fraction(1), 1: Fraction(3)}, 2) == {0, 1}


def test_an_outsider_learns_nothing_of_a_private_event(played, series_of, api, client):
    public, private = played("p1 p2"), played("p2 p3", access="private", name="Secret")
    other = played("p3 p4", access="private")
    url = series_of([public, private, other])
    page = url.removeprefix("/api/v1")
    assert table(public.client, url)[:3] == [(1, "p1", 1), (1, "p2", 1), (1, "p3", 1)]
    assert table(api(), url) == [(1, "p1", 1), (2, "p2", 0)]
    addresses = [url, "/api/v1/series/", f"{url}export/standings.csv", f"{url}prizes/"]
    for address in addresses + [page + tail for tail in ("", "prizes/", "print/", "embed/")]:
        text = client.get(address).text
        assert public.id in text or "p1" in text
        assert not [word for word in (private.id, "Secret", ">p3<", "leaves out") if word in text]
    client.force_login(public.player("p2"))
    assert "leaves out the private events" in client.get(page).text

    hidden = series_of([private], name="Hidden")
    assert api().get(hidden).status_code == 404
    assert [each["name"] for each in ok(api().get("/api/v1/series/"))["results"]] == ["Winter"]
    assert table(private.as_("p3"), hidden) == [(1, "p2", 1), (2, "p3", 0)]


def test_namesakes_from_two_events_are_told_apart(played, series_of, client):
    events = [played("p1 p2"), played("p3 p2")]
    for each, name in zip(events, ("p1", "p3"), strict=True):
        each.model.entries.filter(player__name=name).update(alias="Sam Lee")
    page = client.get(series_of(events).removeprefix("/api/v1")).text
    assert "Sam Lee (@p1)" in page and "Sam Lee (@p3)" in page


def test_a_clubs_staff_share_its_series_while_they_are_staff(event, api, make_player, client):
    cup, sam, rita = event(0, "swiss"), make_player("sam"), make_player("rita", organiser=True)
    club = founding.create_club(cup.organiser, "Riverside")
    Membership.objects.create(club=club, player=sam, role="staff")
    body = {"name": "Winter", "club": "riverside", "tournaments": [cup.id]}
    assert refusal(api(rita).post("/api/v1/series/", body)) == (403, "not_club_staff")
    url = f"/api/v1/series/{ok(api(sam).post('/api/v1/series/', body))['id']}/"
    assert ok(cup.client.patch(url, {"name": "Spring"}))["organiser"] == "sam"
    assert "Spring" in client.get(club.get_absolute_url()).text
    client.force_login(sam)
    assert "Spring" in client.get("/admin/tournaments/series/").text
    assert refusal(api(sam).patch(url, {"club": None})) == (403, "not_the_secretary")
    assert refusal(api(sam).patch(url, {"organiser": "rita"})) == (400, "not_club_staff")

    roles.set_role(cup.organiser, club, sam, "member")
    assert refusal(api(sam).patch(url, {"name": "Mine"})) == (403, "not_the_organiser")
    assert ok(api().get(url))["organiser"] == "olga"


def test_a_series_is_handed_over(played, series_of, api, make_player):
    public, private = played("p1 p2"), played("p2 p1", access="private")
    rita, url = make_player("rita", organiser=True), series_of([public, private])
    assert refusal(public.client.patch(url, {"organiser": "p1"})) == (400, "not_an_organiser")
    assert ok(public.client.patch(url, {"organiser": "rita"}))["organiser"] == "rita"
    # She cannot see the private event, so her list neither names it nor drops it.
    assert ok(api(rita).patch(url, {"tournaments": []}))["tournaments"] == []
    assert ok(public.client.get(url))["tournaments"] == [private.id]
    assert refusal(public.client.delete(url)) == (403, "not_the_organiser")
    assert refusal(api(rita).patch(url, {"tournaments": [private.id]})) == (400, "unknown_event")
    ok(api(rita).delete(url))
    assert public.client.get(url).status_code == 404 and public.status == "finished"


@pytest.mark.parametrize(
    "fault",
    [
        {"best": 0},
        {"place_points": []},
        {"place_points": [1, 2]},
        {"place_points": [-1]},
        {"tournaments": ["nothing"]},
        {"club": "nowhere"},
        {"scoring": "elo"},
    ],
)
def test_a_bad_setting_is_refused_and_leaves_nothing(api, make_player, fault):
    organiser = api(make_player(organiser=True))
    answer = organiser.post("/api/v1/series/", {"name": "Winter", **fault})
    assert answer.status_code == 400 and next(iter(fault)) in answer.text
    assert ok(organiser.get("/api/v1/series/"))["results"] == []


def test_closing_the_organisers_account_keeps_only_a_series_with_events(played, series_of, api):
    cup = played("p1 p2")
    url = series_of([cup])
    ok(cup.client.post("/api/v1/series/", {"name": "Empty"}))
    exported = cup.client.get("/api/v1/me/export/").getvalue()
    assert b"Winter" in exported and b"Empty" in exported
    close_account(cup.organiser, "olga")
    assert [series.name for series in Series.objects.all()] == ["Winter"]
    assert "olga" not in api().get(url).text


def test_a_series_has_a_limit_of_events(event, series_of, monkeypatch):
    monkeypatch.setattr(services, "MAX_EVENTS", 1)
    first, second = event(0, "swiss"), event(0, "swiss")
    url = series_of([first])
    assert refusal(first.client.patch(url, {"tournaments": [first.id, second.id]}))[0] == 400
    assert ok(first.client.get(url))["tournaments"] == [first.id]


def test_files_hold_the_table_and_no_formula(played, series_of, api, now):
    first = played("p1 p2", name="a;=1+1")
    now.advance(60)
    url = series_of([first, played("p2 p1")], best=1)
    Player.objects.filter(name="p1").update(display_name="=Ada")
    text = api().get(f"{url}export/standings.csv").content.decode("utf-8-sig")
    assert [row[:7] for row in csv.reader(io.StringIO(text))] == [
        ["rank", "label", "player", "points", "1. a;'=1+1", "2. Cup", "dropped"],
        ["1", "'=Ada", "p1", "1", "1", "0", "#2"],
        ["1", "p2", "p2", "1", "0", "1", "#1"],
    ]
    book = CalamineWorkbook.from_filelike(
        io.BytesIO(api().get(f"{url}export/standings.xlsx").content)
    )
    assert book.get_sheet_by_index(0).to_python()[1][:4] == [1, "=Ada", "p1", 1]


def test_more_events_take_no_more_queries(played, series_of, client):
    events, counts = [played("p1 p2") for _ in range(4)], []
    for some in (events[:1], events):
        page = series_of(some).removeprefix("/api/v1")
        client.get(page)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
