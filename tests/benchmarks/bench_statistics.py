"""The rating and statistics pages and routes, at a tenth of the games and at all of them.

The bot p0 has a seat in a tenth of the games. Requests go through Django's test client.

python -m tests.benchmarks.bench_statistics [PLAYERS GAMES]
"""

from tests.benchmarks.stored_games import make_players, store_games  # isort: skip

import sys
import time
from statistics import quantiles

from django.test import Client

from ratings.models import Fit
from ratings.services.fits import refit

PAGES = [
    *("/players/p0/", "/players/p1/", "/players/p0/games/", "/players/p0/games/?opponent=p7"),
    *("/players/p0/games/?outcome=unplayed", "/leaderboard/", "/leaderboard/?kind=bot&page=50"),
    *("/variants/", "/variants/gomoku/", "/variants/gomoku/strength/"),
    "/head-to-head/?player=p0&opponent=p1",
]
ROUTES = [
    *("ratings/", "ratings/?variant=gomoku", "ratings/?player=p0", "ratings/ledger/"),
    *("ratings/ledger/?player=p0", "ratings/ledger/?variant=gomoku&player=p1"),
    *("players/p0/statistics/", "players/p0/opponents/", "players/p0/results/"),
    *("variants/gomoku/statistics/", "strength/?variant=gomoku"),
]


def p95_by_path():
    Fit.objects.update(rests_until_ms=0)
    for fit in Fit.objects.values_list("pk", flat=True):
        refit(fit)
    client, found = Client(headers={"host": "localhost"}), {}
    for path in [*PAGES, *(f"/api/v1/{route}" for route in ROUTES)]:
        timings = []
        for _ in range(21):
            start = time.perf_counter()
            assert client.get(path).status_code == 200, path
            timings.append(1000 * (time.perf_counter() - start))
        found[path] = quantiles(timings[1:], n=20, method="inclusive")[-1]
    return found


def main(player_count=10_000, game_count=1_000_000):
    players = make_players(player_count)
    store_games(players, game_count // 10, busy_share=0.1)
    small = p95_by_path()
    store_games(players, game_count - game_count // 10, busy_share=0.1)
    print(f"p95 in ms at {game_count // 10:,} and {game_count:,} games (target: under 100, 1.5x)")
    for path, large in p95_by_path().items():
        print(f"{small[path]:6.1f} {large:6.1f} {large / small[path]:5.1f}x  {path}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
