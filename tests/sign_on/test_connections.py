"""Connecting from the account page, and everything that ends a connection."""

import json
import time

import pytest

from config.account_data.merging import asking
from players.models import Identity, Player
from players.services import managed_accounts, passwords
from players.services.accounts import create_player

ADA = "ada@example.edu"
PASSWORD = "correct horse"


@pytest.fixture
def root(make_player):
    return make_player("root", organiser=True, is_superuser=True)


def test_connecting_asks_for_the_password_and_a_fresh_sign_in(new_browser, opens, provider):
    browser = new_browser(create_player("bob", password=PASSWORD))
    page = browser.client.post("/sso/connection/", {"action": "connect", "current_password": "no"})
    assert "not your current password" in page.text
    address = browser.leave("/sso/connection/", action="connect", current_password=PASSWORD)
    assert "prompt=login" in address
    person = provider.person(None)
    assert browser.client.get(provider.answer(address, person))["Location"] == "/account/"
    assert opens(person) == "bob"


@pytest.mark.parametrize(("verified", "confirmed"), [(ADA, True), ("b@example.edu", False)])
def test_the_provider_confirms_the_address_that_the_holder_typed(
    new_browser, provider, verified, confirmed
):
    browser = new_browser(create_player("bob", email=ADA))
    browser.connect(provider.person(verified))
    assert Player.objects.get(name="bob").email_confirmed == confirmed
    assert f"connected to <strong>{verified}</strong>" in browser.client.get("/account/").text


def test_a_browser_that_was_signed_out_meanwhile_connects_nobody(new_browser, provider, ada):
    browser = new_browser(ada)
    address = browser.leave("/sso/connection/", action="connect")
    managed_accounts.sign_out_everywhere(ada.created_by, ada)
    browser.client.get(provider.answer(address, provider.person(ADA)))
    assert not Identity.objects.exists()


def test_disconnecting_needs_a_password_and_lasts(visitor, new_browser, opens, provider, ada):
    person = provider.person(ADA)
    visitor.sign_on(person)
    assert "you would need a new link" not in visitor.client.get("/account/").text
    visitor.client.post("/sso/connection/", {"action": "disconnect"})
    assert opens(person) == "ada"
    passwords.set_password(ada, PASSWORD)
    browser = new_browser(ada)
    browser.client.post("/sso/connection/", {"action": "disconnect", "current_password": PASSWORD})
    assert opens(person) == "not_connected"
    browser.connect(person, current_password=PASSWORD)
    assert opens(person) == "ada"


@pytest.mark.parametrize(("age", "asks"), [(60, False), (3600, True), (None, True)])
def test_only_a_recent_sign_in_at_the_provider_stands_in_for_the_password(
    visitor, provider, on_roster, age, asks
):
    on_roster("ada", password=PASSWORD)
    visitor.sign_on(provider.person(ADA, id_token={"auth_time": age and int(time.time()) - age}))
    assert ("Current password" in visitor.client.get("/account/password/").text) == asks


def test_an_account_without_a_password_can_be_closed(visitor, provider, ada):
    visitor.sign_on(provider.person(ADA))
    visitor.client.post("/account/close/ada/", {"confirm": "ada"})
    assert Player.objects.get(pk=ada.pk).closed_at


def test_taking_charge_keeps_only_the_holders_own_connection(
    new_browser, opens, provider, ada, on_roster
):
    student, keyholder = provider.person(ADA), provider.person("olga@example.edu")
    browser = new_browser()
    browser.sign_on(student)
    browser.client.post("/account/", {"action": "take-charge"})
    assert Identity.objects.get().player.created_by is None

    bob = on_roster("bob", "bob@example.edu")
    new_browser(bob).connect(keyholder)
    page = new_browser(bob).client.post("/account/", {"action": "take-charge"}, follow=True)
    assert "no longer connected" in page.text
    assert opens(keyholder) == ["a new one"]


def test_a_new_password_keeps_only_the_holders_own_connection(new_browser, opens, provider):
    """A club's new secretary has no other way to put out whoever looked after their account."""
    bob, person = create_player("bob"), provider.person("olga@example.edu")
    connector = new_browser(bob)
    connector.connect(person)
    connector.client.post("/account/password/", {"password": PASSWORD})
    assert opens(person) == "bob"

    bob.refresh_from_db()
    change = {"current_password": PASSWORD, "password": "battery staple"}
    page = new_browser(bob).client.post("/account/password/", change, follow=True)
    assert "no longer connected" in page.text
    assert opens(person) == ["a new one"]


def test_the_admin_site_has_no_way_round_the_password_page(new_browser, olga):
    assert new_browser(olga).client.post("/admin/password_change/").url == "/account/password/"


def test_a_new_organiser_loses_a_connection_that_their_creator_may_have_made(
    new_browser, provider, ada, root
):
    new_browser(ada).connect(provider.person("olga@example.edu"))
    managed_accounts.set_organiser(root, ada, True)
    assert not Identity.objects.exists()


def test_an_organiser_puts_out_the_wrong_person(visitor, new_browser, opens, provider, ada, olga):
    wrong = provider.person(ADA)
    visitor.sign_on(wrong)
    managed_accounts.set_email(olga, ada, "ada.king@example.edu")
    action = {"action": "disconnect", "_selected_action": ada.pk}
    new_browser(olga).client.post("/admin/players/player/", action)
    assert visitor.account is None
    assert opens(wrong) == ["a new one"]
    assert opens(provider.person("ada.king@example.edu")) == "ada"


def test_the_export_has_the_connection(visitor, provider, ada):
    visitor.sign_on(provider.person(ADA, sub="7"))
    exported = json.loads(visitor.client.get("/account/data/export/").getvalue())
    (row,) = exported["accounts"][0]["single_sign_on"]
    assert (row["issuer"], row["subject"], row["email"]) == (provider.issuer, "7", ADA)


@pytest.mark.parametrize(
    ("kept_is", "duplicate_is", "both", "then_opens"),
    [
        ("managed", "managed", False, {"duplicate"}),
        ("managed", "managed", True, {"kept"}),
        ("own", "own", False, {"duplicate"}),
        ("own", "managed", False, set()),
        ("managed", "own", True, {"duplicate"}),
        ("organiser", "own", False, set()),
    ],
)
def test_a_merge_gives_nobody_a_way_into_the_kept_account(
    opens, provider, on_roster, olga, root, settle, kept_is, duplicate_is, both, then_opens
):
    def make(name, hands):
        creator = olga if hands == "managed" else None
        details = {"created_by": creator, "organiser": hands == "organiser"}
        return on_roster(name, f"{name}@example.edu", **details)

    kept, duplicate = make("kept", kept_is), make("duplicate", duplicate_is)
    people = {name: provider.person(f"{name}@example.edu") for name in ("duplicate", "kept")}
    if not both:  # Only the duplicate has been connected.
        del people["kept"]
    assert [opens(person) for person in people.values()] == list(people)
    asking.ask(root, kept, duplicate, asking.preview(root, kept, duplicate).fingerprint)
    settle()
    assert {name: opens(person) for name, person in people.items()} == {
        name: "kept" if name in then_opens else "not_connected" for name in people
    }
