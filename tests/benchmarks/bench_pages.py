"""Pages and routes over HTTP, on a site of 10,000 players at 100,000 and at 1,000,000 games.

The bot p0 has a seat in a tenth of the games. p1 has about 18 and 180, so their list is asked
for ten at a time: otherwise the larger site would send five times as much.
The two sites are asked in turn, so that noise falls on both.
Filling them takes minutes; name a folder to keep them for the next run:

python -m tests.benchmarks.bench_pages [FOLDER]
"""

from tests.benchmarks.stored_games import make_players, store_games  # isort: skip

import shutil
import sys
import tempfile
import time
from pathlib import Path

from django.db import connection

from config.db.backup import write_backup
from tests.benchmarks.load import percentile
from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.system import contest

PLAYERS, SIZES, REQUESTS = 10_000, (100_000, 1_000_000), 100
PAGES = """
    / /watch/ /new/challenge/ /games/{game}/ /players/p0/ /players/p1/ /players/p0/games/
    /players/p0/games/?opponent=p7 /players/p0/games/?outcome=unplayed /leaderboard/
    /leaderboard/?kind=bot&page=50 /variants/ /variants/gomoku/ /variants/gomoku/strength/
    /head-to-head/?player=p0&opponent=p1 /tournaments/ /tournaments/{event}/ /account/ /admin/
    /admin/games/game/ /admin/ratings/change/ /admin/players/player/ /metrics
    /search/?q=p0 /search/?q=p0+vs+p1
"""
ROUTES = """
    games/ games/{game}/ games/?player=p0 games/?player=p1&page_size=10
    games/?player=p0&status=playing
    games/?player=p0&status=aborted games/?player=p0&tournament={event} games/?status=playing
    games/?status=finished games/?tournament={event} games/?variant=tictactoe
    games/?player=p0&variant=tictactoe turns/ me/ tournaments/ tournaments/{event}/standings/
    tournaments/{event}/matches/ ratings/ ratings/?variant=gomoku ratings/?player=p0 ratings/ledger/
    ratings/ledger/?player=p0 ratings/ledger/?variant=gomoku&player=p1 players/p0/statistics/
    players/p0/opponents/ players/p0/results/ variants/gomoku/statistics/ strength/?variant=gomoku
"""
PATHS = [*PAGES.split(), *(f"/api/v1/{route}" for route in ROUTES.split())]


def fill(folder):
    players, stored = make_players(PLAYERS), 0
    for size in SIZES:
        store_games(players, size - stored, busy_share=0.1)
        write_backup(folder / f"{size}.sqlite3")
        stored = size
    connection.close()


def visitor(site):
    """A function that times a path, for an organiser who has just held a small event."""
    api = site.organiser
    event = contest.create(site, {"format": "round_robin"})
    for name in "house-random", "house-easy", "house-medium", "house-strong":
        api.post(f"tournaments/{event}/entries/", json={"player": name}).raise_for_status()
    api.post(f"tournaments/{event}/start/").raise_for_status()
    contest.finish(site, event)
    game = contest.everything(api, "games/", tournament=event)[0]["id"]
    link = site.run("signin", "boss").stdout.strip()
    api.get(link)
    api.post(link, data={"csrfmiddlewaretoken": api.cookies["csrftoken"]})
    wait_until(lambda: api.get("strength/?variant=gomoku").json()["results"], "the fit", 600, 2)

    def milliseconds(path):
        began = time.perf_counter()
        api.get(site.url + path.format(event=event, game=game)).raise_for_status()
        return 1000 * (time.perf_counter() - began)

    return milliseconds


def site_from(database, folder):
    (folder / "data").mkdir(parents=True)
    shutil.copyfile(database, folder / "data" / "inarow.sqlite3")
    return Site(folder, postgres=None)


def main(kept=None):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(kept or scratch)
        if not (folder / f"{SIZES[-1]}.sqlite3").exists():
            fill(folder)
        small, large = (site_from(folder / f"{n}.sqlite3", Path(scratch, str(n))) for n in SIZES)
        with small, large:
            visitors = visitor(small), visitor(large)
            print(f"p95 in ms at {SIZES[0]:,} and {SIZES[1]:,} games (target: under 100, 1.5x)")
            for path in PATHS:
                times = [[ask(path) for ask in visitors] for _ in range(REQUESTS + 1)][1:]
                low, high = (percentile(column, 95) for column in zip(*times, strict=True))
                print(f"{low:6.1f} {high:6.1f} {high / low:5.1f}x  {path}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
