"""A merge is no way to take over an account, or to give it results behind its holder's back."""

import pytest
from django.test import Client

from players.models import Club, Membership, Merge, Player
from players.services import links, managed_accounts
from tests.merging.office import MERGES
from tests.tournaments.events import ok, refusal


def test_nothing_moves_until_the_holder_agrees(office):
    office.club.report("bob sam-lee")
    assert office.preview()["needs_consent"]
    merge = office.ask()
    assert office.ask() == merge and merge["status"] == "asked"
    office.settle()
    assert "sam" not in office.club.ratings()
    consent, fingerprint = f"{MERGES}{merge['id']}/consent/", office.preview()["fingerprint"]
    for who, status in (office.olga, 403), (office.duplicate, 404), (office.club["bob"], 404):
        assert office.api(who).post(consent, {"confirm": fingerprint}).status_code == status
    assert ok(office.accept(merge))["status"] == "running"
    office.settle()
    assert office.club.ratings() == {"bob": 1516, "sam": 1484}


def test_no_way_into_the_duplicate_leads_into_the_kept_account(office):
    Player.objects.filter(name="sam").update(email="")
    token, link = office.api(office.duplicate), links.signin_link(office.duplicate)
    browser = Client()
    browser.force_login(office.duplicate)
    own_token = office.api(office.sam)
    sam = office.merge()
    assert token.get("/api/v1/me/").status_code == 401
    assert Client().post(link).status_code == 410
    assert browser.get("/account/").status_code == 302
    assert ok(own_token.get("/api/v1/me/"))["name"] == "sam"
    assert sam.email == "", "olga chose the other address, and could have a reset mailed there"
    assert not managed_accounts.managed_by(office.olga).exists()


def test_an_organiser_cannot_close_an_account_that_they_do_not_look_after(office):
    rita = office.add("rita", organiser=True)
    turned = office.post(keep="sam-lee", duplicate="sam", dry_run=True)
    assert refusal(turned) == (403, "not_yours")
    for who in rita, office.sam, office.duplicate:
        assert refusal(office.post(who, dry_run=True)) == (403, "not_yours")


def test_a_request_falls_once_its_maker_no_longer_looks_after_the_duplicate(office):
    merge = office.ask()
    managed_accounts.make_independent(office.duplicate)
    assert refusal(office.accept(merge)) == (409, "cannot_merge")


def test_losses_that_came_after_the_preview_are_shown_first(office):
    merge, sam = office.ask(), office.api(office.sam)
    game = office.club.report("sam-lee bob")
    consent = f"{MERGES}{merge['id']}/consent/"
    seen = ok(sam.get(consent))["fingerprint"]
    office.club.amend(game, (2, 1))
    for confirm in seen, "":
        body = {"confirm": confirm} if confirm else {}
        assert refusal(sam.post(consent, body)) == (409, "needs_confirmation")
    assert {"kind": "losses", "count": 1, "names": []} in ok(sam.get(consent))["moves"]


def test_a_request_can_be_declined_or_taken_back_and_lapses(office, now):
    olga, sam = office.api(office.olga), office.api(office.sam)
    url = f"{MERGES}{office.ask()['id']}/"
    ok(sam.delete(url))
    assert ok(olga.get(url))["status"] == "declined"
    assert refusal(sam.post(f"{url}consent/")) == (409, "not_waiting")
    url = f"{MERGES}{office.ask()['id']}/"
    ok(olga.delete(url))
    assert sam.get(url).status_code == 404
    url = f"{MERGES}{office.ask()['id']}/"
    Merge.objects.update(asked_at="2020-01-01T00:00Z")
    assert sam.post(f"{url}consent/").status_code == 404


def test_two_accounts_in_the_same_hands_merge_at_once(office):
    office.add("samuel", created_by=office.olga)
    assert office.ask(keep="samuel")["status"] == "running"
    kept = Player.objects.get(name="samuel")
    assert (kept.email, kept.label, kept.created_by) == ("lee@example.org", "Sam Lee", office.olga)


def test_the_administrator_does_not_hand_a_persons_own_account_to_an_organiser(office):
    office.sam.set_password("three plain words")
    office.sam.save()
    link = links.signin_link(office.duplicate)
    kept = office.merge(office.admin, keep="sam-lee", duplicate="sam")
    assert (kept.created_by, kept.email, kept.email_vouched) == (None, "sam@example.org", False)
    assert kept.check_password("three plain words")
    assert Client().post(link).status_code == 410
    assert Merge.objects.get().former_email == "lee@example.org"


def test_a_merge_hands_out_no_role_and_lifts_no_suspension(office):
    assert office.obstacles(office.admin, duplicate="olga") == ["has_role"]
    assert office.obstacles(office.admin, keep="olga", duplicate="root") == ["has_role"]
    managed_accounts.set_suspended(office.olga, office.duplicate, True)
    assert office.obstacles() == ["suspended"]
    assert refusal(office.post(confirm=office.preview()["fingerprint"])) == (409, "cannot_merge")


def test_an_organisers_events_accounts_and_club_go_to_their_other_account(office):
    rita, event = office.add("rita", organiser=True), office.event("sam bob")
    club = Club.objects.create(slug="oak", name="Oak")
    Membership.objects.create(club=club, player=office.olga, role="secretary")
    Membership.objects.create(club=club, player=rita)
    office.merge(office.admin, keep="rita", duplicate="olga")
    assert event.model.organiser == rita
    assert list(managed_accounts.managed_by(rita)) == [office.duplicate]
    assert list(club.memberships.values_list("player", "role")) == [(rita.pk, "secretary")]


@pytest.mark.parametrize(
    ("pair", "answer"),
    [
        ({"keep": "sam-lee"}, (400, "same_account")),
        ({"keep": "bot"}, (400, "humans_only")),
        ({"duplicate": "bot"}, (400, "humans_only")),
        ({"keep": "house-easy"}, (400, "humans_only")),
        ({"keep": "hidden"}, (404, "unknown_player")),
    ],
)
def test_only_two_people_whom_the_organiser_can_see_are_merged(office, pair, answer):
    office.add("bot", kind="bot", owner=office.olga)
    office.add("hidden", listed=False)
    assert refusal(office.post(dry_run=True, **pair)) == answer


def test_a_preview_names_no_private_event_or_address_to_an_outsider(office):
    office.event("sam-lee bob", name="Secret Cup", access="private")
    assert "Secret Cup" in str(office.preview())
    shown = office.api(office.sam).get(f"{MERGES}{office.ask()['id']}/consent/").text
    assert "A private event" in shown and "Secret" not in shown and "@" not in shown


def test_doing_it_twice_changes_nothing(office):
    fingerprint = office.preview()["fingerprint"]
    office.merge()
    [merge] = ok(office.api(office.olga).get(MERGES))["results"]
    assert ok(office.post(confirm=fingerprint)) == merge
    assert ok(office.api(office.sam).post(f"{MERGES}{merge['id']}/consent/")) == merge
    for asked in {"keep": "olga"}, {"keep": "sam-lee", "duplicate": "sam"}, {"dry_run": True}:
        assert refusal(office.post(**asked)) == (409, "already_merged")
    undo = office.api(office.sam).delete(f"{MERGES}{merge['id']}/")
    assert refusal(undo) == (409, "already_merged")


def test_the_pages_take_an_organiser_and_the_holder_through_it(office):
    office.club.report("bob sam-lee")
    olga, sam = Client(), Client()
    olga.force_login(office.olga)
    sam.force_login(office.sam)
    assert "/admin/merge/" in olga.get("/admin/players/player/").text
    pair = {"duplicate": "Sam Lee", "keep": "sam"}
    page = olga.get("/admin/merge/", pair)
    assert "Ask the holder" in page.text and "1484" in page.text
    stale = olga.post("/admin/merge/", pair | {"action": "merge", "confirm": "old"})
    assert "Nothing was merged" in stale.text and not Merge.objects.exists()
    confirm = {"action": "merge", "confirm": page.context["plan"].fingerprint}
    url = olga.post("/admin/merge/", pair | confirm).url
    assert "Waiting for an answer" in olga.get(url).text
    assert url in sam.get("/notifications/").text
    assert url in sam.get("/leaderboard/").text
    sam.post(url, {"action": "accept", "confirm": sam.get(url).context["plan"].fingerprint})
    office.settle()
    assert "<h1>Merged</h1>" in sam.get(url).text
    assert url not in sam.get("/leaderboard/").text
