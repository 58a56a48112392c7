"""What a rating list shows to whom, and what a closed account takes with it."""

import json

from config.account_data.closing import close_account
from players.models import Player
from ratings import audit
from tests.ratings.lists.kept import FEDERATION, Kept, import_rif
from tests.tournaments.events import Event, ok, refusal


def everything_shown(kept, client, date):
    pages = [f"/rating-lists/{kept.id}/", "/rating-lists/", "/players/p2/", kept.url]
    pages += [f"{kept.url}publications/{date}/{end}" for end in ("", "ratings/", "export.csv")]
    for member in kept.members():
        pages.append(f"/rating-lists/{kept.id}/{date}/{member['id']}/")
    return " ".join(client.get(page).content.decode() for page in pages)


def test_outsiders_see_no_private_event_and_no_unlisted_account(kept, api, client, make_player):
    ok(kept.upload(FEDERATION))
    before = kept.publish()["date"]
    make_player("p1", display_name="Liis Kaldmaa", listed=False, created_by=kept.keeper)
    secret = Event(api, kept.settle, kept.keeper, 0, "round_robin", access="private", name="Hush")
    secret.do("entries", player="p1"), secret.do("entries", player=secret.player("p2").name)
    secret.start().beat("p1", "p2")
    kept.set(events=[secret.id])
    after = kept.publish(days=1)["date"]
    for date in (before, after):
        shown = everything_shown(kept, client, date)
        assert "Urmo Vesk" in shown
        assert not any(word in shown for word in ("Hush", secret.id, "Kaldmaa", "Tartu", "@p1"))
    client.force_login(kept.keeper)
    assert all(word in everything_shown(kept, client, after) for word in ("Hush", "Kaldmaa"))

    rival = Kept(api, kept.settle, make_player(organiser=True))
    for event in (secret.id, "nothing"):
        assert refusal(rival.client.patch(rival.url, {"events": [event]})) == (400, "unknown_event")


def test_a_keeper_learns_nothing_of_an_unlisted_account_in_a_public_event(kept, cup, make_player):
    Player.objects.filter(name="p1").update(listed=False)
    rival = Kept(kept.api, kept.settle, make_player(organiser=True), events=[cup.id])
    ok(rival.upload(FEDERATION)), rival.publish()
    assert rival.rows("name player change")[0] == ("Kaldmaa, Liis", None, 0)
    assert "p1" not in json.dumps(rival.members())


def test_a_private_list_shows_only_to_those_on_it(kept, cup, api, make_player):
    kept.set(public=False), kept.publish()
    readers = [None, make_player(organiser=True), cup.player("p3")]
    assert [api(each).get(kept.url).status_code for each in readers] == [404, 404, 200]


def test_an_account_exports_its_rows_and_takes_its_name_along_when_it_closes(kept, cup, client):
    date, liis = kept.publish()["date"], cup.player("p1")
    kept.draft(days=1)
    (data,) = json.loads(kept.api(liis).get("/api/v1/me/export/").getvalue())["accounts"]
    assert [(row["club"], row["rating"]) for row in data["rating_list_rows"]] == [("Tartu", 1977)]
    close_account(liis, "p1")
    assert kept.rows("name club player rating")[0] == ("Closed account", "", None, 1977)
    client.force_login(kept.keeper)
    assert "Kaldmaa" not in everything_shown(kept, client, date) + json.dumps(kept.members())
    kept.publish(days=1)
    assert kept.rows("rank name change")[0] == (1, "Urmo Vesk", 0)
    assert list(audit.differences()) == []


def test_a_closed_accounts_imported_games_neither_list_it_again_nor_move_others(
    kept, make_player, tmp_path
):
    liis = make_player("liis")
    ok(kept.upload("Name,Account,Rating\nLiis Kaldmaa,liis,2000\nUrmo Vesk,,1800\n"))
    import_rif(tmp_path, [(1, "Urmo Vesk", "Liis Kaldmaa", 1)])
    (event,) = ok(kept.client.get("/api/v1/imported-events/"))["results"]
    kept.set(imported_events=[event["id"]])
    kept.publish()
    close_account(liis, "liis")
    kept.publish(days=1)
    assert kept.rows("name rating change") == [("Urmo Vesk", 1824, 0)]
