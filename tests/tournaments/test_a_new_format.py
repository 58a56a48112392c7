"""A format is one module and one entry in the registry, and the rest of the site names none."""

import re
import tokenize
from pathlib import Path

import pytest

from config.api import declared
from tests.tournaments.admin.desk import Desk
from tests.tournaments.events import ok
from tournaments.formats.base import Format
from tournaments.formats.options import GAMES_PER_MATCH, Option
from tournaments.formats.registry import FORMATS
from tournaments.formats.snapshot import Pairing
from tournaments.models import Tournament

ROOT = Path(__file__).parents[2]


class Simul(Format):
    """The top seed meets each of the others. Of two who are level, the lower seed leads."""

    key, english_label = "simul", "Simul"
    options = (Option("laps", int, "Laps of the room", 1, most=3), GAMES_PER_MATCH)

    def pairings(self, stage):
        host, *guests = stage.seeds or [None]
        for round, guest in enumerate(guests * stage.options["laps"], 1):
            yield Pairing(round, 1, [host, guest])

    def order(self, stage, rows):
        return {one: (-row.points, -stage.seeds.index(one)) for one, row in rows.items()}

    def describe(self, stage):
        return [f"The host walks the room {stage.options['laps']} times."]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(FORMATS, Simul.key, Simul())
    declared.operations_of.cache_clear()
    yield
    declared.operations_of.cache_clear()


def test_it_runs_through_the_api_and_shows_on_the_pages(event, client):
    cup = event(3, [{"format": "simul", "laps": 2}])
    refused = cup.client.patch(cup.url, {"stages": [{"format": "simul", "laps": 4}]}).json()
    assert (refused["field"], refused["detail"]) == (
        "laps",
        "laps must be a whole number from 1 to 3.",
    )
    matches = cup.start().matches()
    assert [match["players"] for match in matches] == [["p1", "p2"], ["p1", "p3"]] * 2
    for number, result in ((1, "0-1"), (0, "0-1"), (2, "1-0"), (3, "1-0")):
        ok(cup.put(matches[number], result))
    assert (cup.status, cup.standings("rank")) == ("finished", {"p1": 1, "p3": 2, "p2": 3})
    assert ok(cup.client.get(cup.url))["stages"][0]["laps"] == 2
    assert "walks the room 2 times" in client.get(f"/tournaments/{cup.id}/").text
    for tab in ("standings", "rounds", "crosstable", "projector"):
        assert "p3" in client.get(f"/tournaments/{cup.id}/{tab}/").text
    assert b"p3" in cup.client.get(f"{cup.url}export/standings.csv").content


def test_it_runs_through_the_admin(make_player, settle):
    desk = Desk(make_player(organiser=True), settle)
    make_player("ada"), make_player("bob")
    form = desk.open("/admin/tournaments/tournament/add/")
    assert "Laps of the room" in form
    chosen = {"name": "Cup", "venue": "board", "stage1-format": "simul"}
    assert "from 1 to 3" in form.press("Create", chosen | {"stage1-laps": 9})
    form.press("Create", chosen | {"stage1-laps": 2}).press("Add", players="ada, bob")
    cup = Tournament.objects.get()
    desk.at(cup, "start/").press("Start the event")
    for match in cup.matches.order_by("round"):
        desk.at(cup, "results/").press("Save", {f"result-{match.pk}-0": "0-1"})
    assert "Finished" in desk.at(cup)
    assert re.search(r"1 bob 2.* 2 ada 0", desk.at(cup, "standings/").text)


def code_by_line(path):
    """Names, keys and template tags. Comments and the sentences that users read decide nothing."""
    if path.suffix != ".py":
        code = r"{%.*?%}|{{.*?}}" if path.suffix == ".html" else r".+"
        lines = enumerate(path.read_text().splitlines(), 1)
        return [(number, text) for number, line in lines for text in re.findall(code, line)]
    with tokenize.open(path) as source:
        tokens = list(tokenize.generate_tokens(source.readline))
    quoted = re.compile(rf"['\"]({'|'.join(FORMATS)})['\"]")
    return [
        (token.start[0], token.string)
        for token in tokens
        if token.type != tokenize.COMMENT
        and (" " not in token.string or quoted.search(token.string))
    ]


def test_at_most_15_lines_outside_their_folders_name_a_format():
    names = re.compile(r"swiss|round.?robin|elimination|knockout|ladder|arena|duel", re.IGNORECASE)
    # A club's ladder is a table of recorded games, and no format.
    own = re.compile(r"/migrations/|tournaments/formats/\w+/|/clubs/|players/models/club.py")
    apps = ("config", "games", "players", "ratings", "templates", "tournaments", "web")
    files = [
        path for app in apps for kind in ("py", "html") for path in (ROOT / app).rglob(f"*.{kind}")
    ]
    found = {
        f"{path.relative_to(ROOT)}:{number}"
        for path in (*files, ROOT / "config/static/css/admin.css")
        if not own.search(str(path.relative_to(ROOT)))
        for number, text in code_by_line(path)
        if names.search(text)
    }
    assert 0 < len(found) <= 15, "\n".join(sorted(found))
