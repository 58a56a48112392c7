"""The opening explorer on a site of 1,000,000 gomoku games: its answers, its size, and imports.

The targets are 100 ms for an answer, and 500 games a second for an import with its indexing.

People and imports play close to the last stone and favour a few replies, so that they share their
openings. The bots, a third of the games, play anywhere, which gives the widest tables and the
largest index. The games go through the site's own indexing, but in large batches and without
waiting for the disk; they are not rated. The measurements then use the usual settings.

python -m tests.benchmarks.bench_explorer [GAMES]
"""

from tests.benchmarks.stored_games import make_players, row_defaults  # isort: skip

import gc
import io
import json
import random
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client, override_settings

from games.models import Game, Seat, Variant
from games.models.game import new_game_id
from games.rules import BUILT_IN
from games.storage import bulk
from study.canonical import DEPTH
from study.services import explorer
from tests.benchmarks.bench_import import write_archive
from tests.benchmarks.load import percentile
from web.time import now

CHUNK, REQUESTS, IMPORTED = 5000, 20, 10_000
CELLS = [(row, col) for row in range(15) for col in range(15)]
NEAR = sorted(
    ((down, across) for down in range(-2, 3) for across in range(-2, 3) if down or across),
    key=lambda step: abs(step[0]) + abs(step[1]),
)
FAVOUR = list(accumulate(1 / rank**1.7 for rank in range(1, len(NEAR) + 1)))


def opening(dice, anywhere):
    if anywhere:
        return dice.sample(CELLS, DEPTH + 1)
    row, col, cells = 7, 7, {(7, 7): None}
    while len(cells) <= DEPTH:
        for down, across in dice.choices(NEAR, cum_weights=FAVOUR, k=DEPTH + 1 - len(cells)):
            row, col = (row + down) % 15, (col + across) % 15
            cells[row, col] = None
    return list(cells)


def fill(count):
    players, dice = make_players(100), random.Random(count)
    at = connection.ops.adapt_datetimefield_value(now())
    variant = {"variant_id": Variant.objects.get(slug="gomoku").pk}
    game_row = row_defaults(Game) | variant | {"created_at": at, "ended_at": at}
    game_row |= {"status": "finished", "reason": "resignation", "used_ms": "[0, 0]"}
    game_row["board"] = json.dumps(["." * 15] * 15)
    seat_row = row_defaults(Seat) | variant | {"started_at": at}
    if connection.vendor == "sqlite":
        for setting in ("synchronous=OFF", "cache_size=-1500000", "wal_autocheckpoint=100000"):
            connection.cursor().execute(f"PRAGMA {setting}")
    for first in range(0, count, CHUNK):
        games, seats = [], []
        for number in range(first, min(first + CHUNK, count)):
            source, by_bots = (("played", False), ("played", True), ("imported", False))[number % 3]
            winner, moves = dice.choice([0, 0, 1, None]), json.dumps(opening(dice, by_bots))
            game = {"id": new_game_id(), "source": source, "winner": winner, "moves": moves}
            games.append(game_row | game)
            for index, player in enumerate(dice.sample(players[not by_bots :: 2], 2)):
                seat = {"game_id": game["id"], "index": index, "starting_seat": index}
                seat |= {"player_id": player.pk, "label": player.name}
                seats.append(seat_row | seat | {"place": 1 + (winner == 1 - index)})
        with transaction.atomic():
            bulk.insert_dicts(Game, games)
            bulk.insert_dicts(Seat, seats)
            explorer.index([game["id"] for game in games])
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have by now
    connection.close()


def index_bytes():
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            tables = "SELECT name FROM sqlite_schema WHERE tbl_name = %s"
            sql = f"SELECT SUM(pgsize) FROM dbstat WHERE name IN ({tables})"
        else:
            sql = "SELECT pg_total_relation_size(%s)"
        sizes = 0
        for table in ("study_indexedgame", "study_visit", "study_visittotal"):
            cursor.execute(sql, [table])
            sizes += cursor.fetchone()[0]
    return sizes


@override_settings(ALLOWED_HOSTS=["*"])
def slowest_answer():
    """Down the most played line, from the empty board to a position that one game has reached."""
    client, moves, slowest = Client(), [], 0
    print("moves     games  rows   p95 in ms: route   page   page with all rows")
    while len(moves) < DEPTH:
        query, figures = f"explorer/?variant=gomoku&moves={','.join(moves)}", []
        for path in (f"/api/v1/{query}", f"/study/{query}", f"/study/{query}&all"):
            times = []
            for _ in range(REQUESTS + 1):
                began = time.perf_counter()
                assert client.get(path).status_code == 200
                times.append(1000 * (time.perf_counter() - began))
            figures.append(percentile(times[1:], 95))
        answer = client.get(f"/api/v1/{query}").json()
        games, rows = answer["total"]["games"], answer["continuations"]
        shown = "".join(f"{each:7.1f}" for each in figures)
        print(f"{len(moves):5} {games:9,} {len(rows):5}             {shown}", flush=True)
        slowest = max(slowest, *figures)
        if games == 1:
            break
        moves.append(rows[0]["move"])
    return slowest


def import_rate(slug, folder):
    path = Path(folder, f"{slug}.zip")
    write_archive(path, BUILT_IN[slug], IMPORTED, seed=0)
    began, cpu = time.perf_counter(), time.process_time()
    call_command("import_games", path, variant=slug, stdout=io.StringIO(), stderr=io.StringIO())
    stored = time.perf_counter()
    explorer.index_backlog()
    ended, cpu = time.perf_counter(), time.process_time() - cpu
    rate, batch = IMPORTED / (ended - began), explorer.BATCH * 1000 * (ended - stored) / IMPORTED
    print(
        f"import of {slug}, games a second: {rate:,.0f} with indexing, "
        f"{IMPORTED / (stored - began):,.0f} without, {IMPORTED / cpu:,.0f} by CPU time; "
        f"a transaction of indexing takes {batch:.0f} ms"
    )
    return rate


def main(count=1_000_000):
    fill(count)
    print(f"{count:,} games, {index_bytes() / count:,.0f} bytes of index a game", flush=True)
    slowest = slowest_answer()
    gc.set_threshold(50_000)  # as every command of `inarow` does
    with tempfile.TemporaryDirectory() as folder:
        rates = [import_rate(slug, folder) for slug in ("gomoku", "renju")]
    sys.exit("Missed a target." if slowest >= 100 or min(rates) <= 500 else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
