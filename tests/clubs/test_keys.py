"""Someone who leaves the staff keeps no way into the club's accounts."""

import pytest
from django.test import Client

from clubs.services import leaving, membership
from clubs.services.members import editing
from players.models import Keyholder, Letter
from players.services import accounts, managed_accounts, passwords, tokens
from tests.releases.test_data_migrations import migrate

STAFF = "/api/v1/clubs/riverside/staff/sam/"


@pytest.fixture
def sam(enrol):
    return enrol("sam", "staff", organiser=True)


@pytest.fixture
def member(club, olga):
    return lambda name, **more: editing.add_newcomer(olga, club, name, **more).player


def opened(link):
    browser = Client()
    browser.post(link)
    return browser


def is_in(browser):
    return browser.get("/account/").status_code == 200


def works(token):
    return (
        Client().get("/api/v1/me/", headers={"authorization": f"Bearer {token}"}).status_code == 200
    )


@pytest.mark.parametrize("by", ["olga", "sam"])
def test_only_the_leavers_ways_in_end(api, club, olga, sam, member, settings, by):
    settings.SENDS_MAIL = True
    ada, bob, cy, dee = member("Ada", email="ada@example.org"), *map(member, ["Bob", "Cy", "Dee"])
    taken = opened(managed_accounts.signin_link_for(sam, ada))
    made_there = tokens.issue_token(ada)
    bobs_own = opened(managed_accounts.signin_link_for(olga, bob))
    unused = managed_accounts.signin_link_for(sam, bob)
    printed_by_olga = managed_accounts.signin_link_for(olga, cy)
    bot = accounts.create_player("deebot", kind="bot", owner=dee, managing_club=club)
    shown, dees_own = managed_accounts.token_for(sam, bot), tokens.issue_token(bot)
    assert is_in(taken) and works(made_there) and works(shown)

    assert api({"olga": olga, "sam": sam}[by]).delete(STAFF).status_code == 204
    assert not (is_in(taken) or works(made_there) or works(shown) or is_in(opened(unused)))
    assert is_in(bobs_own) and works(dees_own) and is_in(opened(printed_by_olga))
    assert [letter.player for letter in Letter.objects.filter(kind="signin")] == [ada]
    [told] = api(olga).get("/api/v1/me/notifications/").json()["results"]
    assert told["detail"].endswith("Signed out: 1. Mailed a new link: 1.")


def test_a_password_ends_whichever_way_the_leaver_came_by_it(club, sam, member):
    readdressed, brought = member("Ada"), accounts.create_player("bob", created_by=sam)
    editing.edit_member(sam, club, readdressed, email="sam@example.org")
    for each in readdressed, brought:
        passwords.set_password(each, "known to sam alone")
        Client().force_login(each)
    membership.add_member(sam, club, brought)
    leaving.remove_member(sam, club, sam)
    for each in readdressed, brought:
        each.refresh_from_db()
        assert not each.has_usable_password()


def test_keys_from_before_they_were_noted_end_too(club, sam, member):
    ada, bob = member("Ada"), member("Bob")
    bot = accounts.create_player("bobbot", kind="bot", owner=bob, managing_club=club)
    taken = opened(managed_accounts.signin_link_for(sam, ada))
    unused, shown = managed_accounts.signin_link_for(sam, bob), managed_accounts.token_for(sam, bot)
    Keyholder.objects.all().delete()
    migrate("players.migrations.0017_earlier_keyholders", "note_staff")
    leaving.remove_member(sam, club, sam)
    assert not (is_in(taken) or works(shown) or is_in(opened(unused)))


def test_only_the_secretary_can_spare_the_members(api, client, club, olga, sam, member):
    hers = opened(managed_accounts.signin_link_for(sam, member("Ada")))
    assert api(sam).delete(f"{STAFF}?trusted=true").json()["code"] == "not_the_secretary"
    page = "/admin/players/club/riverside/staff/"
    client.force_login(olga)
    assert "signed out if they leave: 1." in client.get(page).text
    client.post(page, {"action": "remove", "player": "sam", "trusted": "on"})
    assert is_in(hers) and not club.managed_by(sam)
