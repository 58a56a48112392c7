import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from players.models import Link, Player
from players.rosters.files import read_pasted
from tests.tournaments.events import ok, refusal
from tournaments.services.entrants import rosters
from tournaments.services.entrants.roster_plan import Options
from web.refusals import Refusal


def upload(cup, content, client=None, query="", **options):
    file = SimpleUploadedFile("roster", content.encode() if isinstance(content, str) else content)
    return (client or cup.client).post(
        f"{cup.url}roster/{query}", {"file": file, **options}, "multipart"
    )


def roster_of(size, prefix="Student"):
    return "name,email\n" + "".join(f"{prefix} {n},{prefix}{n}@x.org\n" for n in range(size))


@pytest.fixture
def cup(event):
    return event(0, "swiss")


def test_every_sample_roster_enters_the_same_six_accounts(event, shared):
    fields = []
    for file in sorted((shared / "rosters").iterdir()):
        cup = event(0, "swiss")
        done = ok(upload(cup, file.read_bytes()))
        assert (done["entered"], done["skipped"]) == (6, [])
        assert len(done["accounts"]) == (0 if fields else 6)
        fields.append(list(cup.start().standings("label").items()))
    assert all(field == fields[0] for field in fields)
    assert fields[0][:2] == [("lea-noel", "Léa Noël"), ("zoe-angstrom", "Zoë Ångström")]


def test_repeats_are_named_namesakes_stay_apart_and_a_second_import_adds_nobody(cup):
    text = roster_of(196) + "Sam Lee,a@x.org\nStudent 3,STUDENT3@x.org\nSam Lee,b@x.org\n"
    text += "Sam Lee,a@x.org\n"
    done = ok(upload(cup, text))
    assert done["entered"] == 198
    assert [line["line"] for line in done["skipped"]] == [199, 201]
    assert list(cup.standings("label").values()).count("Sam Lee") == 2
    accounts = Player.objects.count()
    again = ok(upload(cup, text))
    assert (again["entered"], len(again["skipped"]), again["accounts"]) == (0, 200, [])
    assert Player.objects.count() == accounts


@pytest.mark.parametrize("bots", [False, True])
def test_names_alone_are_enough_also_twice(cup, bots):
    assert ok(upload(cup, "Ada\n王小明\n李华\nhouse-easy", bots=bots))["entered"] == 4
    assert ok(upload(cup, "ada\n王小明\nCy", bots=bots))["entered"] == 1
    assert not cup.model.entries.filter(player__kind="house").exists()


def test_regulars_are_found_by_name_only_on_request(event):
    first, second, third, fourth = (event(0, "swiss") for _ in range(4))
    ok(upload(first, "Ada L"))
    assert ok(upload(second, "ADA L", match_names=True))["accounts"] == []
    assert ok(upload(third, "Ada L"))["accounts"][0]["player"] == "ada-l-2"
    [question] = ok(upload(fourth, "Ada L", match_names=True))["questions"]
    assert question["choices"] == ["account:ada-l", "account:ada-l-2", "new", "skip"]


def test_the_link_signs_in_and_the_token_plays(event, client):
    cup = event(0, "swiss", admits="bots")
    [ada] = ok(upload(cup, "Ada Lovelace, ada@x.org"))["accounts"]
    me = client.get("/api/v1/me/", headers={"Authorization": f"Bearer {ada['token']}"})
    assert me.json()["name"] == ada["bot"] == "ada-lovelace-bot"
    assert cup.standings("label") == {"ada-lovelace-bot": "Ada Lovelace"}
    client.post(ada["signin_link"])
    assert client.get("/api/v1/me/").json()["name"] == "ada-lovelace"
    later = event(0, "swiss", admits="bots")
    assert ok(upload(later, "Ada, ADA@x.org"))["accounts"] == []
    assert list(later.standings()) == ["ada-lovelace-bot"]


def test_an_existing_account_gets_no_link_and_a_typed_email_matches_nothing(cup, make_player):
    make_player("typed", email="typed@x.org")
    make_player("sure", email="sure@x.org", email_confirmed=True)
    make_player("Named")
    done = ok(upload(cup, "name,email,account\nT,typed@x.org\nSure,sure@x.org\n,,named\n,,sure"))
    assert set(cup.standings()) == {"t", "sure", "Named"}
    assert [account["player"] for account in done["accounts"]] == ["t"]
    assert [link.player.name for link in Link.objects.all()] == ["t"]
    assert [line["line"] for line in done["skipped"]] == [5]


def test_a_made_up_name_gives_way_to_one_that_the_roster_asks_for(cup):
    done = ok(upload(cup, "name,account\nAda,\nOther,Ada\nThird,ada-bot", bots=True))
    names = [account[kind] for account in done["accounts"] for kind in ("player", "bot")]
    assert names[::2] == ["ada-2", "Ada", "ada-bot"]
    assert len({name.lower() for name in names}) == 6


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Bob,,house-mine", "reserved"),
        ("Bob,,bob smith", "account name"),
        (",,gone", "suspended"),
        ("Bob,bob@x..org,", "not an email"),
        ("B\x07ob,,", "control characters"),
        ("B" * 81 + ",,", "80 characters"),
    ],
)
def test_one_bad_line_stops_the_whole_import(cup, make_player, line, cause):
    make_player("gone", is_active=False)
    accounts = Player.objects.count()
    response = upload(cup, f"name,email,account\nAda,,\n{line}")
    assert refusal(response) == (400, "invalid_roster")
    [problem] = response.json()["problems"]
    assert problem["line"] == 3
    assert cause in problem["why"]
    assert (Player.objects.count(), cup.standings()) == (accounts, {})


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_full_event_leaves_no_accounts_behind(event, dry_run):
    cup, accounts = event(0, "swiss", max_entries=2), Player.objects.count()
    assert refusal(upload(cup, roster_of(3), dry_run=dry_run)) == (409, "tournament_full")
    assert Player.objects.count() == accounts


def test_a_dry_run_changes_nothing(cup):
    assert ok(upload(cup, roster_of(3), dry_run=True))["entered"] == 3
    assert not Player.objects.filter(name="student-0").exists()


def test_requests_that_are_refused(cup, api, make_player):
    assert upload(cup, "Ada", api()).status_code == 401
    assert upload(cup, "Ada", api(make_player(organiser=True))).status_code == 403
    assert refusal(upload(cup, "")) == (400, "invalid_roster")
    assert refusal(upload(cup, b"x" * 2_000_001)) == (413, "too_large")
    assert refusal(cup.client.post(f"{cup.url}roster/", {}, "multipart")) == (400, "invalid")
    assert cup.client.post(f"{cup.url}roster/", {"file": "Ada"}).status_code == 415


def test_the_number_of_queries_does_not_grow_with_the_roster(event):
    counts = []
    # On SQLite, Django splits an INSERT at 999 values, which about 30 accounts reach.
    for size, prefix in ((2, "a"), (20, "b")):
        cup = event(0, "swiss")
        with CaptureQueriesContext(connection) as queries:
            ok(upload(cup, roster_of(size, prefix), bots=True))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_preview_only_reads_and_refuses_what_the_import_would(event):
    cup = event(0, "swiss", max_entries=2, admits="bots")

    def preview(size, bots):
        table = read_pasted(roster_of(size))
        return rosters.preview_roster(cup.organiser, cup.model, table, Options(bots))

    with CaptureQueriesContext(connection) as queries:
        assert len(preview(2, bots=True).steps) == 2
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    with pytest.raises(Refusal, match="at most 2 entrants"):
        preview(3, bots=True)
    with pytest.raises(Refusal, match="is for bots"):
        preview(2, bots=False)
