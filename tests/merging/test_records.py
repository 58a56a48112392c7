"""Everything else that refers to the duplicate."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from config import audit
from config.account_data import closing
from games.models import Viewer
from players.models import Merge, Player
from players.services import accounts
from tests.tournaments.events import ok
from web import time
from web.refusals import Refusal


def test_a_plain_reference_moves_and_is_not_doubled(office):
    for player, audience in (office.sam, "a"), (office.duplicate, "a"), (office.duplicate, "b"):
        Viewer.objects.create(player=player, audience=audience)
    bot = office.add("bot", kind="bot", owner=office.duplicate)
    token = office.api(bot)
    sam = office.merge()
    assert sorted(Viewer.objects.values_list("player", "audience")) == [(sam.pk, a) for a in "ab"]
    assert ok(token.get("/api/v1/me/"))["owner"] == "sam"


def test_verify_finds_a_row_that_was_left_with_the_duplicate(office):
    office.merge()
    left = Viewer.objects.create(player=office.duplicate, audience="a")
    assert list(audit.differences()) == [
        "merge of sam-lee into sam: games.Viewer.player has not moved"
    ]
    left.delete()


def test_a_published_list_stays_and_the_next_has_the_person_once(office):
    events = [office.event(names).start() for names in ("sam-lee bob", "sam bob")]
    events[0].beat("sam-lee", "bob")
    events[1].beat("sam", "bob")
    olga = office.api(office.olga)
    made = olga.post("/api/v1/rating-lists/", {"name": "Club", "events": [e.id for e in events]})
    url = f"/api/v1/rating-lists/{ok(made)['id']}/publications/"

    def publish(days):
        date = time.now().date() + timedelta(days)
        ok(olga.post(url, {"date": str(date)}))
        office.settle()
        ok(olga.post(f"{url}{date}/publish/"))
        return date

    def rows(date):
        found = ok(office.api().get(f"{url}{date}/ratings/"))["results"]
        return [(row["name"], row["rating"], row["games"]) for row in found]

    first = publish(1)
    published = rows(first)
    office.merge()
    assert rows(first) == published == [("Sam Lee", 1516, 1), ("sam", 1515, 1), ("bob", 1469, 2)]
    assert rows(publish(2)) == [("Sam Lee", 1531, 2), ("bob", 1469, 2)]
    accounts.update_profile(office.sam, listed=False)
    assert rows(first) == [("bob", 1469, 2)]


@pytest.mark.parametrize(
    "roster",
    ["name,email\nSam Lee,lee@example.org", "name,account\nSam Lee,sam-lee", "name\nSam Lee"],
)
def test_a_later_roster_finds_the_kept_account(office, roster):
    accounts.update_profile(office.sam, display_name="Sammy")
    office.merge()
    event = office.event("")
    body = {"file": SimpleUploadedFile("a.csv", roster.encode()), "match_names": True}
    ok(event.client.post(f"{event.url}roster/", body, format="multipart"))
    assert [row["player"] for row in event.rows("entries")] == ["sam"]


def test_the_old_name_means_the_kept_account_until_that_is_closed(office):
    office.merge()
    office.add("samuel")
    samuel = office.merge(office.admin, keep="samuel", duplicate="sam")
    assert ok(office.api().get("/api/v1/players/sam-lee/"))["name"] == "samuel"
    with pytest.raises(Refusal, match="taken"):
        accounts.create_player("sam-lee")
    assert b"lee@example.org" in office.api(samuel).get("/api/v1/me/export/").getvalue()
    closing.close_account(samuel, "samuel")
    assert "sam" not in str([*Player.objects.values("name", "display_name", "email")]).lower()
    assert not Merge.objects.exists()
