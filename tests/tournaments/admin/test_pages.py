import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from players.models import Player
from tests.tournaments.admin.desk import Desk
from tournaments.admin.site import _EVENT_PAGES

LISTS = ["", "entrants/", "results/", "pairings/", "standings/", "timetable/", "log/", "export/"]
# Those pages need two similar submissions, teams, a club, or a club's finished event.
LEFT_OUT = ("pair", "teams", "team", "members", "categories")
PAGES = [page for page in _EVENT_PAGES if page[2] not in LEFT_OUT]


def addresses(cup):
    entry, match = cup.model.entries.first(), cup.model.matches.first()
    ids = {"entrant": [entry.pk], "match": match and [match.pk], "by-hand": [1]}
    ids["board"] = match and [match.pk, 1]
    return [
        reverse(f"admin:event-{name}", args=[cup.id, *ids.get(name, [])])
        for _, _, name in PAGES
        if ids.get(name, []) is not None
        and (cup.model.stage().rules.pairs_by_round or name not in ("pairings", "by-hand"))
    ]


@pytest.mark.parametrize("format", ["swiss", "double_elimination", "ladder"])
def test_every_page_shows_names_as_text_before_during_and_after(desk, event, format):
    online = {"venue": "online", "kind": "bot"} if format == "ladder" else {}
    cup = event(2 if online else 3, format, name="<b>x</b>", **online)
    cup.model.entries.update(alias="<b>x</b>")
    for phase in (lambda: None, cup.start, cup.play_out):
        phase()
        for url in ["/admin/", "/admin/tournaments/tournament/", *addresses(cup)]:
            page = desk.open(url)
            assert "<b>x</b>" in page
            assert "<b>x" not in page.html


def test_only_its_own_organiser_reaches_an_event(desk, event, make_player, settle):
    cup = event(4, "swiss", name="Olga's own").start()
    rival, player = Desk(make_player(organiser=True), settle), Client()
    player.force_login(Player.objects.get(name="p1"))
    assert "Olga's own" not in rival.open("/admin/")
    for url in addresses(cup):
        assert rival.client.get(url).status_code == 404
        assert rival.client.post(url, {"action": "pause"}).status_code == 404
        refused = player.post(url, {"action": "pause"})
        # A helper's page takes any account, and then finds no such event among theirs.
        assert refused.status_code == 404 or refused.url.startswith("/admin/login/")
    assert cup.status == "running"
    root = Desk(make_player(organiser=True, is_superuser=True), settle)
    assert "Olga's own" in root.at(cup)


def test_one_events_pages_cannot_touch_another(desk, event):
    mine, other = event(2, "swiss").start(), event(2, "swiss").start()
    match = other.model.matches.get()
    base = f"/admin/tournaments/tournament/{mine.id}/"
    assert desk.client.get(f"{base}matches/{match.pk}/").status_code == 404
    assert desk.client.get(f"{base}entrants/{match.lineup[0]}/").status_code == 404
    shown = desk.at(other, "results/").forms[-1]["values"]
    desk.client.post(f"{base}results/", shown | {f"result-{match.pk}-0": "1-0"})
    assert other.matches()[0]["results"] == []


def test_djangos_generic_edit_and_delete_do_not_exist(desk, event):
    cup = event(2, "swiss")
    base = "/admin/tournaments/"
    for url in (f"tournament/{cup.id}/change/", "match/", "entry/", "stage/", "logentry/"):
        assert desk.client.get(base + url).status_code == 404
    bulk = {"action": "delete_selected", "_selected_action": cup.id, "post": "yes"}
    desk.client.post(f"{base}tournament/", bulk)
    assert cup.status == "open"


@pytest.mark.parametrize("junk", ["0", "9" * 30, "999999999", "²"])
def test_junk_is_never_a_server_error(desk, event, junk):
    cup = event(2, "swiss").start()
    query = dict.fromkeys(("stage", "round", "page", "q"), junk)
    body = query | dict.fromkeys(("in", "venue", "shown", "players", "result-1-0", "roster"), junk)
    body |= dict.fromkeys(("cell", "text"), junk)
    actions = {
        "control": ["pair"],
        "entrants": ["check_in", "add"],
        "entrant": ["plays", "bye"],
        "match": ["venue", "confirm"],
        "board": ["", "back", "paste", "restore", "result", "remove"],
        "pairings": ["swap"],
        "timetable": ["times"],
        "roster": ["import"],
        "sheet": [""],
        "grades": ["scheme", "excuse"],
        "similarity": ["starter"],
    }
    for url, (_, _, name) in zip(addresses(cup), PAGES, strict=True):
        for action in actions.get(name, []):
            assert desk.client.get(url, query | {"stage": 1}).status_code < 500
            assert desk.client.post(url, body | {"action": action}).status_code < 500


def test_the_number_of_queries_does_not_grow_with_the_event(desk, event):
    counts = []
    for size in (4, 14):
        cup = event(size, [{"format": "swiss", "rounds": 3}]).start()
        cup.play_out(rounds=1)
        with CaptureQueriesContext(connection) as queries:
            desk.open("/admin/")
            for route in LISTS:
                desk.at(cup, route)
        counts.append(len(queries))
    assert counts[0] == counts[1]
