"""Working a rating list out and publishing it, through the API and the pages."""

from datetime import timedelta

import pytest

from players.models import Player
from ratings import audit
from ratings.models.lists import Calculation, ListRow, Publication
from ratings.services.lists import publishing
from ratings.tasks.lists import resume_lists
from tests.ratings.lists.kept import FEDERATION, import_rif
from tests.ratings.test_pages import words
from tests.tournaments.events import ok, refusal
from web import time
from web.child import ChildTimeout


def test_a_list_starts_from_a_file_and_counts_only_its_events(kept, cup, club):
    club.players = {name: Player.objects.get(name=name) for name in ("p1", "p2")}
    club.report("p2 p1")
    assert kept.publish()["new_games"] == 2
    # Liis gains 32 x 0.240 from Urmo, and then loses 32 x 0.949 to Nia.
    assert kept.rows("rank name player rating change games new_games") == [
        (1, "Kaldmaa, Liis", "p1", 1977, -23, 122, 2),
        (2, "Urmo Vesk", "p2", 1792, -8, 16, 1),
        (3, "Ōta Ken", None, 1700, 0, 0, 0),
        (4, "Nia New", "p3", 1530, None, 1, 1),
    ]
    assert kept.rows("title country club federation_id")[::3] == [
        ("GM", "EST", "Tartu", "101"),
        ("", "FIN", "", ""),
    ]
    assert [m["matched_by"] for m in kept.members("group=matched")] == ["name", "federation_id"]


def test_a_published_list_stays_and_a_correction_shows_in_the_next(kept, cup):
    first, fields = kept.publish()["date"], "name club rating change new_games"
    frozen = kept.rows(fields)
    cup.settle = lambda: None  # The correction is still in the queue when the draft is made.
    ok(cup.beat("p1", "p3"))
    ok(kept.edit(kept.members("q=liis")[0], club="Pärnu"))
    assert refusal(kept.ask()[1]) == (400, "invalid_date")
    draft = publishing.prepare(kept.keeper, ListRow.objects.first().member.rating_list, tomorrow())
    publishing.work_out(draft.pk)
    second = ok(kept.client.post(f"{kept.url}publications/{draft.date}/publish/"))
    assert (second["new_games"], second["corrected_games"]) == (0, 1)
    assert kept.rows(fields)[0] == ("Kaldmaa, Liis", "Pärnu", 2009, 32, 0)
    assert kept.rows(fields, first) == frozen
    assert refusal(kept.client.delete(kept.url)) == (409, "already_published")
    kept.settle()
    assert list(audit.differences()) == []


def tomorrow():
    return time.now().date() + timedelta(1)


@pytest.mark.parametrize("method", ["elo", "whr"])
def test_verify_names_a_published_row_that_has_changed(kept, cup, method):
    kept.set(method=method), kept.publish()
    assert list(audit.differences()) == []
    ListRow.objects.filter(position=2).update(rating=2222)
    (found,) = audit.differences()
    assert "rating list Estonia" in found and "row 2" in found
    Calculation.objects.all().delete()
    assert "missing" in next(audit.differences())


def test_only_the_draft_that_was_worked_out_can_be_published(kept, api):
    def publish(date):
        return refusal(kept.client.post(f"{kept.url}publications/{date}/publish/"))

    assert publish(kept.draft()) == (409, "empty_list")
    date, _ = kept.ask()
    assert publish(date) == (409, "draft_not_ready")
    ok(kept.upload(FEDERATION))
    kept.settle()
    assert publish(date) == (404, "not_found"), "a change discards the draft"
    assert refusal(kept.ask(days=40)[1]) == (400, "invalid_date")
    kept.draft()
    assert api().get(kept.url).status_code == 404
    ok(kept.client.delete(kept.url))
    assert not ListRow.objects.exists()


def test_a_draft_survives_its_workers_death_and_reports_a_failure(kept, cup, now, monkeypatch):
    def work_out(error):
        kept.ask()
        with monkeypatch.context() as patch, pytest.raises(type(error)):
            patch.setattr(Calculation.objects, "create", lambda **_: (_ for _ in ()).throw(error))
            publishing.work_out(Publication.objects.get().pk)
        kept.settle()
        return Publication.objects.get()

    draft = work_out(SystemExit())
    assert (draft.status, draft.rows.count(), kept.rows("name", draft.date)) == ("preparing", 4, [])
    now.advance(publishing.LEASE_MS / 1000)
    resume_lists(), kept.settle()
    assert len(kept.rows("name", draft.date)) == 4
    assert work_out(ChildTimeout()).status == "failed"


def test_games_count_on_their_day_in_the_events_zone(kept, now):
    now.advance(86_400 - now.seconds % 86_400 + 3600)  # 01:00 UTC is the evening before in Lima.
    for zone in ("America/Lima", "UTC"):
        kept.event(time_zone=zone).start().beat("p1", "p2")
    first = kept.publish(days=-1)
    assert (first["new_games"], first["later_games"]) == (1, 1)
    kept.set(counts_from=str(time.now().date()), least_games=2)
    second = kept.publish()
    assert [second[f"{kind}_games"] for kind in ("new", "earlier", "corrected")] == [1, 1, 1]
    assert kept.rows("rank rating") == [(None, 1516), (None, 1484)]


def test_imported_events_count_in_the_order_of_their_rounds(kept, cup, tmp_path):
    games = [(10, "Ken Ota", "Ann Other", 0), (9, "Ken Ota", "Liis Kaldmaa", 1)]
    import_rif(tmp_path, games)
    (event,) = ok(kept.client.get("/api/v1/imported-events/"))["results"]
    kept.set(events=[], imported_events=[event["id"]])
    assert kept.publish()["imported_events"] == [event["id"]]
    assert kept.rows("name rating") == [
        *(("Kaldmaa, Liis", 1973), ("Urmo Vesk", 1800), ("Ōta Ken", 1702), ("Ann Other", 1525))
    ]
    kept.set(events=[cup.id]), kept.publish(days=1)
    assert kept.rows("player games")[0] == ("p1", 123)


def test_whr_draws_each_players_uncertainty_over_time(kept, cup, client, now):
    kept.set(method="whr"), kept.publish()
    now.advance(300 * 86_400)
    date = kept.publish()["date"]
    liis, *_, nia = kept.rows("member error")
    assert liis[1] < nia[1]
    found = ok(kept.client.get(f"{kept.url}publications/latest/ratings/{liis[0]}/"))
    assert found["curve"][-1] == found["history"][-1]
    assert found["history"][0]["error"] < found["history"][1]["error"]
    page = client.get(f"/rating-lists/{kept.id}/{date}/{liis[0]}/").content.decode()
    assert 'class="band"' in page and f"{found['rating']} ± {found['error']}" in words(page)
    assert f"Estonia {found['rating']} rank 1" in words(client.get("/players/p1/").content.decode())


def test_the_keepers_pages(kept, cup, client, tmp_path):
    def post(page, **form):
        return client.post(f"/admin/ratings/ratinglist/{kept.id}/{page}", form, follow=True)

    client.force_login(kept.keeper)
    import_rif(tmp_path, [(1, "Ken Ota", "Ann Other", 1)])
    post("events/", action="save", events=cup.id, every_imported="")
    kept.draft()
    seen = Publication.objects.get()
    assert (seen.new_games, len(kept.members("group=matched"))) == (3, 3)
    post("players/", action="confirm")
    assert (Publication.objects.get(), kept.members("group=matched")) == (seen, [])

    (ann,) = kept.members("q=ann")
    form = {"action": "save", "name": "Ann", "starting_games": 0, "names": "Ann Other\nKen Ota"}
    assert "no player named" in post(f"players/{ann['id']}/", account="nobody", **form).text
    post(f"players/{ann['id']}/", account="Nia New", **form)
    assert [(m["player"], len(m["imported_names"])) for m in kept.members()[2:]] == [
        *((None, 0), ("p3", 2))
    ]
    kept.draft()
    assert "Nothing was published" in post("", action="publish", draft=seen.pk).text
    assert "This preview is damaged" in post("start/", action="import", table="x").text
