"""hana helps in olga's event."""

import html
import json
import re
from urllib.parse import urljoin

import pytest
from django.test import Client

from config.account_data.closing import close_account
from players.models import Club, Player
from tests.tournaments.events import FIRST_WINS, ok, refusal
from tournaments.models import Report
from tournaments.services.entrants import viewers

ORGANISERS = 403, "not_the_organiser"


def helped(cup, name="hana"):
    cup.do("helpers", player=cup.player(name).name)
    return cup.as_(name)


def put(client, match, *results, **more):
    return client.put(f"/api/v1/matches/{match['id']}/results/", {"results": results, **more})


def signed_in(name):
    client = Client()
    client.force_login(Player.objects.get(name=name))
    return client


def admin(cup, page=""):
    return f"/admin/tournaments/tournament/{cup.id}/{page}"


def test_a_helper_checks_in_and_enters_results_until_removed(event):
    cup = event(4, "round_robin", check_in=True)
    hana = helped(cup)
    helped(cup)
    assert cup.rows("helpers") == [{"player": "hana", "label": "hana"}]
    for name in ("p1", "p2", "p3", "p4"):
        assert ok(hana.post(f"{cup.url}check-ins/", {"player": name}))["checked_in"]
    first, second, *_ = cup.start().matches()
    ok(put(hana, first, "1-0"))
    assert ok(put(hana, first, "draw", reason="A slip"))["results"] == ["draw"]
    done = [line.kind for line in cup.model.log.filter(actor__name="hana")]
    assert done == ["corrected", "result", *["checked_in"] * 4]
    assert "<bdi>hana</bdi>" in Client().get(f"/tournaments/{cup.id}/log/").text

    ok(cup.client.delete(f"{cup.url}helpers/hana/"))
    assert refusal(put(hana, second, "1-0")) == ORGANISERS
    assert signed_in("hana").get(admin(cup, "results/")).status_code == 404


def test_only_people_help_and_only_for_organisers(event, make_player, api):
    cup = event(0, "swiss")
    bot = make_player("bot", "bot", owner=cup.player("hana"))
    assert refusal(cup.post("helpers", player="bot")) == (400, "invalid_player")
    assert refusal(cup.post("helpers", player="nobody")) == (400, "unknown_player")
    helped(cup)
    assert refusal(api(bot).post(f"{cup.url}walk-ins/", {"name": "Al"})) == ORGANISERS

    asked = {"candidate": "bot", "baseline": "house-easy", "variant": "gomoku"}
    duel = ok(cup.as_("hana").post("/api/v1/duels/", asked))["id"]
    appointing = cup.as_("hana").post(f"/api/v1/tournaments/{duel}/helpers/", {"player": "olga"})
    assert refusal(appointing) == (403, "not_an_organiser")
    pages = f"/admin/tournaments/tournament/{duel}/results/"
    assert signed_in("hana").get(pages).status_code == 404


def test_a_correction_that_voids_other_matches_is_the_organisers(event):
    cup = event(4, "single_elimination").start()
    hana, semi = helped(cup), cup.between("p1", "p4")
    ok(put(hana, semi, "0-1"))
    ok(put(hana, cup.between("p2", "p3"), "1-0"))
    ok(put(hana, semi, "1-0"))
    ok(put(hana, cup.between("p1", "p2"), "1-0"))
    for refused in (put(hana, semi, "0-1"), put(hana, semi, "0-1", confirm=True)):
        assert refusal(refused) == ORGANISERS
        assert "This would void Final" in refused.json()["detail"]
    ok(cup.put(semi, "0-1", confirm=True))


def test_a_helper_cannot_undo_the_organisers_correction_or_a_walkover(event):
    cup = event(4, "round_robin").start()
    hana, match = helped(cup), cup.between("p1", "p2")
    ok(cup.put(match, "1-0"))
    ok(put(hana, match, "0-1"))
    ok(cup.put(match, "draw"))
    assert refusal(put(hana, match, "0-1")) == ORGANISERS
    cup.do("withdrawals", player="p4")
    assert refusal(put(hana, cup.between("p1", "p4"), "draw")) == ORGANISERS


def test_a_slip_in_the_last_result_can_be_put_right_for_a_day(event, now):
    cup = event(2, "round_robin").start()
    hana, [match] = helped(cup), cup.matches()
    ok(put(hana, match, "1-0"))
    now.advance(23 * 3600)
    ok(put(hana, match, "0-1"))
    now.advance(2 * 3600)
    assert refusal(put(hana, match, "1-0")) == ORGANISERS


def test_a_helper_who_plays_enters_their_own_result_but_does_not_correct_it(event):
    cup = event(4, "round_robin").start()
    helper, match = helped(cup, "p1"), cup.between("p1", "p4")
    field = f'name="result-{match["id"]}-0" value="draw"'
    assert field in signed_in("p1").get(admin(cup, "results/")).text
    for _ in range(2):
        ok(put(helper, match, "draw"))
    for result in (None, "1-0"):
        assert refusal(put(helper, match, result)) == ORGANISERS
    ok(put(helped(cup), match, "1-0"))


def test_a_helper_does_not_score_for_their_own_team(event):
    cup = event(0, "round_robin", teams={"boards": 1})
    for team, player in (("A", "ann"), ("B", "ben")):
        captain = cup.player(f"{player}-captain").name
        cup.do("teams", name=team, players=[cup.player(player).name], captain=captain)
    [board], [match] = cup.start().matches(), cup.rows("team-matches")
    captain, url = (
        helped(cup, f"{board['players'][0]}-captain"),
        f"/api/v1/team-matches/{match['id']}/",
    )
    assert refusal(put(captain, board, "1-0")) == ORGANISERS
    ok(captain.put(f"{url}report/", {"boards": [{"board": 1, "results": ["1-0"]}]}))
    answer = {"report": Report.objects.get().pk}
    for partial in (captain, helped(cup, board["players"][0])):
        assert refusal(partial.post(f"{url}confirm/", answer)) == (403, "not_the_captain")
    ok(helped(cup).post(f"{url}confirm/", answer))


def test_a_helper_does_not_overrule_a_game_played_online(online, make_player):
    cup = online(4, "round_robin").start()
    make_player("hana")
    hana, played, unplayed = helped(cup), cup.between("p1", "p4"), cup.between("p2", "p3")
    cup.connect("p1", "p4")
    assert refusal(put(hana, played, "0-1")) == ORGANISERS
    cup.play(cup.running()[0], FIRST_WINS)
    assert refusal(put(hana, played, "0-1")) == ORGANISERS
    ok(put(hana, unplayed, "0-1"))
    ok(put(hana, unplayed, "1-0"))


@pytest.mark.parametrize("through_club", [False, True])
def test_a_helper_sees_a_private_event_and_no_link_refuses_them(event, make_player, through_club):
    cup = event(5, "swiss", access="private", check_in=True)
    Player.objects.filter(name__startswith="p").update(listed=False, email="secret@example.org")
    make_player("stranger", listed=False, created_by=cup.organiser)
    if through_club:
        club = Club.objects.create(slug="oak", name="Oak")
        club.memberships.create(player=cup.player("hana"), role="helper")
        club.events.add(cup.model)
        viewers.reset_viewers(cup.model)
    else:
        helped(cup)
    hana = signed_in("hana")
    assert admin(cup, "entrants/") in hana.get("/").text
    assert "p5" in walk(hana, cup)
    for number in range(1, 6):
        ok(cup.as_("hana").post(f"{cup.url}check-ins/", {"player": f"p{number}"}))
    ok(put(cup.as_("hana"), cup.start().matches()[0], "1-0"))
    seen = walk(hana, cup)
    assert "p5" in seen
    assert not re.search("Unlisted player|secret@|stranger", seen)


def walk(client, cup):
    """The text of a helper's pages. Whatever they link to must open."""
    queue, seen = ["/admin/tournaments/tournament/"], {}
    while queue:
        if (address := queue.pop()) not in seen:
            response = client.get(address)
            assert response.status_code == 200, address
            seen[address] = response.text
            if address.startswith("/admin/"):
                main = response.text.partition("<main")[2].partition("</main>")[0]
                links = re.findall(r'<a [^>]*href="([/?][^"#]*)', main)
                queue += [urljoin(address, html.unescape(link)) for link in links]
                buttons = set(re.findall(r'name="(?:action|all)" value="(\w+)"', main))
                assert buttons <= {"check_in", "admit", "preview"}, address
    assert admin(cup, "entrants/") in seen
    return " ".join(seen.values())


def test_a_helper_of_a_class_contest_does_not_learn_whose_a_bot_is(event, make_player):
    cup = event(0, "swiss", access="private", hosting={}, venue="online")
    bot = make_player("heron", "bot", owner=make_player("tvarga", listed=False), listed=False)
    cup.model.entries.create(player=bot, alias="Teo Varga")
    helped(cup)
    for name, knows in (("olga", True), ("hana", False)):
        page = signed_in(name).get(admin(cup, "entrants/")).text
        assert "heron" in page
        assert ("varga" in page.lower()) is knows
        assert ("heron" in signed_in(name).get(admin(cup, "entrants/?q=teo")).text) is knows


def test_the_organiser_appoints_by_account_and_not_by_display_name(event, make_player):
    cup, page = event(0, "swiss"), signed_in("olga")
    make_player("hana", display_name="Hana Kim")
    asked = page.post(admin(cup, "helpers/"), {"action": "appoint", "player": "hana kim"})
    assert 'name="player" value="hana">Appoint' in asked.text
    assert cup.rows("helpers") == []
    page.post(admin(cup, "helpers/"), {"action": "appoint", "player": "hana"})
    copy = cup.do("copy")["id"]
    assert ok(cup.client.get(f"/api/v1/tournaments/{copy}/helpers/"))["results"]

    [account] = json.loads(cup.as_("hana").get("/api/v1/me/export/").getvalue())["accounts"]
    assert {each["id"] for each in account["tournaments_helped"]} == {cup.id, copy}
    close_account(cup.player("hana"), "hana")
    assert cup.rows("helpers") == []
