import json
import re

import pytest
from django.contrib.auth import get_user
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from players.models import Player
from players.services import links, mail, passwords, tokens
from tournaments.models import Entry


def test_a_member_is_added_changed_found_and_removed(olga, api):
    added = olga.add(
        name="Mia Quill", junior=True, categories={"School": "Oakfield", "Night": "Tue"}
    )
    url, alias = f"{olga.url}members/{added.json()['player']}/", added.json()["alias"]
    assert (added.status_code, len(alias.split())) == (201, 2)
    changes = {"alias": "Rocket", "starting_rating": 900, "categories": {"night": ""}}
    changed = olga.api.patch(url, changes).json()
    assert {key: changed[key] for key in changes} == changes | {
        "categories": {"School": "Oakfield"}
    }
    for search, found in (("rocket", 1), ("oakf mia", 1), ("elm", 0)):
        assert len(olga.api.get(f"{olga.url}members/?search={search}").json()["results"]) == found
    for bad in ({"starting_rating": -5}, {"categories": {"Junior": "x"}}, {"alias": "Mia Quill"}):
        assert olga.api.patch(url, {"member_id": "5"} | bad).status_code == 400
    assert olga.table("member_id") == [("",)]
    own = api(Player.objects.get(display_name="Mia Quill")).get("/api/v1/me/export/").getvalue()
    assert json.loads(own)["accounts"][0]["memberships"][0]["categories"] == {"School": "Oakfield"}
    assert olga.api.delete(url).status_code == 204
    assert not olga.members()
    assert Player.objects.get(display_name="Mia Quill").is_junior
    assert olga.api.delete(f"{olga.url}members/olga/").status_code == 409


def test_an_account_of_its_holders_own_stays_theirs(olga, make_player):
    otto = make_player("otto", email="otto@x.org", email_confirmed=True)
    assert olga.add(player="otto").json() == {"invited": "otto"}
    olga.club.memberships.create(player=otto)
    url = f"{olga.url}members/otto/"
    for change in ({"junior": True}, {"email": "olga@x.org"}, {"name": "Fool"}):
        assert olga.api.patch(url, change).json()["code"] == "not_yours"
    assert olga.api.patch(url, {"starting_rating": 1500}).json()["starting_rating"] == 1500
    for address in (url, f"{olga.url}members.csv", f"{olga.url}members/?search=x.org"):
        assert "otto@" not in olga.api.get(address).text


def test_adding_a_near_duplicate_asks_first(olga, make_player):
    make_player("hidden", display_name="Jon Smith", listed=False)
    olga.add(name="John Smith", email="smith@x.org")
    for given in ({"name": "Smith, Jon"}, {"name": "Eve Ray", "email": "SMITH@x.org"}):
        asked = olga.add(**given).json()
        assert (asked["status"], asked["code"]) == (409, "needs_confirmation")
        assert [each["player"] for each in asked["duplicates"]] == ["john-smith"]
    confirmed = {"name": "Jon Smith", "confirm": ["john-smith"]}
    assert [olga.add(**confirmed).status_code for _ in range(2)] == [201, 409]
    assert olga.add(name="Jon Smith", confirm=True).status_code == 201


def test_the_add_page_offers_the_account_that_is_there(olga, make_player):
    make_player("al", display_name="Al Roe", created_by=olga.player)
    page = f"{olga.pages}members/add/"
    form = {
        "action": "save",
        "name": "Roe Al",
        "category": "School",
        "value": "Oak",
        "junior": "on",
    }
    assert "Use this account" in olga.browser.post(page, form).text
    olga.browser.post(page, form | {"use": "al"})
    assert olga.table("name", "junior", "categories") == [("Al Roe", True, {"School": "Oak"})]
    assert "Open this member" in olga.browser.post(page, form).text
    olga.browser.post(page, form | {"confirm": "al"})
    assert len(olga.members()) == 2


def test_a_stale_page_undoes_nothing_of_a_colleagues(olga):
    olga.add(name="Al Roe")
    page = f"{olga.pages}member/al-roe/"
    inputs = re.findall(
        r'<input type="(?!checkbox)\w+" name="(.+?)"(?: value="(.*?)")?',
        olga.browser.get(page).text,
    )
    olga.api.patch(f"{olga.url}members/al-roe/", {"junior": True, "categories": {"School": "Oak"}})
    assert olga.browser.post(page, dict(inputs) | {"member_id": "12"}).status_code == 302
    assert olga.table("member_id", "junior", "categories") == [("12", True, {"School": "Oak"})]


def test_members_are_entered_by_ticking(olga, make_player):
    olga.upload("Al Roe\nBo Ek\nCy Young")
    make_player("stranger")
    page = f"/admin/tournaments/tournament/{olga.event()}/members/"
    for _ in range(2):
        olga.browser.post(page, {"action": "enter", "players": ["al-roe", "bo-ek", "stranger"]})
    assert sorted(entry.player.name for entry in Entry.objects.all()) == ["al-roe", "bo-ek"]
    assert [row.player.name for row in olga.browser.get(page).context["rows"]] == [
        "cy-young",
        "olga",
    ]


def test_no_page_has_a_query_for_each_member(olga):
    pages = [f"{olga.pages}members/{page}" for page in ("", "links/")] + [f"{olga.url}members/"]
    pages.append(f"/admin/tournaments/tournament/{olga.event()}/members/")

    def queries(names):
        with CaptureQueriesContext(connection) as made:
            olga.upload("name,junior\n" + "".join(f"{name},x\n" for name in names))
            assert {olga.browser.get(page).status_code for page in pages} == {200}
        return len(made)

    queries(["Al Roe"])
    assert queries(["Bo Ek"]) == queries(f"Pupil {number}" for number in range(12))


def test_links_are_mailed_to_those_in_the_clubs_care(
    olga, make_player, settings, settle, mailoutbox
):
    settings.SENDS_MAIL = True
    olga.upload("name,parent email\nMia Quill,home@x.org\nTom Quill,home@x.org\nAl Roe,\nBo Ek,")
    mail.change_email(Player.objects.get(name="bo-ek"), "typo@x.org")
    olga.club.memberships.create(player=make_player("otto", email="o@x.org", email_confirmed=True))

    def skipped():
        answer = olga.api.post(f"{olga.url}signin-links/", {}).json()
        settle()
        assert all(each["signin_link"] is None for each in answer["issued"])
        return {each["player"][:3]: each["reason"] for each in answer["skipped"]}

    reasons = {"al-": "no_address", "bo-": "unconfirmed", "ott": "not_managed"}
    assert skipped() == reasons
    assert skipped() == reasons | {"mia": "just_mailed", "tom": "just_mailed"}
    assert [(each.to, each.subject[-9:]) for each in mailoutbox] == [
        (["home@x.org"], "Mia Quill"),
        (["home@x.org"], "Tom Quill"),
    ]
    for_mia, for_tom = (re.search(r"http\S+", each.body)[0] for each in mailoutbox)
    browser = Client()
    browser.post(for_mia)
    assert get_user(browser).label == "Mia Quill"
    # The address was wrong, and whoever got the letter must not get in.
    olga.api.patch(f"{olga.url}members/{olga.members()[-1]['player']}/", {"email": "right@x.org"})
    assert browser.post(for_tom).status_code == 410
    page = olga.browser.post(
        f"{olga.pages}members/links/", {"action": "mail", "whose": "unused"}, follow=True
    )
    assert "1 letter is on its way." in page.text
    assert "Skipped: Al Roe. There is no email address." in page.text


def test_without_mail_the_links_are_printed(olga, settings):
    settings.SENDS_MAIL = False
    olga.upload("name,email\nAl Roe,al@x.org\nBo Ek,")
    assert olga.api.post(f"{olga.url}signin-links/", {}).json()["code"] == "no_mail_server"
    page = f"{olga.pages}members/links/"
    shown = olga.browser.get(page).text
    assert "no mail server" in shown
    assert "Mail links" not in shown
    slips = olga.browser.post(page, {"action": "print", "players": ["bo-ek"]}, follow=True).text
    [link] = re.findall(r"<code>(http\S+)</code>", slips)
    browser = Client()
    browser.post(link)
    assert get_user(browser).name == "bo-ek"
    made = olga.api.post(f"{olga.url}signin-links/", {"mail": False, "unused_only": True}).json()
    assert [each["player"] for each in made["issued"] if each["signin_link"]] == ["al-roe"]


@pytest.mark.parametrize("page", ["members/links/", "member/al-roe/"])
def test_signing_out_ends_every_way_into_the_clubs_own_accounts(olga, make_player, page):
    olga.add(name="Al Roe")
    al, otto = Player.objects.get(name="al-roe"), make_player("otto")
    olga.club.memberships.create(player=otto)
    Player.objects.filter(name="olga").update(is_superuser=True)
    passwords.set_password(al, "three plain words")
    bot, browsers = make_player("albot", kind="bot", owner=al), {al: Client(), otto: Client()}
    for player, browser in browsers.items():
        browser.force_login(player)
    for account in al, bot, otto:
        tokens.issue_token(account)
    link = links.signin_link(al)

    olga.browser.post(f"{olga.pages}{page}", {"action": "sign_out"})
    assert [get_user(browser).is_authenticated for browser in browsers.values()] == [False, True]
    assert [tokens.tokens_of(each).exists() for each in (al, bot, otto)] == [False, False, True]
    al.refresh_from_db()
    assert not (al.has_usable_password() or al.last_login)
    assert Client().post(link).status_code == 410
    assert olga.api.post(f"{olga.url}sign-outs/", {}).json() == {"players": ["al-roe"]}
