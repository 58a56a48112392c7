"""Store a small site for a release: python -m tests.releases.record VERSION.

It writes VERSION.sqlite3.xz, a backup, and VERSION.json.xz, what the API said about that site.
"""

import json
import lzma
import sys
import tempfile
from pathlib import Path

from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.system import contest
from tests.system.test_play import move, start

FOLDER = Path(__file__).parent
PASSWORD = "a stored password"
NAMES = ["ada", "bob", "cy", "di", "ed"]
RECORD = "(;GM[4]SZ[15]PB[One]PW[Two]RE[B+R];B[hh];W[ig];B[gg])"


def play_games(site, ada, bob):
    """Gives the id of a game that is left running, with an undo behind it and an offer open."""
    won, drawn = start(site, ada, bob, rated=True), start(site, bob, ada, rated=True)
    for seq, cell in enumerate([0, 3, 1, 4, 2]):
        move((ada, bob)[seq % 2], won, seq, cell).raise_for_status()
    running = start(site, ada, bob, rated=True, clock={"initial_ms": 3_600_000})
    move(ada, running, 0, 0).raise_for_status()
    for seat in ada, bob:
        seat.post(f"games/{drawn}/draw/").raise_for_status()
        seat.post(f"games/{running}/undo/").raise_for_status()
    move(ada, running, 2, 4).raise_for_status()
    ada.post(f"games/{running}/draw/").raise_for_status()
    (site.folder / "game.sgf").write_text(RECORD)
    site.run("import-games", "game.sgf", "--variant", "gomoku")
    return running


def hold_event(site, stage, results, **options):
    api, event = site.organiser, contest.create(site, stage, venue="board", **options)
    for name in NAMES:
        api.post(f"tournaments/{event}/entries/", json={"player": name}).raise_for_status()
    api.post(f"tournaments/{event}/start/").raise_for_status()

    def ready():
        matches = contest.everything(api, f"tournaments/{event}/matches/")
        return [match for match in matches if match["status"] == "ready"]

    for result in results:
        match = wait_until(ready)[0]
        api.put(f"matches/{match['id']}/results/", json={"results": [result]}).raise_for_status()
    return event, match["id"]


def fill(site):
    bots = {name: site.account(name) for name in NAMES}
    api = site.organiser
    api.post("variants/", json={"slug": "wide", "width": 9, "height": 4, "k": 4}).raise_for_status()
    bots["ada"].patch("me/", json={"version": "v2", "max_games": 3}).raise_for_status()
    script = f"p = Player.objects.named('boss'); p.set_password({PASSWORD!r}); p.save()"
    site.run("shell", "-c", script)
    running = play_games(site, bots["ada"], bots["bob"])
    league, last = hold_event(
        site, {"format": "round_robin"}, ["1-0", "draw"] * 5, name="Zoë's cup"
    )
    correction = {"results": ["0-1"], "reason": "misread"}
    api.put(f"matches/{last}/results/", json=correction).raise_for_status()
    knockout, _ = hold_event(site, {"format": "double_elimination"}, ["1-0", "0-1 forfeit", "0-1"])
    swiss, _ = hold_event(site, {"format": "swiss"}, ["1-0", "draw", "0-1"], access="private")
    wait_until(lambda: not contest.metric(site, "events_pending"))

    paths = ["games/", "variants/", "tournaments/", "ratings/", "ratings/ledger/"]
    paths += ["players/ada/statistics/", "variants/tictactoe/statistics/"]
    for event in league, knockout, swiss:
        paths += [
            f"tournaments/{event}/{part}/" for part in ("entries", "matches", "standings", "log")
        ]
    tokens = {name: bot.token for name, bot in bots.items()} | {"boss": api.token}
    answers = {path: api.get(path).raise_for_status().json() for path in paths}
    return {"tokens": tokens, "running_game": running, "knockout": knockout, "answers": answers}


def main(version):
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, postgres=None, from_nothing=True) as site,
    ):
        notes = fill(site)
        site.run("backup", "backup")
        stored = (site.folder / "backup").read_bytes()
    (FOLDER / f"{version}.sqlite3.xz").write_bytes(lzma.compress(stored))
    (FOLDER / f"{version}.json.xz").write_bytes(lzma.compress(json.dumps(notes).encode()))


if __name__ == "__main__":
    main(*sys.argv[1:])
