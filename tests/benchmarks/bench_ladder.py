"""One pairing pass and the standings of a ladder, when it is young and when it is old.

python -m tests.benchmarks.bench_ladder [PLAYERS MATCHES]
"""

from tests.benchmarks.stored_games import make_players  # isort: skip

import sys
import time
from random import Random

from games.models import Variant
from players.models import Player
from tournaments.formats.ladder.format import TOLERANCE
from tournaments.formats.nearest import pair_nearest
from tournaments.models import Match
from tournaments.queries.queue import RecentMatches, queued_players
from tournaments.queries.standings import standings
from tournaments.services.advancing import lifecycle
from tournaments.services.entrants import entries
from tournaments.services.planning import setup
from web.time import now


def store_matches(t, rounds, random):
    stage, ids = t.stage(), list(t.entries.values_list("pk", flat=True))

    def match(number):
        first, result = random.randrange(len(ids)), random.choice(["1-0", "0-1", "draw"])
        lineup = [ids[first], ids[first - random.randint(1, 10)]]
        place = {"tournament": t, "stage": stage, "round": number, "step": number, "number": 1}
        ending = {"status": "finished", "finished_at": now(), "outcome": result}
        return Match(lineup=lineup, venue="online", results=[result], **place, **ending)

    Match.objects.bulk_create(map(match, rounds), batch_size=2000)


def best_ms(job):
    def once():
        start = time.process_time()
        job()
        return 1000 * (time.process_time() - start)

    return min(once() for _ in range(5))


def main(player_count=200, match_count=100_000):
    make_players(player_count)
    boss = Player.objects.create(name="boss", is_organiser=True)
    variant = Variant.objects.named("gomoku")
    t = setup.create_tournament(boss, name="x", variant=variant, stages=[{"format": "ladder"}])
    entries.enter_many(boss, t, list(map(entries.Entrant, Player.objects.filter(kind="bot"))))
    lifecycle.start(boss, t)
    field, random, stored = list(t.entries.select_related("player")), Random(0), 0

    def pair():
        queue = queued_players(t, field, RecentMatches(t.stage(), len(field)))
        pair_nearest(queue, others_busy=False, tolerance=TOLERANCE)

    for size in (match_count // 100, match_count // 10, match_count):
        store_matches(t, range(stored + 1, size + 1), random)
        stored = size
        pairing, ranking = best_ms(pair), best_ms(lambda: standings(t))
        print(f"{size:>9,} matches: pairing {pairing:.0f} ms, standings {ranking:.0f} ms of CPU")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
