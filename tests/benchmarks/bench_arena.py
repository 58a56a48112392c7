"""An arena of bots over the real API: the wait from a game's end to the next game's start.

The baseline is a ladder of the same bots. Each bot polls `turns/` and plays at random, thinking
for THINK_MS a move on average. Every wait counts, also one for which no opponent was free, and
one that the event's end cut short. The times are those that the site stored.

python -m tests.benchmarks.bench_arena [BOTS SECONDS THINK_MS]
"""

import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import uvloop

from tests.benchmarks.load import Connection, make_bots, percentile
from tests.harness.servers import wait_until
from tests.harness.site import Site

TARGET_SECONDS = 2
ENTER = """
from players.models import Player
from tournaments.models import Tournament
from tournaments.services.entrants import entries
t = Tournament.objects.get(pk={event!r})
entries.enter_many(t.organiser, t, list(map(entries.Entrant, Player.objects.filter(kind="bot"))))
"""
TIMES = """
import json
from games.models import Seat
from tournaments.models import Tournament
seats = Seat.objects.filter(game__event={event!r}).order_by("started_at")
times = "started_at", "game__ended_at", "game__match_game__match__finished_at"
rows = seats.values_list("player", "game", "index", *times)
rows = [(*row[:3], *(time and time.timestamp() for time in row[3:])) for row in rows]
print(json.dumps([Tournament.objects.get(pk={event!r}).finished_at.timestamp(), rows]))
"""


async def play(connection, dice, think_ms):
    while True:
        for game in (await connection.call("turns/?wait=30"))["turns"]:
            await asyncio.sleep(dice.uniform(0, 2 * think_ms / 1000))
            col = dice.choice([col for col, mark in enumerate(game["board"][0]) if mark == "."])
            move = {"seq": game["seq"], "col": col}
            await connection.call(f"games/{game['id']}/moves/", move, expect=(200, 409))


async def run(site, bots, event, seconds, think_ms):
    connections = [Connection(site.ports[0], token) for _, token in bots]
    for connection in connections:
        await connection.call("turns/")
    players = [
        asyncio.create_task(play(connection, random.Random(seed), think_ms))
        for seed, connection in enumerate(connections)
    ]
    await asyncio.to_thread(site.organiser.post, f"tournaments/{event}/start/")
    failed, _ = await asyncio.wait(players, timeout=seconds, return_when=asyncio.FIRST_EXCEPTION)
    for player in failed:
        player.result()
    await asyncio.to_thread(site.organiser.post, f"tournaments/{event}/cancel/", json={})
    for player, connection in zip(players, connections, strict=True):
        player.cancel()
        connection.close()


def cpu_seconds(site):
    stats = (Path(f"/proc/{each.pid}/stat").read_text().split() for each in site.processes.values())
    return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def measure(stage, count, seconds, think_ms):
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        bots = make_bots(site, count)
        body = {"name": "Bench", "variant": "connect4", "stages": [stage]}
        event = site.organiser.post("tournaments/", json=body).json()["id"]
        site.run("shell", "-v0", "-c", ENTER.format(event=event))
        before = cpu_seconds(site)
        uvloop.run(run(site, bots, event, seconds, think_ms))
        cpu = cpu_seconds(site) - before
        settled = "inarow_events_pending 0.0"
        wait_until(lambda: settled in site.organiser.get(f"{site.url}/metrics").text)
        stopped, seats = json.loads(
            site.run("shell", "-v0", "-c", TIMES.format(event=event)).stdout
        )
        site.run("verify")
    waits, ended, first_moves, games, last_game, rematches = [], {}, Counter(), {}, {}, 0
    for player, game, seat, start, end, _ in seats:
        if player in ended:
            waits.append(start - ended[player])
        if game in games:
            rematches += last_game.get(player, 0) == games[game]
        games.setdefault(game, last_game.get(player))
        ended[player], last_game[player] = end, game
        first_moves[player] += -1 if seat else 1
    waits += [stopped - end for end in ended.values() if end < stopped]
    median = statistics.median(waits)
    scoring = statistics.median(scored - end for *_, end, scored in seats if scored)
    print(
        f"{stage['format']:>6}: {len(games):,} games; wait {median:.2f} s at the median "
        f"({scoring:.2f} s until the game is scored), "
        f"{percentile(waits, 95):.2f} s at 95%, {max(waits):.2f} s at most; {rematches} rematches; "
        f"first moves off by at most {max(map(abs, first_moves.values()))}; "
        f"the site's CPU {1000 * cpu / len(games):.0f} ms a game"
    )
    return median


def main(count=500, seconds=60, think_ms=500):
    print(f"{count} bots play connect4 for {seconds} s, thinking {think_ms} ms a move")
    measure({"format": "ladder"}, count, seconds, think_ms)
    # It is cancelled before its time is up, so that both events end alike.
    median = measure({"format": "arena", "minutes": seconds}, count, seconds, think_ms)
    print(f"The target for the arena's median is under {TARGET_SECONDS} s.")
    sys.exit(median >= TARGET_SECONDS)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
