"""Who is on a rating list: its files, and namesakes."""

import csv
import io

from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import load_workbook

from tests.ratings.lists.kept import FEDERATION, Kept
from tests.tournaments.events import ok, refusal


def test_namesakes_are_not_guessed_and_the_keeper_says_who_is_who(kept, make_player):
    ok(kept.upload("name,federation id,rating\nSam Lee,1,1900\nSam Lee,2,1300\nKim Ray,3,1600"))
    make_player("p1", display_name="Sam Lee"), make_player("p2", display_name="Kim Ray")
    kept.event().start().beat("p1", "p2")
    assert kept.rows("federation_id player", kept.draft()) == [
        *(("1", None), ("3", "p2"), ("", "p1"), ("2", None))
    ]
    strong, kim, *_ = kept.members()
    ok(kept.edit(strong, player="p1")), ok(kept.edit(kim, player=None))
    assert refusal(kept.edit(kim, imported_names=["Nobody"])) == (400, "unknown_player")
    assert kept.rows("federation_id player rating", kept.draft()) == [
        *(("1", "p1", 1903), ("3", None, 1600), ("", "p2", 1497), ("2", None, 1300))
    ]
    assert len(kept.members()) == 4
    ok(kept.edit(strong, omitted=True))
    assert kept.rows("rank rating", kept.draft()) == [(1, 1600), (2, 1497), (3, 1300)]


def test_a_file_is_previewed_and_imported_whole_or_not_at_all(kept):
    answer = ok(kept.upload(FEDERATION, dry_run=True))
    assert (answer["added"], len(answer["ignored"]), kept.members()) == (3, 2, [])
    bad = kept.upload(FEDERATION + "4;;Bo Bad;EST;;104;99999;")
    assert (refusal(bad), bad.json()["problems"][0]["line"]) == ((400, "invalid_roster"), 6)
    assert "club has at most 80" in kept.upload(f"name,club\nBo Long,{'ab' * 41}").json()["detail"]
    assert kept.members() == []
    ok(kept.upload("name,rating,strength\nAda Byron,1,1800", columns='{"2":"ignore","3":"rating"}'))
    assert [member["starting_rating"] for member in kept.members()] == [1800]


def test_a_later_file_updates_details_but_no_published_players_rating(kept):
    ok(kept.upload(FEDERATION)), kept.publish()
    answer = ok(kept.upload("name,rif id,club,rating\nLiis Mets,101,Narva,2100\nBo New,9,,1400"))
    assert (answer["added"], answer["updated"], answer["notes"][0]["line"]) == (1, 1, 2)
    kept.publish(days=1)
    assert kept.rows("name club title rating")[::3] == [
        *(("Liis Mets", "Narva", "GM", 2000), ("Bo New", "", "", 1400))
    ]


def test_a_spreadsheet_keeps_text_as_text_and_can_start_another_list(kept, api, client):
    ok(kept.upload('name,club,federation id,rating\nAda <b>B,"=1+1",007,1800'))
    kept.publish()
    files = {k: api().get(f"{kept.url}publications/latest/export.{k}") for k in ("csv", "xlsx")}
    (row,) = csv.DictReader(io.StringIO(files["csv"].content.decode("utf-8-sig")))
    assert (row["club"], row["federation_id"], row["change"]) == ("'=1+1", "007", "0")
    cells = load_workbook(io.BytesIO(files["xlsx"].content)).active[2]
    assert [(cell.value, cell.data_type) for cell in cells[3:7:2]] == [("=1+1", "s"), ("007", "s")]
    assert "<b>B" not in client.get(f"/rating-lists/{kept.id}/").content.decode()
    other = Kept(api, kept.settle, kept.keeper)
    body = {"file": SimpleUploadedFile("a.xlsx", files["xlsx"].content)}
    ok(other.client.post(f"{other.url}starting-list/", body, format="multipart"))
    other.publish()
    assert other.rows("name club federation_id rating") == [("Ada <b>B", "=1+1", "007", 1800)]
