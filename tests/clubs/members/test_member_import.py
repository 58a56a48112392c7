import re
from itertools import permutations

import pytest
from django.db import transaction

from players.models import Player

LIST = """Riverside members 2026
Name;Member number;Email;Parent's email;Date of birth;School;Rating
Zoë Müller;007;zoe@x.org;;1980-02-01;;1720
Mia Quill;8;;home@x.org;2099;Oakfield;
Tom Quill;9;;home@x.org;2099;Oakfield;900
"""
COUNTS = ("added", "updated", "unchanged", "invited")


def counts(answer):
    return [answer[key] for key in COUNTS] + [len(answer["questions"])]


def test_a_list_is_imported_and_then_updated(olga):
    assert counts(olga.upload(LIST, dry_run=True)) == [3, 0, 0, 0, 0]
    assert not olga.members()
    assert counts(olga.upload(LIST)) == [3, 0, 0, 0, 0]
    assert olga.table("name", "email", "junior", "member_id", "starting_rating", "categories") == [
        ("Mia Quill", "home@x.org", True, "8", None, {"School": "Oakfield"}),
        ("Tom Quill", "home@x.org", True, "9", 900, {"School": "Oakfield"}),
        ("Zoë Müller", "zoe@x.org", False, "007", 1720, {}),
    ]
    mia = Player.objects.get(display_name="Mia Quill")
    assert re.fullmatch(r"mia-quill-\w{5}", mia.name)
    assert (mia.listed, mia.club, mia.managing_club) == (False, "", olga.club)
    assert counts(olga.upload(LIST)) == [0, 0, 3, 0, 0]

    later = "Name,Member ID,Email,Junior,SCHOOL,Rating\n"
    later += '"Muller, Zoe",7,new@x.org,,,\nTom Quill,,,no,Elm Park,\nAl Roe,,,,,1000\n'
    answer = olga.upload(later)
    assert counts(answer) == [1, 2, 0, 0, 0]
    assert answer["notes"] == [{"line": 3, "why": "Stays a junior. To end that, edit the member."}]
    assert olga.table("name", "email", "junior", "starting_rating", "categories") == [
        ("Al Roe", "", False, 1000, {}),
        ("Mia Quill", "home@x.org", True, None, {"School": "Oakfield"}),
        ("Tom Quill", "home@x.org", True, 900, {"School": "Elm Park"}),
        ("Zoë Müller", "new@x.org", False, 1720, {}),
    ]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_the_download_comes_back_unchanged(olga, extension):
    olga.upload(LIST + "=Evil();10;;;;@x;\nSam Lee;11\nSam Lee;12\n")
    olga.add(name="Bo Ek", categories={"=cmd": "+1", "Night": "Tue"})
    before, file = olga.members(), olga.api.get(f"{olga.url}members.{extension}").content
    assert not re.search(rb"(^|,)[=+@]", file, re.MULTILINE) or extension == "xlsx"
    assert counts(olga.upload(file)) == [0, 0, 8, 0, 0]
    assert olga.members() == before
    if extension == "csv":
        assert counts(olga.upload(file.replace(b"Tom Quill", b"Tom Quil"))) == [0, 1, 7, 0, 0]
        assert ("Tom Quil",) in olga.table("name")


def test_real_lists_give_what_they_give_an_event(olga, shared):
    files = [*(shared / "rosters").iterdir(), *(shared / "field-cases").glob("*.csv")]
    assert len(files) > 10
    event = f"/api/v1/tournaments/{olga.event()}/"
    for file in files:
        with transaction.atomic():
            content = file.read_bytes()
            people, *rest = counts(olga.upload(content))
            assert (people > 1, rest) == (True, [0, 0, 0, 0]), file.name
            assert counts(olga.upload(content)) == [0, 0, people, 0, 0], file.name
            entered = olga.upload(content, to=event)
            assert (entered["entered"], entered["accounts"]) == (people, []), file.name
            transaction.set_rollback(True)


@pytest.mark.parametrize("order", list(permutations(["Mia Quill", "Tom Quill", "Pat Quill"]))[::2])
@pytest.mark.parametrize("into", ["club", "event"])
def test_a_family_with_one_address_stays_three_people(olga, order, into):
    olga.upload("name,email,junior\nMia Quill,home@x.org,yes\nTom Quill,home@x.org,yes")
    family = "name,email\n" + "".join(f"{name},home@x.org\n" for name in order)
    to = f"/api/v1/tournaments/{olga.event()}/" if into == "event" else None
    for _ in range(2):
        assert olga.upload(family, to=to)["questions"] == []
        found = Player.objects.filter(email="home@x.org").values_list("display_name", "is_junior")
        assert sorted(found) == [("Mia Quill", True), ("Pat Quill", False), ("Tom Quill", True)]


def test_a_near_duplicate_is_asked_about_once(olga):
    olga.upload("name,email\nJohn Smith,\nAna Lee,home@x.org\nSam Ray,sam@x.org")
    again = "name,email\nSmith Jon,\nAnna Lee,home@x.org\nSam Ray,other@x.org\nBo Berg,\nBo Burg,"
    asked = {
        each["line"]: each["choices"] for each in olga.upload(again, dry_run=True)["questions"]
    }
    assert asked == {
        2: ["account:john-smith", "new", "skip"],
        3: ["account:ana-lee", "new", "skip"],
        4: ["account:sam-ray", "new", "skip"],
        6: ["new", "skip"],
    }
    answers = {2: "account:john-smith", 3: "new", 4: "new", 6: "new"}
    assert counts(olga.upload(again, answers=answers)) == [4, 0, 1, 0, 0]
    assert counts(olga.upload(again, answers=answers)) == [0, 0, 5, 0, 0]
    assert counts(olga.upload(again)) == [0, 0, 5, 0, 0]


def test_an_import_takes_nothing_from_a_stranger_and_reveals_none(olga, make_player):
    make_player("hidden", display_name="Al Roe", listed=False, email="al@x.org", email_vouched=True)
    make_player("sure", display_name="Bo Ek", email="bo@x.org", email_confirmed=True)
    answer = olga.upload("name,email,junior,club\nAl Roe,al@x.org,,\nBo Ek,bo@x.org,yes,Ours")
    assert counts(answer) == [1, 0, 0, 1, 0]
    assert "hidden" not in str(answer)
    assert "Is not made a junior" in answer["notes"][0]["why"]
    assert Player.objects.filter(name="sure", listed=True, club="", memberships=None).exists()


def test_one_bad_line_stops_it_all(olga):
    answer = olga.upload(f"name,school\nAl Roe,Oak\nBo Ek,{'y' * 81}")
    assert (answer["code"], answer["problems"][0]["line"]) == ("invalid_roster", 3)
    assert not olga.members()


def test_a_clubs_event_finds_members_by_name_and_asks_about_typos(olga):
    olga.upload(LIST)
    event = f"/api/v1/tournaments/{olga.event()}/"
    answer = olga.upload("Quill, Mia\nMuller, Zoe\nQuil, Tom\nRoe, Al", to=event, header=0)
    assert (answer["entered"], [each["label"] for each in answer["accounts"]]) == (3, ["Roe, Al"])
    assert [each["line"] for each in answer["questions"]] == [3]


def test_the_preview_page_shows_changes_and_takes_roles_and_answers(olga):
    olga.add(name="John Smith")
    page, lines = f"{olga.pages}members/import/", "Name,Night,Junior\nJon Smith,Tue,\nMia Quill,,x"
    shown = olga.browser.post(page, {"action": "preview", "lines": lines})
    assert "New member, with a new account. Junior." in shown.text
    form = {"action": "import", "roster": shown.context["sealed"], "column-2": "category"}
    shown = olga.browser.post(page, form)
    assert "you changed how the roster is read" in shown.text
    form["roster"] = shown.context["sealed"]
    assert "Say who line 2 is." in olga.browser.post(page, form).text
    assert len(olga.members()) == 1
    done = olga.browser.post(page, form | {"line-2": "account:john-smith"}, follow=True)
    assert "Added: 1. Updated: 1. Unchanged: 0." in done.text
    assert olga.table("name", "categories") == [("John Smith", {"Night": "Tue"}), ("Mia Quill", {})]
