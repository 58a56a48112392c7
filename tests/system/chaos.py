"""A tournament of real bot processes on a site whose every part is killed at random."""

import random
import sys
import time
from contextlib import ExitStack, suppress

import httpx

from tests.harness import ROOT
from tests.harness.servers import PostgreSQL, wait_until
from tests.harness.site import Site
from tests.system import contest

BOTS = 4
MOVE_SECONDS = 10


def run(folder, scaled_out, kills, cycles, seed):
    """Gives the number of acknowledged moves, all of which were found afterwards."""
    dice = random.Random(seed)
    with ExitStack() as stack:
        database = stack.enter_context(PostgreSQL()) if scaled_out else None
        site = Site(
            folder,
            postgres=database and database.url,
            webs=2,
            workers=2,
            command=(sys.executable, "-m", "tests.system.unreliable"),
            env={"PYTHONPATH": str(ROOT), "CHAOS_SEED": str(seed)},
        )
        stack.enter_context(site)
        stage = {"format": "round_robin", "cycles": cycles}
        event = contest.create(site, stage, clock={"move_ms": MOVE_SECONDS * 1000})
        (site.folder / "dawdle").touch()
        with contest.contestants(site, BOTS, [event]):
            site.organiser.post(f"tournaments/{event}/start/").raise_for_status()
            parts = [*site.roles, "redis", "postgres"] if scaled_out else [*site.roles]
            deck = []
            for number in range(kills):
                _wait_for_play(site)
                time.sleep(dice.uniform(0, 0.3))
                deck = deck or dice.sample(parts, len(parts))
                _strike(site, database, deck.pop())
                if number == 0:
                    _outlast_every_clock(site, database)
            _wait_for_play(site)
            (site.folder / "dawdle").unlink()
            contest.finish(site, event, seconds=600)

        # Scoring a game asserts that it was played out, so a fallen flag fails these too.
        contest.check_round_robin(site, event, BOTS, cycles)
        contest.check_ratings(site)
        site.run("verify")
        return contest.check_acknowledged_moves(site)


def _strike(site, database, part):
    if part == "redis":
        site.redis.restart()
    elif part == "postgres":
        database.restart()
    else:
        site.kill(part)
        site.start(part)


def _outlast_every_clock(site, database):
    _wait_for_play(site)
    stop, start = (database.stop, database.start) if database else (site.kill, site.start)
    stop()
    time.sleep(MOVE_SECONDS + 1)
    start()


def _wait_for_play(site):
    """Every blow must land on a site that is playing, so each shows that the last was survived."""
    notes = site.folder / "acknowledged"
    notes.touch()
    before = len(notes.read_text().splitlines())

    def playing():
        with suppress(httpx.TransportError, StopIteration):
            moved = len(notes.read_text().splitlines()) >= before + 3
            return moved and contest.metric(site, "games_running")
        return False

    wait_until(playing, f"play to go on; the log is in {site.folder}")
