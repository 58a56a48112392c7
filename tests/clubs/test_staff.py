"""What staff share, what they cannot take, and what is left when they go."""

from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from clubs.services import founding, leaving, membership, recording, roles
from config.account_data.closing import close_account, obstacle
from games.models import Game
from players.models import Club, Link, Player
from players.services import managed_accounts, tokens
from tests.guards import world as guards
from tests.guards.matrix import LINES
from tests.guards.test_permissions import outcome
from tournaments.models import Tournament
from web import time
from web.refusals import Refusal

CLUB = "/api/v1/clubs/riverside/"
EVENT = {"name": "Cup", "variant": "gomoku", "venue": "board", "stages": [{"format": "swiss"}]}


@pytest.fixture
def sam(enrol):
    """On the staff, and no organiser."""
    return enrol("sam", "staff")


def create(client, **options):
    answer = client.post("/api/v1/tournaments/", EVENT | options)
    assert answer.status_code == 201, answer.json()
    return f"/api/v1/tournaments/{answer.json()['id']}/"


def roster(client, event, text="name,email\nAda King,ada@example.org\nBob Low,bob@example.org"):
    file = SimpleUploadedFile("roster.csv", text.encode())
    return client.post(f"{event}roster/", {"file": file}, format="multipart").json()


def managed(actor):
    return set(managed_accounts.managed_by(actor).values_list("display_name", flat=True))


def test_naming_a_stranger_gives_staff_nothing(api, client, club, olga, make_player):
    otto, hidden = make_player("otto"), make_player("hidden", listed=False)
    invite = lambda name: api(olga).post(f"{CLUB}applications/", {"player": name})  # noqa: E731
    assert invite("hidden").json()["code"] == invite("nobody").json()["code"] == "unknown_player"
    assert (invite("otto").status_code, club.memberships.count()) == (202, 1)
    client.force_login(otto)
    assert "Riverside invites you" in client.get("/alerts/").text

    api(otto).delete(f"{CLUB}membership/")
    assert "Riverside" not in client.get("/alerts/").text
    api(olga).delete(f"{CLUB}applications/otto/")
    assert invite("otto").json()["code"] == "invitation_declined"
    for player in (otto, hidden):
        assert api(player).post(f"{CLUB}membership/").json()["status"] == "asked"
        assert invite(player.name).json()["status"] == "member"
    assert not managed_accounts.managed_by(olga).exists()
    assert api(otto).get("/api/v1/players/hidden/").status_code == 200
    api(hidden).delete(f"{CLUB}membership/")
    assert api(olga).get("/api/v1/players/hidden/").status_code == 404


def test_an_invitation_carries_its_role(api, club, olga, sam, make_player):
    otto = make_player("otto")
    asked = {"player": "otto", "role": "helper"}
    assert api(sam).post(f"{CLUB}staff/", asked).json()["code"] == "not_the_secretary"
    assert api(olga).post(f"{CLUB}staff/", asked).json()["status"] == "invited"
    assert not club.helped_by(otto)
    assert api(otto).post(f"{CLUB}membership/").json()["role"] == "helper"


def test_a_junior_is_added_only_by_who_looks_after_them(api, club, olga, make_player):
    kit = make_player("kit", is_junior=True, listed=False, created_by=olga)
    assert api(kit).post(f"{CLUB}membership/").json()["code"] == "is_junior"
    assert membership.add_member(olga, club, kit, "helper").role == "helper"
    with pytest.raises(Refusal, match="junior"):
        roles.set_role(olga, club, kit, "staff")


def test_staff_are_not_made_juniors(api, club, olga, make_player):
    membership.add_member(olga, club, make_player("ada", created_by=olga), "staff")
    answer = api(olga).patch(f"{CLUB}members/ada/", {"junior": True})
    assert answer.json()["code"] == "cannot_be_junior"


def test_a_club_evening_is_the_clubs_unless_its_secretary_says_otherwise(client, club, olga):
    def offered(query):
        return client.get(f"/admin/tournaments/tournament/add/{query}").context["form"]["club"]

    client.force_login(olga)
    assert (offered("?preset=club").value(), offered("").value()) == ("riverside", "")
    founding.create_club(olga, "Hillside")
    assert offered("?preset=club").value() == ""
    assert offered("?preset=club&club=hillside").value() == "hillside"


def test_staff_share_events_and_accounts_until_they_are_removed(
    api, client, club, olga, sam, settle
):
    his, hers = api(sam), api(olga)
    event = create(his, club="riverside", access="private")
    assert roster(his, event)["entered"] == 2
    assert managed(olga) - {""} == managed(sam) == {"Ada King", "Bob Low"}
    copy = f"/api/v1/tournaments/{hers.post(f'{event}copy/').json()['id']}/"
    assert roster(hers, copy)["entered"] == 2
    assert Player.objects.filter(display_name="Ada King").count() == 1

    his.post(f"{copy}start/"), settle()
    [match] = his.get(f"{copy}matches/").json()["results"]
    assert (
        his.put(f"/api/v1/matches/{match['id']}/results/", {"results": ["1-0"]}).status_code == 200
    )
    ada = Player.objects.get(display_name="Ada King")
    Tournament.objects.get(pk=event.split("/")[-2]).helpers.add(sam)
    seen = [event, copy, f"/api/v1/games/{Game.objects.get().pk}/", f"/api/v1/players/{ada.name}/"]
    client.force_login(sam)
    assert {his.get(address).status_code for address in seen} == {200}
    assert client.get(f"/admin/players/player/{ada.pk}/change/").status_code == 200

    assert hers.delete(f"{CLUB}staff/sam/").status_code == 204
    assert {his.get(address).status_code for address in seen} == {404}
    assert client.get(f"/admin/players/player/{ada.pk}/change/", follow=True).status_code == 403
    assert hers.get(event).json()["organiser"] == "olga"
    assert not Link.objects.exists()


def test_staff_cannot_carry_the_clubs_things_off(api, club, olga, enrol):
    rita = enrol("rita", "staff", organiser=True)
    event, own = create(api(rita), club="riverside"), founding.create_club(rita, "Hillside")
    roster(api(rita), event)
    membership.add_member(rita, own, Player.objects.get(display_name="Ada King"))
    made = api(rita).post("/api/v1/series/", {"name": "Winter", "club": "riverside"}).json()
    series = f"/api/v1/series/{made['id']}/"
    for thing, elsewhere in product((event, series), (None, "hillside")):
        assert api(rita).patch(thing, {"club": elsewhere}).json()["code"] == "not_the_secretary"
    leaving.remove_member(rita, club, rita)
    assert managed(rita) == set()
    assert api(rita).patch(event, {"name": "Mine"}).status_code == 403
    assert api(rita).patch(series, {"name": "Mine"}).status_code == 404


def test_nobody_manages_an_account_whose_role_is_beyond_their_own(club, olga, sam, make_player):
    ada = make_player("ada", created_by=olga, display_name="Ada")
    tokens.issue_token(ada)
    membership.add_member(olga, club, ada, "helper")
    assert managed(sam) == {"Ada"}
    roles.set_role(olga, club, ada, "staff")
    assert (managed(sam), managed(olga)) == (set(), {"Ada"})
    assert not tokens.tokens_of(ada).exists()

    rita = make_player("rita", organiser=True)
    membership.add_member(rita, other := founding.create_club(rita, "Hillside"), ada, "helper")
    membership.join(ada, other)
    assert managed(olga) == set()


def test_staff_who_are_no_organisers_have_no_part_of_the_site_beyond_their_club(settle, now):
    world, client = guards.World(settle), APIClient()
    rita, otto = (Player.objects.get(name=name) for name in ("rita", "otto"))
    membership.join(otto, hillside := founding.create_club(rita, "Hillside"))
    membership.add_member(rita, hillside, otto, "staff")
    for_organisers = [line for line in LINES if "o" not in line.who and "R" in line.who]
    gained = [
        line for line in for_organisers if outcome(line, line.ask(world, client, "o"), "o") != "."
    ]
    assert "/admin/players/club/" in [line.address for line in gained]
    for line in gained:
        assert line.verb in ("GET", "ASK"), line
        assert line.address.startswith("/admin/"), line
        assert not line.address.startswith(("/admin/games/", "/admin/ratings/")), line


def test_staff_who_are_no_organisers_create_events_only_in_their_club(api, client, club, sam):
    for options in ({}, {"club": "riverside", "hosting": {}}):
        answer = api(sam).post("/api/v1/tournaments/", EVENT | options)
        assert answer.json()["code"] == "not_an_organiser"
    client.force_login(sam)
    form = client.get("/admin/tournaments/tournament/add/").context["form"]
    assert [str(value) for value, _ in form.fields["club"].choices] == ["riverside"]


def test_an_event_goes_to_another_organiser_with_its_own_accounts(api, olga, make_player):
    rita, hers = make_player("rita", organiser=True), api(olga)
    event, other = create(hers, access="private"), create(hers)
    roster(hers, event), roster(hers, other, "name,email\nBob Low,bob@example.org")
    refused = hers.patch(event, {"name": "New", "organiser": make_player("otto").name})
    assert (refused.json()["code"], hers.get(event).json()["name"]) == ("not_an_organiser", "Cup")

    answer = hers.patch(event, {"organiser": "rita"})
    assert (answer.status_code, answer.json()["organiser"]) == (200, "rita")
    assert hers.get(event).status_code == 404
    assert api(rita).patch(event, {"organiser": "rita", "name": "New"}).json()["name"] == "New"
    assert (managed(rita), managed(olga)) == ({"Ada King"}, {"Bob Low"})


def test_an_event_moves_into_a_club_and_out_again(api, club, olga, sam, make_player):
    hers, event = api(olga), create(api(olga), access="private")
    roster(hers, event)
    assert api(sam).get(event).status_code == 404
    assert (
        hers.patch(event, {"club": "riverside", "organiser": "sam"}).json()["club"] == "riverside"
    )
    assert managed(sam) == {"Ada King", "Bob Low"}
    outsider = make_player("rita", organiser=True)
    assert hers.patch(event, {"organiser": outsider.name}).json()["code"] == "not_club_staff"
    assert hers.patch(event, {"club": None}).json()["organiser"] == "olga"
    assert api(sam).get(event).status_code == 404


def test_a_successor_gets_everything_and_the_old_secretary_can_go(api, client, club, olga):
    hers = api(olga)
    roster(hers, event := create(hers, club="riverside"))
    ada = Player.objects.get(display_name="Ada King")
    series = hers.post("/api/v1/series/", {"name": "Winter", "club": "riverside"}).json()["id"]
    assert "Riverside" in obstacle(olga)
    assert hers.delete(f"{CLUB}membership/").json()["code"] == "is_the_secretary"
    assert hers.patch(CLUB, {"secretary": ada.name}).json()["code"] == "not_a_member"
    membership.add_member(olga, club, ada)
    assert hers.patch(CLUB, {"secretary": ada.name}).json()["code"] == "never_signed_in"
    Player.objects.filter(pk=ada.pk).update(last_login=time.now())
    for _ in range(2):
        assert hers.patch(CLUB, {"secretary": ada.name}).json()["secretary"] == ada.name
    assert managed(olga) == {"Bob Low"}

    close_account(olga, "olga")
    ada.refresh_from_db()
    assert not ada.is_organiser
    assert api(ada).patch(event, {"name": "New"}).json()["organiser"] == ada.name
    assert managed(ada) == {"Bob Low"}
    assert api(ada).patch(f"/api/v1/series/{series}/", {"best": 3}).json()["organiser"] == ada.name
    assert Club.objects.get().rating_list.keeper == ada
    client.force_login(ada)
    for page in ("", "staff/", "ratings/"):
        assert client.get(f"/admin/players/club/riverside/{page}").status_code == 200


def test_deleting_a_club_keeps_its_events_and_accounts(api, club, olga, sam, settle, no_child):
    roster(api(sam), event := create(api(sam), club="riverside", access="private"))
    recording.record_game(olga, club, olga, sam, "1-0"), settle()
    assert api(sam).delete(CLUB).status_code == 403
    assert api(olga).delete(CLUB).status_code == 204
    assert not Club.objects.exists()
    assert api(olga).get(event).json()["club"] is None
    assert api(sam).get(event).status_code == 404
    assert managed(olga) == {"Ada King", "Bob Low"}


def test_a_club_is_founded_once_under_an_address_of_its_own(api, olga):
    def found(**given):
        answer = api(olga).post("/api/v1/clubs/", given).json()
        return answer.get("code") or answer["slug"]

    assert [found(name="Åbo Renju") for _ in range(2)] == ["abo-renju", "slug_taken"]
    assert found(name="連珠") == found(name="Add") == found(name="A", slug="a b") == "invalid_slug"
    assert found(name="連珠", slug="renju") == "renju"
