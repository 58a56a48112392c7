"""A club's rating list keeps itself current."""

from datetime import timedelta

import pytest
from django.core.management import call_command

from clubs.queries.ladder import ladder_of
from clubs.services import leaving, membership, recording
from clubs.tasks.rating_lists import update_lists
from config.account_data.merging import asking
from players.models import Player
from ratings.models.lists import Publication
from tournaments.models import Tournament


@pytest.fixture
def pair(club, enrol, no_child):
    people = enrol("ada"), enrol("bob")
    club.memberships.filter(player=people[0]).update(starting_rating=1700)
    return people


@pytest.fixture
def rows(api, club, settle):
    """The latest list once the workers have run, as {name: (rating, change)}."""

    def read(viewer=None, sweep=False):
        settle()
        if sweep:
            update_lists()
            settle()
        address = f"/api/v1/rating-lists/{club.rating_list.pk}/publications/latest/ratings/"
        found = api(viewer).get(address).json().get("results", [])
        return {row["name"]: (row["rating"], row["change"]) for row in found}

    return read


def test_it_follows_each_game_and_correction_with_one_list_a_day(club, olga, pair, rows, now):
    assert rows() == {"ada": (1700, 0)}
    first = recording.record_game(olga, club, *pair, "0-1")
    assert rows() == {"ada": (1676, -24), "bob": (1524, None)}
    recording.correct_game(olga, first, result="1-0")
    assert rows() == {"ada": (1708, 8), "bob": (1492, None)}
    assert Publication.objects.count() == 1

    now.advance(7 * 86_400)
    second = recording.record_game(pair[1], club, *pair, "draw")
    assert rows()["ada"] == (1708, 8)
    recording.confirm_game(pair[0], second)
    assert rows() == {"ada": (1699, -9), "bob": (1501, 9)}
    recording.void_game(olga, first)
    assert rows() == {"ada": (1692, -16), "bob": (1508, 16)}
    days = list(Publication.objects.values_list("date", flat=True))
    assert days == [recording.today(), recording.today() - timedelta(7)]
    call_command("verify")


def test_the_sweep_finds_results_and_starting_ratings(api, club, olga, pair, rows, make_player):
    staff, guest = api(olga), make_player("guest")

    def play(opponent, **options):
        settings = {"name": "Cup", "variant": "gomoku", "venue": "board", "club": club.slug}
        stages = {"stages": [{"format": "round_robin"}]}
        event = staff.post("/api/v1/tournaments/", settings | stages | options).json()["id"]
        for seed, name in enumerate(("ada", opponent), 1):
            staff.post(f"/api/v1/tournaments/{event}/entries/", {"player": name, "seed": seed})
        staff.post(f"/api/v1/tournaments/{event}/start/")
        rows()
        [match] = staff.get(f"/api/v1/tournaments/{event}/matches/").json()["results"]
        staff.put(f"/api/v1/matches/{match['id']}/results/", {"results": ["1-0"]})
        return f"/api/v1/matches/{match['id']}/results/"

    play("bob", access="private"), play("bob", club=None)
    assert rows(sweep=True) == {"ada": (1700, 0)}
    result = play(guest.name)
    assert rows(sweep=True) == {"ada": (1708, 8)}
    staff.put(result, {"results": ["0-1"]})
    assert rows(sweep=True) == {"ada": (1676, -24)}
    club.memberships.filter(player=pair[1]).update(starting_rating=1234.4)
    assert rows(sweep=True)["bob"] == (1234, 0)

    stored = Publication.objects.get().pk
    rows(sweep=True)
    assert Publication.objects.get().pk == stored
    call_command("verify")


def test_a_member_who_leaves_moves_nobodys_rating(club, olga, pair, rows):
    recording.record_game(olga, club, *pair, "0-1")
    before = rows()["bob"]
    leaving.remove_member(pair[0], club, pair[0])
    assert rows() == {"bob": before}


def test_a_merge_joins_two_accounts_games(club, olga, pair, rows, make_player):
    twin = make_player("twin", created_by=olga)
    membership.add_member(olga, club, twin)
    ada, bob = pair
    Player.objects.filter(pk=bob.pk).update(managing_club=club)
    bob.refresh_from_db()
    recording.record_game(olga, club, ada, twin, "0-1")
    recording.record_game(olga, club, bob, twin, "1-0")
    assert set(rows()) == {"ada", "bob", "twin"}
    asking.ask(olga, bob, twin, asking.preview(olga, bob, twin).fingerprint)
    assert rows(sweep=True) == {"ada": (1676, -24), "bob": (1524, None)}
    assert [rung.player for rung in ladder_of(club)] == [bob, ada]
    call_command("verify")


def test_staff_change_its_settings_and_nothing_else(api, club, olga, enrol, pair, rows):
    staff, address = api(enrol("sam", "staff")), f"/api/v1/rating-lists/{club.rating_list.pk}/"
    recording.record_game(olga, club, *pair, "0-1")
    assert api(pair[0]).patch(address, {"k_factor": 16}).status_code in (403, 404)
    assert staff.patch(address, {"k_factor": 16, "public": False}).status_code == 200
    assert rows(pair[1], sweep=True)["ada"] == (1688, -12)
    assert rows() == {}
    leaving.remove_member(olga, club, pair[1])
    assert rows(pair[1]) == {}
    for answer in (
        staff.patch(address, {"events": ["abc"]}),
        staff.post(f"{address}publications/", {"date": str(recording.today())}),
        staff.delete(address),
    ):
        assert answer.json()["code"] == "club_list"


def test_whole_history_rating_takes_a_game_of_an_earlier_day(api, club, olga, pair, rows):
    api(olga).patch(f"/api/v1/rating-lists/{club.rating_list.pk}/", {"method": "whr"})
    recording.record_game(olga, club, *pair, "0-1", played_on=recording.today() - timedelta(9))
    found = rows()
    assert found["ada"][0] < 1700
    assert found["bob"][0] > 1500


def test_a_clubs_event_is_seeded_by_its_ratings(api, club, olga, enrol, pair, rows):
    enrol("cy")
    for name, rating in ("bob", 1690), ("cy", 1750):
        club.memberships.filter(player__name=name).update(starting_rating=rating)
    recording.record_game(olga, club, *pair, "0-1")
    assert rows()["bob"] > rows()["ada"]
    staff, settings = api(olga), {"name": "Cup", "variant": "gomoku", "venue": "board"}
    settings |= {"club": "riverside", "stages": [{"format": "round_robin"}]}
    event = Tournament.objects.get(pk=staff.post("/api/v1/tournaments/", settings).json()["id"])
    for name in "olga", "ada", "bob", "cy":
        staff.post(f"/api/v1/tournaments/{event.pk}/entries/", {"player": name})
    staff.post(f"/api/v1/tournaments/{event.pk}/start/")
    names = dict(event.entries.values_list("pk", "player__name"))
    assert [names[pk] for pk in event.stage().seeds] == ["cy", "bob", "ada", "olga"]
