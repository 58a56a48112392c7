import pytest

from clubs.services import founding
from players.models import Notification, Player
from tests.tournaments.events import ok, refusal
from tournaments.services import announcements

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


def test_it_is_told_once_to_each_person_and_shown_as_text(event, make_player, p1, post, client):
    for name in ("p2", "p3"):
        make_player(name, kind="bot", owner=p1)
    cup = event(5, "round_robin")
    cup.do("withdrawals", player="p5")
    text = "Bring a <b>clock</b> & a pen.\r\nBcc: eve@example.org"
    first, again = (cup.do("announcements", text=text) for _ in range(2))
    assert first == again
    assert sorted(Notification.objects.values_list("player__name", flat=True)) == ["p1", "p4"]
    assert "Bring a &lt;b&gt;clock&lt;/b&gt; &amp; a pen." in client.get(cup.url[7:]).text
    [letter] = post(5)
    assert (letter["Subject"], letter["Bcc"]) == ("inarow, for p1: Announcement in Cup", None)
    assert "Bring a <b>clock</b> & a pen." in letter.get_content()


def test_one_that_is_taken_back_is_gone_and_not_mailed(event, p1, post, told, client):
    cup, page = event(2, "round_robin"), "/admin/tournaments/tournament/{}/announce/"
    client.force_login(cup.organiser)
    client.post(page.format(cup.id), {"action": "announce", "text": "Wrong room"})
    [made] = cup.rows("announcements")
    assert [row["detail"] for row in told("p1")] == ["Wrong room"]
    client.post(page.format(cup.id), {"action": "take-back", "announcement": made["id"]})
    assert told("p1") == cup.rows("announcements") == post(5) == []


@pytest.mark.parametrize("text", ["", " \n\u200b", "x" * 2001, "bell\a"])
def test_bad_text_is_refused(event, text):
    cup = event(2, "round_robin")
    assert cup.post("announcements", text=text).status_code == 400
    assert not Notification.objects.exists()


def test_the_limits_count_what_was_taken_back_and_every_event(event, now, monkeypatch):
    monkeypatch.setattr(announcements, "MOST_TO_ONE_AUDIENCE", 2)
    monkeypatch.setattr(announcements, "MOST_BY_ONE_AUTHOR", 3)
    cup, other = event(0, "round_robin"), event(0, "round_robin")
    for text in "ab":
        ok(cup.client.delete(f"{cup.url}announcements/{cup.do('announcements', text=text)['id']}/"))
        now.advance(3600)
    refused = cup.post("announcements", text="c")
    assert refusal(refused) == (429, "too_many_announcements")
    other.do("announcements", text="c")
    assert refusal(other.post("announcements", text="d")) == (429, "too_many_announcements")
    now.advance(int(refused["Retry-After"]))
    cup.do("announcements", text="c")


def test_a_comparison_is_no_way_to_write_to_a_stranger(api, make_player, p1):
    author = make_player()
    make_player("mine", kind="bot", owner=author)
    body = {"candidate": "mine", "baseline": "house-random", "variant": "gomoku"}
    duel = ok(api(author).post("/api/v1/duels/", body))["id"]
    answer = api(author).post(f"/api/v1/tournaments/{duel}/announcements/", {"text": "Hello"})
    assert refusal(answer) == (409, "no_audience")


def test_a_clubs_is_for_its_members(api, make_player, p1, told, client):
    secretary = make_player(organiser=True)
    club = founding.create_club(secretary, "Riverside")
    member = club.memberships.create(player=p1)
    url = f"/api/v1/clubs/{club.slug}/announcements/"
    ok(api(secretary).post(url, {"text": "The door code is 1234."}))
    assert [row["title"] for row in told("p1")] == ["Announcement from Riverside"]
    client.force_login(p1)
    assert "1234" in client.get(club.get_absolute_url()).text
    assert len(ok(api(p1).get(url))["results"]) == 1
    member.delete()
    assert "1234" not in client.get(club.get_absolute_url()).text
    assert api(Player.objects.get(name="p1")).get(url).status_code == 403
    assert told("p1") == []
