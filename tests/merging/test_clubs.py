"""A club's members, recorded games, rating list and series."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from clubs.models import Application, RecordedGame
from clubs.queries.ladder import ladder_of
from clubs.services import founding, recording
from players.models import Membership, Player
from players.services import accounts, managed_accounts
from ratings.models.lists import ListRow
from tests.tournaments.events import ok


@pytest.fixture
def oak(office):
    club = founding.create_club(office.olga, "Oak")
    for name in "sam-lee", "sam", "bob":
        club.memberships.create(player=office.club[name])
    return club


def test_memberships_of_one_club_become_one(office, oak):
    details = {"categories": {"School": "Oakfield", "Class": "B"}, "starting_rating": 1700}
    office.duplicate.memberships.update(role="helper", number="17", **details)
    office.sam.memberships.update(categories={"Class": "A"})
    elm, ash = (founding.create_club(office.olga, name) for name in ("Elm", "Ash"))
    elm.memberships.create(player=office.duplicate)
    elm.applications.create(player=office.sam, kind="request")
    ash.applications.create(player=office.duplicate, kind="request")
    assert "School: Oakfield" in str(office.preview()["moves"])
    rows = office.merge().memberships.order_by("club_id")
    assert list(rows.values_list("role", "categories", "starting_rating", "number")) == [
        ("helper", {"School": "Oakfield", "Class": "A"}, 1700, "17"),
        ("member", {}, None, ""),
    ]
    assert not Application.objects.exists()


def test_a_merge_makes_nobody_staff(office, oak):
    office.duplicate.memberships.update(role=Membership.Role.STAFF)
    assert office.obstacles() == ["has_role"]


def test_recorded_games_the_ladder_and_the_clubs_list_follow(office, oak):
    lee, sam, bob = office.duplicate, office.sam, office.club["bob"]
    for winner, loser in (lee, bob), (sam, bob), (sam, lee):
        recording.record_game(office.olga, oak, winner, loser, "1-0")
    unseen_loss = recording.record_game(lee, oak, lee, bob, "0-1")
    office.settle()
    counts = {moving["kind"]: moving["count"] for moving in office.preview()["moves"]}
    assert (counts["recorded_games"], counts["recorded_losses"]) == (2, 1)
    office.merge()
    assert RecordedGame.objects.get(pk=unseen_loss.pk).status == "voided"
    assert [(rung.player, rung.won) for rung in ladder_of(oak)] == [(sam, 2), (bob, 0)]
    rows = ListRow.objects.values_list("player", "rating", "games")
    assert list(rows) == [(sam.pk, 1531, 2), (bob.pk, 1469, 2)]


def test_a_series_has_the_person_once_with_one_result_for_each_event(office):
    events = [office.event(names).start() for names in ("sam-lee bob", "sam bob", "sam sam-lee")]
    for event, pair in zip(events, ("sam-lee bob", "sam bob", "sam sam-lee"), strict=True):
        event.beat(*pair.split())
    olga = office.api(office.olga)
    made = ok(olga.post("/api/v1/series/", {"name": "Year", "tournaments": [e.id for e in events]}))
    office.merge()
    rows = ok(olga.get(f"/api/v1/series/{made['id']}/standings/"))["results"]
    assert [(row["player"], row["points"]) for row in rows] == [("sam", 3), ("bob", 0)]


@pytest.mark.parametrize(
    "members",
    [
        "Name,Email\nSam Lee,lee@example.org",
        "Name,Account\nSam Lee,sam-lee",
        "Name,School\nSam Lee,Oakfield",
    ],
)
def test_a_later_members_list_finds_the_kept_account(office, oak, members):
    accounts.update_profile(office.sam, display_name="Sammy")
    office.merge()
    body = {"file": SimpleUploadedFile("a.csv", members.encode())}
    answer = ok(office.api(office.olga).post("/api/v1/clubs/oak/roster/", body, format="multipart"))
    assert (answer["added"], answer["skipped"], answer["updated"] + answer["unchanged"]) == (
        0,
        [],
        1,
    )
    office.sam.refresh_from_db()
    assert (office.sam.label, office.sam.email) == ("Sammy", "sam@example.org")


def test_staff_who_are_no_organisers_merge_from_the_members_page(office, oak, client):
    oak.memberships.filter(player__name="bob").update(role=Membership.Role.STAFF)
    managed_accounts.share_with(office.olga, oak, Player.objects.all())
    client.force_login(office.club["bob"])
    for name, field in ("sam-lee", "duplicate"), ("sam", "keep"):
        link = f"/admin/merge/?{field}={name}"
        assert link in client.get(reverse("admin:club-member", args=["oak", name])).text
        assert client.get(link).context["form"][field].value() == name
    assert office.merge(office.club["bob"]).managing_club is None
