"""Seeding an event from a rating list."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.ratings.lists.kept import FEDERATION
from tests.tournaments.events import Event, ok, refusal


def test_seeding_fills_in_the_details_that_pairings_and_standings_show(kept, make_player):
    event = Event(kept.api, kept.settle, kept.keeper, 0, [{"format": "swiss", "rounds": 1}])
    roster = SimpleUploadedFile("a.csv", b"Name,Club\nLiis Kaldmaa,Narva\n")
    ok(event.client.post(f"{event.url}roster/", {"file": roster}, format="multipart"))
    event.do("entries", player=make_player("urmo", federation_id="102").name)
    event.do("entries", player=make_player("stranger", display_name="Ken Ota").name)
    ok(kept.upload(FEDERATION))
    kept.publish()
    event.do("seeding", rating_list=kept.id)
    fields = ("title", "country", "club", "federation_id")
    rows = event.start().rows("standings")
    assert {row["player"]: tuple(row[field] for field in fields) for row in rows} == {
        "liis-kaldmaa": ("GM", "EST", "Narva", "101"),
        "urmo": ("", "EST", "Tallinn", "102"),
        "stranger": ("", "", "", ""),
    }


def test_an_event_is_seeded_from_the_latest_list(kept, make_player):
    event = Event(kept.api, kept.settle, kept.keeper, 0, [{"format": "swiss", "rounds": 1}])
    for name, label in {"nia": "Nia New", "ken": "Ken Ota", "liis": "Liis Kaldmaa"}.items():
        event.do("entries", player=make_player(name, display_name=label).name)
    ok(kept.upload(FEDERATION))
    assert refusal(event.post("seeding", rating_list=kept.id)) == (400, "unknown_rating_list")
    date = kept.publish()["date"]
    assert event.do("seeding", rating_list=kept.id) == {
        "date": date,
        "rated": 2,
        "missing": ["nia"],
    }
    entries = event.start().model.entries.in_bulk()
    assert [entries[pk].rating for pk in event.model.stage().seeds] == [2000, 1700, None]
    assert refusal(event.post("seeding", rating_list=kept.id)) == (409, "already_started")
