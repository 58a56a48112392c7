"""Merging an account with a long career while play goes on.

python -m tests.benchmarks.bench_merge [GAMES_OF_THE_ACCOUNT]
"""

from tests.benchmarks.stored_games import make_players, store_games  # isort: skip

import sys
import threading
import time
from statistics import median

from config.account_data.merging import asking, running
from games.models import Variant
from players.models import Player
from ratings import audit
from ratings.services.replay import replay
from tests.benchmarks.bench_ledger import keep_playing


def merge(admin, kept, duplicate, pair):
    variant, stop, waits = Variant.objects.get(slug="gomoku"), threading.Event(), []
    play = threading.Thread(target=keep_playing, args=(variant, pair, stop, waits))
    games, start = duplicate.seats.count(), time.perf_counter()
    plan = asking.preview(admin, kept, duplicate)
    plan.forecasts()
    previewed = time.perf_counter() - start
    play.start()
    running.run(asking.ask(admin, kept, duplicate, plan.fingerprint).pk)
    replay(variant.pk)
    done = time.perf_counter() - start
    stop.set()
    play.join()
    return (
        f"{games:,} games previewed in {previewed:.2f} s, merged and rated after {done:.1f} s; "
        f"{len(waits)} writes meanwhile, median {median(waits) * 1000:.0f} ms, "
        f"worst {max(waits) * 1000:.0f} ms"
    )


def main(game_count=10_000):
    people = [player for player in make_players(400) if player.kind == "human"]
    admin = Player.objects.create_superuser("admin")
    store_games(people, game_count, busy_share=1)
    duplicate, kept, *others = people
    print(merge(admin, kept, duplicate, others[:2]))
    print("differences found by the audit:", len(list(audit.differences())))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
