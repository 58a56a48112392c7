"""A Swiss's pages after eight rounds: drawn afresh, shared between viewers, and unchanged.

python -m tests.benchmarks.bench_event_pages [ENTRANTS]
"""

from tests.benchmarks.stored_games import make_players  # isort: skip

import random
import re
import sys
import time
from statistics import median

from django.core.cache import cache
from django.test import Client

from games.models import Variant
from players.services.accounts import create_player
from tournaments.services import entries, results, rounds, setup

ROUNDS = 8


def played_swiss(players):
    organiser, dice = create_player("organiser", organiser=True), random.Random(1)
    event = setup.create_tournament(
        organiser,
        name="Benchmark",
        variant=Variant.objects.named("gomoku"),
        stages=[{"format": "swiss", "rounds": ROUNDS}],
        venue="board",
        advance="manual",
    )
    entries.enter_many(organiser, event, [entries.Entrant(player) for player in players])
    for number in range(1, ROUNDS + 1):
        dice.shuffle(players)
        pairs = list(zip(players[::2], players[1::2], strict=True))
        rounds.pair_round(organiser, event, number, pairs=pairs)
        for match in event.matches.filter(round=number):
            results.enter_results(organiser, match, [dice.choice(["1-0", "0-1", "draw"])])
    return event


def milliseconds(client, url, afresh=False, headers=None):
    timings = []
    for _ in range(11):
        if afresh:
            cache.clear()
        start = time.perf_counter()
        assert client.get(url, headers=headers).status_code == (204 if headers else 200)
        timings.append(1000 * (time.perf_counter() - start))
    return median(timings)


def main(entrants=200):
    players = make_players(entrants)
    event, client = played_swiss(players), Client(headers={"host": "localhost"})
    client.force_login(players[0])
    print(f"{entrants} entrants, median ms   afresh   shared  unchanged")
    for tab in ("", "standings/", "rounds/", "crosstable/", "projector/"):
        url = f"{event.get_absolute_url()}{tab}"
        shown = {"Inarow-Revision": re.search(r'data-revision="(.*?)"', client.get(url).text)[1]}
        afresh, shared = milliseconds(client, url, afresh=True), milliseconds(client, url)
        unchanged = milliseconds(client, url, headers=shown)
        print(f"{tab or 'overview':<24} {afresh:8.1f} {shared:8.1f} {unchanged:10.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
