"""Recording a game, and the ladder that follows from the games."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clubs.ladder import order_after
from clubs.models import RecordedGame
from clubs.services import leaving, recording
from config.account_data.closing import close_account

GAMES = "/api/v1/clubs/riverside/games/"


@pytest.fixture
def ada(enrol):
    return enrol("ada", display_name="Ada Lovelace")


@pytest.fixture
def bob(enrol):
    return enrol("bob")


def report(client, first, second, result="1-0", **more):
    return client.post(GAMES, {"players": [first, second], "result": result} | more)


def ladder(api):
    return [row["player"] for row in api().get("/api/v1/clubs/riverside/ladder/").json()["results"]]


def test_a_helpers_game_counts_at_once(api, enrol, ada, bob):
    game = report(api(enrol("hana", "helper")), "Ada Lovelace", "bob", "0-1").json()
    assert (game["players"], game["status"]) == (["ada", "bob"], "counted")
    assert ladder(api) == ["bob", "ada"]


def test_a_helper_is_only_a_player_in_their_own_game(api, enrol, ada, bob):
    helper = api(enrol("hana", "helper"))
    own, other = (report(helper, name, "bob").json() for name in ("hana", "ada"))
    assert own["status"] == report(helper, "hana", "bob").json()["status"] == "pending"
    assert helper.post(f"{GAMES}{own['id']}/confirm/").status_code == 403
    for game in own, other:
        assert (
            helper.patch(f"{GAMES}{game['id']}/", {"players": ["hana", "bob"]}).status_code == 403
        )
    assert ladder(api) == ["ada", "bob"]
    assert api(bob).post(f"{GAMES}{own['id']}/confirm/").json()["status"] == "counted"


def test_a_players_game_waits_in_the_opponents_alerts(api, client, ada, bob):
    game = report(api(ada), "ada", "bob").json()
    page = f"/clubs/riverside/games/{game['id']}/"
    assert (game["status"], ladder(api)) == ("pending", [])
    assert api().get(GAMES).json()["results"] == []
    assert api(ada).post(f"{GAMES}{game['id']}/confirm/").json()["code"] == "not_the_opponent"

    client.force_login(bob)
    assert "Ada Lovelace says that you lost" in client.get("/alerts/").text
    client.post(page, {"action": "confirm"})
    assert "Lovelace" not in client.get("/alerts/").text
    assert ladder(api) == ["ada", "bob"]
    assert api(ada).post(f"{GAMES}{game['id']}/void/").status_code == 403
    assert api(bob).post(f"{GAMES}{game['id']}/decline/").json()["code"] == "already_answered"


@pytest.mark.parametrize(("who", "verb"), [("bob", "decline"), ("ada", "void")])
def test_a_declined_or_withdrawn_report_cannot_be_confirmed(api, ada, bob, who, verb):
    address = f"{GAMES}{report(api(ada), 'ada', 'bob').json()['id']}/"
    caller = api({"ada": ada, "bob": bob}[who])
    assert [caller.post(f"{address}{verb}/").status_code for _ in range(2)] == [200, 200]
    assert api(bob).post(f"{address}confirm/").status_code == 409
    assert ladder(api) == []


def test_both_players_reports_are_one_game(api, ada, bob):
    first = report(api(ada), "ada", "bob", "1-0").json()
    assert report(api(bob), "bob", "ada", "1-0").json()["status"] == "pending"
    for _ in range(2):
        second = report(api(bob), "bob", "ada", "0-1", key="k").json()
        assert (second["id"], second["status"]) == (first["id"], "counted")
    assert RecordedGame.objects.count() == 2


def test_only_the_same_report_under_the_same_key_is_a_repeat(api, olga, ada, bob):
    sent = [("1-0", "a"), ("1-0", "a"), ("1-0", "b"), ("draw", "a")]
    ids = [report(api(olga), "ada", "bob", result, key=key).json()["id"] for result, key in sent]
    assert ids[0] == ids[1]
    assert len(set(ids)) == RecordedGame.objects.count() == 3


def test_a_faulty_report_names_its_cause(api, make_player, enrol, ada, bob, monkeypatch):
    make_player("otto")
    enrol("sam1", display_name="Sam Lee"), enrol("sam2", display_name="Sam Lee")
    tomorrow = str(recording.today() + timedelta(1))
    monkeypatch.setattr(recording, "MOST_PENDING", 1)
    report(api(ada), "ada", "bob")
    for code, names, more in [
        ("same_player", ("ada", "ada"), {}),
        ("not_a_member", ("ada", "otto"), {}),
        ("ambiguous_player", ("ada", "Sam Lee"), {}),
        ("not_a_player", ("bob", "sam1"), {}),
        ("invalid_played_on", ("ada", "bob"), {"played_on": tomorrow}),
        ("invalid_played_on", ("ada", "bob"), {"played_on": "0026-01-01"}),
        ("too_many_pending", ("ada", "bob"), {}),
    ]:
        assert report(api(ada), *names, **more).json()["code"] == code
    assert RecordedGame.objects.count() == 1


def test_the_ladder_follows_corrections_dates_and_departures(api, club, olga, enrol, ada, bob):
    enrol("cy")
    staff, yesterday = api(olga), str(recording.today() - timedelta(1))
    report(staff, "ada", "bob")
    upset = GAMES + report(staff, "cy", "ada").json()["id"] + "/"
    assert ladder(api) == ["cy", "ada", "bob"]
    staff.patch(upset, {"players": ["cy", "bob"]})
    assert ladder(api) == ["ada", "cy", "bob"]
    staff.patch(upset, {"played_on": yesterday})
    assert ladder(api) == ["cy", "ada", "bob"]
    staff.post(f"{upset}void/")
    assert ladder(api) == ["ada", "bob"]
    staff.patch(upset, {})
    leaving.remove_member(ada, club, ada)
    assert ladder(api) == ["cy", "bob"]
    staff.patch("/api/v1/clubs/riverside/", {"ladder_from": str(recording.today())})
    assert ladder(api) == ["bob"]
    kinds = RecordedGame.objects.get(number=2).notes.values_list("kind", flat=True)
    assert list(kinds) == ["recorded", "corrected", "corrected", "voided", "corrected"]


def test_a_helper_corrects_only_their_own_entries(api, olga, enrol, ada, bob):
    helper = api(enrol("hana", "helper"))
    own, other = (report(client, "ada", "bob").json()["id"] for client in (helper, api(olga)))
    assert helper.patch(f"{GAMES}{own}/", {"result": "draw"}).json()["result"] == "draw"
    assert helper.patch(f"{GAMES}{other}/", {"result": "draw"}).status_code == 403


@settings(max_examples=40)
@given(st.lists(st.tuples(st.permutations(range(5)), st.sampled_from([0, 0.5, 1])), min_size=1))
def test_a_game_moves_only_its_winner_up(drawn):
    *earlier, (first, second, score) = [(*players[:2], score) for players, score in drawn]
    before = order_after([*earlier, (first, second, 0.5)])
    after = order_after([*earlier, (first, second, score)])
    winner, loser = (first, second) if score else (second, first)
    if score == 0.5:
        assert after[: len(order_after(earlier))] == order_after(earlier)
    else:
        assert after.index(winner) == min(before.index(winner), before.index(loser))
        assert [p for p in after if p != winner] == [p for p in before if p != winner]


def test_games_are_found_by_name_unless_it_is_hidden(api, client, olga, enrol, ada, bob):
    enrol("kit", display_name="Kit Marlowe", listed=False)
    report(api(olga), "ada", "bob"), report(api(olga), "kit", "bob")

    def found(viewer, text):
        games = api(viewer).get(GAMES, {"search": text}).json()["results"]
        return [game["labels"][0] for game in games]

    assert found(None, "love") == ["Ada Lovelace"]
    assert found(ada, "marlowe") == ["Kit Marlowe"]
    assert found(None, "marlowe") == []
    assert found(None, "bob")[0].startswith("Unlisted player")
    for page in ("", "games/", "games/?q=bob", "ladder/", "members/"):
        shown = client.get(f"/clubs/riverside/{page}").text
        assert "Lovelace" in shown
        assert "Marlowe" not in shown


def test_closing_an_account_keeps_its_counted_games_without_its_name(api, olga, ada, bob):
    report(api(olga), "ada", "bob"), report(api(bob), "ada", "bob", "draw")
    exported = b"".join(api(ada).get("/api/v1/me/export/").streaming_content).decode()
    assert exported.count('"players": ["ada", "bob"]') == 2
    close_account(ada, "ada")
    games = api(olga).get(GAMES).json()["results"]
    assert [game["status"] for game in games] == ["voided", "counted"]
    assert games[1]["labels"] == ["Closed account", "bob"]
    assert ladder(api) == ["bob"]


def test_pages_run_no_query_for_each_game_or_member(
    client, club, olga, enrol, ada, bob, django_assert_max_num_queries
):
    client.force_login(olga)
    pages = [
        f"/clubs/riverside/{page}" for page in ("", "games/", "ladder/", "members/", "record/")
    ]
    recording.record_game(olga, club, ada, bob, "1-0")
    counts = []
    for page in pages:
        with django_assert_max_num_queries(40) as queries:
            assert client.get(page).status_code == 200
        counts.append(len(queries))
    for number in range(4):
        recording.record_game(olga, club, ada, enrol(f"new{number}"), "0-1")
    for page, count in zip(pages, counts, strict=True):
        with django_assert_max_num_queries(count):
            assert "new3" in client.get(page).text
