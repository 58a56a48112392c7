"""Which account a person from the provider gets."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from config.account_data import closing
from players.models import Club, Identity, Link, Membership, Player
from players.services import links, managed_accounts
from players.sign_on import connections, matching
from players.sign_on.proof import Proof
from tests.tournaments.events import ok
from web.refusals import Refusal

ADA = "ada@example.edu"
NEW = "a new one"


def test_a_first_sign_in_ends_the_links_and_leaves_the_organiser_in_charge(
    opens, provider, ada, olga
):
    links.signin_link(ada)
    assert opens(provider.person("Ada@Example.EDU")) == "ada"
    assert not Link.objects.exists()
    assert managed_accounts.managed_by(olga).get().email_confirmed


def test_an_address_that_its_holder_confirmed_matches(opens, provider, make_player):
    make_player("ada", email=ADA, email_confirmed=True)
    assert opens(provider.person(ADA)) == "ada"


def test_a_name_a_typed_address_or_a_bot_never_matches(opens, provider, make_player, on_roster):
    on_roster("ada", "other@example.edu", display_name="Ada")
    make_player("typist", email=ADA)
    make_player("adabot", kind="bot", email=ADA, email_vouched=True)
    assert opens(provider.person(ADA, name="Ada", preferred_username="ada", sub="ada")) == [NEW]


def test_a_letter_that_folds_into_ascii_is_another_letter(opens, provider, on_roster):
    on_roster("kim", "kim@example.edu")
    assert opens(provider.person("\N{KELVIN SIGN}im@example.edu")) == "address_not_verified"


def test_afterwards_the_subject_counts_and_the_address_does_not(opens, provider, ada):
    assert opens(provider.person(ADA, sub="first")) == "ada"
    assert opens(provider.person(ADA, sub="second")) == "not_connected"
    assert opens(provider.person("married@example.edu", sub="first")) == "ada"
    assert opens(provider.person(None, sub="first")) == "ada"
    assert Player.objects.get(name="ada").email == ADA


def test_a_subject_means_nothing_at_another_provider(opens, provider, ada):
    Identity.objects.create(player=ada, issuer="https://old.example.edu", subject="7")
    assert opens(provider.person("bob@example.edu", sub="7")) == [NEW]
    assert opens(provider.person(ADA)) == "ada"


def test_a_student_on_two_private_rosters_chooses(new_browser, provider, ada, on_roster, opens):
    person = provider.person(ADA)
    assert opens(person) == "ada"
    on_roster("ada-2")
    on_roster("bob", "bob@example.edu")
    browser = new_browser()
    browser.sign_on(person, "/sso/?next=/account/")
    assert (browser.account, browser.offered) == (None, ["ada", "ada-2"])
    assert browser.choose(account="bob").status_code == 409
    assert browser.choose(action="sign-up", name="third").status_code == 200
    assert browser.account is None
    assert browser.choose(account="ada-2")["Location"] == "/account/"
    assert browser.account == "ada-2"
    assert browser.choose(account="ada").status_code == 409


def test_a_choice_lapses_or_can_be_called_off(new_browser, provider, ada, on_roster, now):
    on_roster("ada-2")
    slow, leaving = new_browser(), new_browser()
    for browser in slow, leaving:
        browser.sign_on(provider.person(ADA))
    leaving.choose(action="cancel")
    assert leaving.choose(account="ada").status_code == 409
    now.advance(601)
    assert slow.choose(account="ada").status_code == 409


def test_a_parent_is_never_taken_for_their_child(visitor, opens, provider, on_roster):
    on_roster("juno", junior=True)
    parent = provider.person(ADA)
    visitor.sign_on(parent)
    assert visitor.offered == ["juno", NEW]
    visitor.choose(action="sign-up", name="parent")
    assert opens(parent) == ["juno", "parent"]


@pytest.mark.parametrize("role", ["organiser", "administrator", "staff"])
def test_an_address_opens_no_account_that_has_power_over_others(
    new_browser, opens, provider, ada, role
):
    ada.is_organiser, ada.is_superuser = role == "organiser", role == "administrator"
    ada.save()
    if role == "staff":
        club = Club.objects.create(slug="go", name="Go")
        Membership.objects.create(club=club, player=ada, role=Membership.Role.STAFF)
    person = provider.person(ADA)
    assert opens(person) == "not_connected"
    new_browser(ada).connect(person)
    assert opens(person) == "ada"


@pytest.mark.parametrize("was_connected", [False, True])
def test_a_suspended_account_is_not_replaced_by_a_new_one(
    opens, provider, ada, olga, was_connected
):
    if was_connected:
        opens(provider.person(ADA, sub="7"))
    managed_accounts.set_suspended(olga, ada, True)
    email = "changed@example.edu" if was_connected else ADA
    assert opens(provider.person(email, sub="7")) == "suspended"


def test_after_closing_the_person_is_a_stranger(opens, provider, ada):
    person = provider.person(ADA)
    opens(person)
    closing.close_account(ada, "ada")
    assert not Identity.objects.exists()
    assert opens(person) == [NEW]


def test_with_sign_up_closed_a_stranger_is_told_whom_to_ask(visitor, provider, settings):
    settings.SIGNUP_OPEN = False
    page = visitor.sign_on(provider.person(ADA))
    assert page.status_code == 403 and f"No account was found for {ADA}" in page.text
    assert not Player.objects.filter(kind="human").exists()


def send_roster(client, text):
    event = {"name": "Class", "variant": "tictactoe", "access": "private"}
    event["stages"] = [{"format": "swiss"}]
    made = ok(client.post("/api/v1/tournaments/", event, format="json"))
    file = SimpleUploadedFile("class.csv", text.encode())
    path = f"/api/v1/tournaments/{made['id']}/roster/"
    return client.post(path, {"file": file}, format="multipart").json()


def test_a_later_roster_finds_a_new_account_by_its_address_only(visitor, provider, api, olga):
    visitor.sign_on(provider.person(ADA, name="Ada <b>King</b>"))
    assert 'value="Ada &lt;b&gt;King&lt;/b&gt;"' in visitor.client.get("/sso/choose/").text
    assert "is taken" in visitor.choose(action="sign-up", name="olga").text
    visitor.choose(action="sign-up", name="aking", display_name="Ada King")
    assert visitor.account == "aking"
    # Anyone can choose a student's username, through the provider as with a password.
    assert send_roster(api(olga), "username\naking\n")["entered"] == 0
    send_roster(api(olga), f"name,email\nAda King,{ADA}\n")
    assert Player.objects.get(name="aking").entries.count() == 1


def test_signing_in_while_signed_in_changes_account_and_connects_nothing_else(
    new_browser, provider, ada, make_player
):
    browser = new_browser(make_player("bob"))
    browser.sign_on(provider.person(ADA))
    assert (browser.account, Identity.objects.get().player) == ("ada", ada)


def test_of_two_people_who_were_offered_one_account_the_first_gets_it(provider, ada):
    first, second = Proof("first", ADA), Proof("second", ADA)
    offered = [matching.options_for(proof).obvious for proof in (first, second)]
    connections.enter(first, offered[0])
    with pytest.raises(Refusal):
        connections.enter(second, offered[1])
    assert Identity.objects.get().subject == "first"


@pytest.mark.parametrize("second_name", ["ada", "ada-again"])
def test_two_sign_ups_at_once_make_one_account(provider, monkeypatch, second_name):
    proof = Proof("7", ADA)
    stale = iter([matching.options_for(proof)])
    made = connections.sign_up(proof, "ada", "")
    fresh = matching.options_for
    # The second request read its options before the first had committed.
    monkeypatch.setattr(matching, "options_for", lambda proof: next(stale, None) or fresh(proof))
    assert connections.sign_up(proof, second_name, "") == made
    assert Player.objects.filter(kind="human").count() == 1
