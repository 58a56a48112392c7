"""A junior's account, letters and games. tests/guards/test_juniors.py looks for their name."""

import re
from types import SimpleNamespace

import pytest
from django.contrib.auth import get_user
from django.db import IntegrityError
from django.test import Client

from games.models import Variant
from games.models.actor import Actor
from games.services.lobby import challenges
from players.aliases import alias_of
from players.models import Club, Player
from players.services import accounts, juniors, mail, managed_accounts
from web.refusals import Refusal

HOME = "home@example.org"


@pytest.fixture
def club(make_player):
    """Mia and Tom are siblings, `mate` is in their club, and `otto` in another."""
    olga = make_player("olga", organiser=True)
    child = {"junior": True, "created_by": olga, "email": HOME, "email_vouched": True}
    mia = accounts.create_player("mia", display_name="Mia Quill", **child)
    tom = accounts.create_player("tom", display_name="Tom Quill", **child)
    mate, otto = make_player("mate"), make_player("otto")
    for slug, members in (("ours", (mia, tom, mate)), ("theirs", (otto,))):
        made = Club.objects.create(slug=slug, name=slug)
        for member in members:
            made.memberships.create(player=member)
    return SimpleNamespace(olga=olga, mia=mia, tom=tom, mate=mate, otto=otto)


def test_aliases_differ_and_never_change():
    assert len({alias_of(number) for number in range(5000)}) == 5000
    assert [alias_of(n) for n in (1, 57, 1188, 1189)] == [
        *("Azure Beaver", "Violet Heron", "Violet Wren", "Amber Badger 2")
    ]


def test_only_those_who_look_after_a_junior_end_their_being_unlisted(club, api, client):
    bot = api(club.mia).post("/api/v1/players/", {"name": "pet", "kind": "bot"}).json()
    assert not bot["listed"]
    refused = [
        api(club.mia).patch("/api/v1/me/", {"listed": True}),
        api(Player.objects.get(name="pet")).patch("/api/v1/me/", {"listed": True}),
        api(club.mia).post("/api/v1/players/", {"name": "pet2", "kind": "bot", "listed": True}),
    ]
    assert {answer.json()["code"] for answer in refused} == {"junior_is_unlisted"}
    client.force_login(club.mia)
    assert club.mia.outside_label in client.get("/account/").text
    client.post("/account/", {"action": "profile", "listed": "True"})
    assert client.post("/account/", {"action": "take-charge"}).status_code == 403
    assert managed_accounts.managed_by(club.olga).filter(name="mia", listed=False).exists()
    for other in (club.mia, club.mate):
        with pytest.raises(Refusal):
            juniors.set_junior(other, club.mia, False)

    juniors.set_junior(club.olga, club.mia, False)
    assert not Player.objects.get(name="mia").listed
    assert api(club.mia).patch("/api/v1/me/", {"listed": True}).json()["listed"]
    with pytest.raises(IntegrityError):
        Player.objects.filter(name="tom").update(listed=True)


def test_becoming_a_junior_unlists_the_account_and_its_bots(club, client, api):
    kid = accounts.create_player("kid", created_by=club.olga)
    accounts.create_player("kidbot", kind="bot", owner=kid)
    client.force_login(club.olga)
    form = {"is_active": "on", "listed": "True", "is_junior": "on", "chosen_alias": "Rocket"}
    assert client.post(f"/admin/players/player/{kid.pk}/change/", form).status_code == 302
    assert {api().get(f"/api/v1/players/{n}/").status_code for n in ("kid", "kidbot")} == {404}
    assert Player.objects.get(name="kid").shown_label == "Rocket"


def test_an_alias_is_neither_the_childs_name_nor_someone_elses(club):
    for text in ("quill, mia", "Little Mia Quill", "Otto", club.tom.outside_label, "@x", "..."):
        with pytest.raises(Refusal) as refusal:
            juniors.set_alias(club.olga, club.mia, text)
        assert refusal.value.code == "invalid_alias"
    for text, shown in (("Mia Q.", "Mia Q."), ("", alias_of(club.mia.pk))):
        juniors.set_alias(club.olga, club.mia, text)
        assert Player.objects.get(name="mia").shown_label == shown


def test_siblings_and_their_guardian_share_an_address(club, settings, mailoutbox, settle):
    settings.SENDS_MAIL = True
    guardian = accounts.create_player("pat", email=HOME)
    for person in (club.mia, guardian, club.tom):
        mail.request_confirmation(person)
    mail.request_reset(HOME)
    settle()
    assert len({letter.subject for letter in mailoutbox}) == 6
    signed_in = {}
    for letter in mailoutbox:
        browser, url = Client(), re.search(r"http\S+", letter.body)[0]
        named = re.findall(r"\w+ Quill", letter.subject)
        assert set(re.findall(r"\w+ Quill", browser.get(url).text)) == set(named)
        assert browser.post(url).status_code == 302
        if "password" in letter.subject:
            signed_in["".join(named)] = get_user(browser).name
    assert signed_in == {"Mia Quill": "mia", "Tom Quill": "tom", "": "pat"}
    assert Player.objects.filter(email=HOME, email_confirmed=True).count() == 3


def challenge(client, **more):
    return client.post("/api/v1/challenges/", {"variant": "tictactoe", **more})


def test_challenges_stay_inside_the_club(club, api, make_player):
    pet = accounts.create_player("pet", kind="bot", owner=club.mia)
    make_player("ottobot", kind="bot", owner=club.otto)
    make_player("matebot", kind="bot", owner=club.mate)
    for asker in (club.mia, pet):
        for name in ("otto", "ottobot"):
            assert challenge(api(asker), opponent=name).json()["code"] == "outside_the_club"
        for name in ("mate", "matebot", "tom", "house-random"):
            assert challenge(api(asker), opponent=name).status_code == 201
    assert challenge(api(club.mate), opponent="mia").status_code == 201
    unknown = challenge(api(club.otto), opponent="nobody")
    assert challenge(api(club.otto), opponent="mia").json()["code"] == unknown.json()["code"]
    # She knows the child, as she made the account, but is no member.
    assert challenge(api(club.olga), opponent="mia").json()["code"] == "outside_the_club"


def test_an_invitation_by_link_stays_inside_the_club(club, api, client):
    def invitation(maker):
        terms = challenges.Terms(Variant.objects.named("tictactoe"))
        return challenges.challenge(Actor(maker.pk), terms).pk

    hers, his = invitation(club.mia), invitation(club.otto)
    assert client.get(f"/challenges/{hers}/").status_code == 404
    assert api(club.otto).post(f"/api/v1/challenges/{hers}/accept/").status_code == 404
    assert api(club.mia).post(f"/api/v1/challenges/{his}/accept/").status_code == 403
    assert api(club.mate).post(f"/api/v1/challenges/{hers}/accept/").json()["game"]
    assert api(club.mate).post(f"/api/v1/challenges/{his}/accept/").json()["game"]


def test_seeks_pair_a_junior_only_inside_the_club(club, api):
    def seek(player):
        return api(player).post("/api/v1/seeks/", {"variant": "tictactoe"}).json()

    def seen(player):
        return [each["id"] for each in api(player).get("/api/v1/seeks/").json()["results"]]

    hers, his = seek(club.mia), seek(club.otto)
    assert not (hers["game"] or his["game"] or seek(club.mia)["game"])
    assert (seen(club.tom), seen(club.olga), seen(None)) == ([hers["id"]], *[[his["id"]]] * 2)
    assert api(club.tom).post(f"/api/v1/seeks/{his['id']}/accept/").status_code == 403
    assert api(club.olga).post(f"/api/v1/seeks/{hers['id']}/accept/").status_code == 404
    assert seek(club.tom)["id"] == hers["id"]


def test_an_outsider_who_was_paired_with_a_junior_gets_no_rematch(club, api):
    asked = {"variant": "tictactoe", "players": ["mia", "otto"]}
    game = api(club.olga).post("/api/v1/games/", asked).json()["id"]
    api(club.otto).post(f"/api/v1/games/{game}/resign/")
    for player, code in ((club.otto, "rematch_not_possible"), (club.mia, "outside_the_club")):
        browser = Client(headers={"accept": "application/json"})
        browser.force_login(player)
        assert browser.post(f"/games/{game}/do/rematch/").json()["code"] == code


def test_an_organiser_who_merely_knows_a_junior_cannot_seat_them(club, api, make_player):
    rita = api(make_player("rita", organiser=True))
    cup = {"name": "Open", "variant": "tictactoe", "stages": [{"format": "swiss"}]}
    event = rita.post("/api/v1/tournaments/", cup).json()["id"]
    assert api(club.mia).post(f"/api/v1/tournaments/{event}/entries/").status_code == 201
    answer = rita.post("/api/v1/games/", {"variant": "tictactoe", "players": ["rita", "mia"]})
    assert answer.json()["code"] == "outside_the_club"
