"""The table of a long series: with nothing cached, after a result in one event, and then.

Each event is a Swiss of 30 of 60 players. Times are the median CPU time of a request.

python -m tests.benchmarks.bench_series [EVENTS]
"""

from tests.benchmarks.stored_games import make_players  # isort: skip

import random
import sys

from django.core.cache import cache
from django.db.models import F
from django.test import Client

from players.services.accounts import create_player
from tests.benchmarks.bench_event_pages import milliseconds, swiss
from tournaments.models import Tournament
from tournaments.services.season.series import create_series


def main(events=50):
    players, dice = make_players(60), random.Random(1)
    organiser = create_player("organiser", organiser=True)
    ids = [swiss(organiser, dice.sample(players, 30), dice).pk for _ in range(events)]
    series = create_series(organiser, name="Year", tournaments=ids, scoring="places", best=20)
    client, latest = Client(headers={"host": "localhost"}), Tournament.objects.filter(pk=ids[-1])
    page = series.get_absolute_url()
    print(f"{events} events, in ms")
    for name, url in {"page": page, "API": f"/api/v1{page}standings/"}.items():
        cold = milliseconds(client, url, cache.clear)
        moved = milliseconds(client, url, lambda: latest.update(revision=F("revision") + 1))
        then = milliseconds(client, url)
        print(f"  {name:<5} cold {cold:5.0f}, after a result {moved:5.0f}, then {then:5.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
