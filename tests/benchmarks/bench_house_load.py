"""How long a person's move request takes on an idle site, while house games keep a core busy,
and while a crowd also asks for more analysis than the site can give.

    python -m tests.benchmarks.bench_house_load [embedded|scaled]...

Quiet and busy spells alternate, so that a drift in the machine's speed falls on both.
"""

import asyncio
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, nullcontext
from random import Random

from games.house import preparation
from tests.benchmarks.load import Connection
from tests.harness.servers import PostgreSQL, wait_until
from tests.harness.site import Site

SPELLS = 3
GAMES_A_SPELL = 25
HOUSE_GAMES = 4
DRAW = (0, 1, 2, 4, 3, 5, 7, 6, 8)
PAUSE_SECONDS = 0.02
ANALYSTS = 8
POSITIONS_EACH = 5  # One more than a caller may have waiting.


async def time_moves(site, people):
    links, times = [Connection(site.ports[0], person.token) for person in people], []
    body = {"variant": "tictactoe", "players": [person.name for person in people]}
    for _ in range(GAMES_A_SPELL):
        game = site.organiser.post("games/", json=body).json()["id"]
        for seq, cell in enumerate(DRAW):
            await asyncio.sleep(PAUSE_SECONDS)
            move, start = {"seq": seq, "row": cell // 3, "col": cell % 3}, time.perf_counter()
            await links[seq % 2].call(f"games/{game}/moves/", move)
            times.append(1000 * (time.perf_counter() - start))
    for link in links:
        link.close()
    return times


def house_moves(site, games):
    return [len(site.organiser.get(f"games/{game}/").json()["moves"]) for game in games]


def busy_spell(site, people):
    body = {"variant": "gomoku", "players": ["house-strong"] * 2}
    games = [site.organiser.post("games/", json=body).json()["id"] for _ in range(HOUSE_GAMES)]
    wait_until(lambda: min(house_moves(site, games)) > 2, "the house to be thinking")
    before = sum(house_moves(site, games))
    began = time.monotonic()
    times = asyncio.run(time_moves(site, people))
    made = sum(house_moves(site, games)) - before
    pace = made / (time.monotonic() - began)
    assert made, "the house stood idle"
    call_off = f"from games.services.play.leaving import call_off; [call_off(g) for g in {games}]"
    site.run("shell", "-v0", "-c", call_off)
    time.sleep(1)
    return times, pace


@contextmanager
def crowd_analysing(analysts, answers, rng):
    """Each analyst asks about their positions every second, and takes a new one when answered."""

    def new_position():
        cells = [f"{column}{row}" for column in "efghijk" for row in range(5, 12)]
        return {"variant": "gomoku", "moves": ",".join(rng.sample(cells, 6))}

    def ask():
        wanted = [[one, new_position()] for _ in range(POSITIONS_EACH) for one in analysts]
        while True:
            for pair in wanted:
                if done.wait(1 / len(wanted)):
                    return
                start = time.perf_counter()
                status = pair[0].post("analysis/", json=pair[1]).status_code
                answers.append((status, 1000 * (time.perf_counter() - start)))
                if status == 200:
                    pair[1] = new_position()

    done, thread = threading.Event(), threading.Thread(target=ask)
    known = len(answers)
    thread.start()
    try:
        wait_until(lambda: any(status == 200 for status, _ in answers[known:]), "an opinion")
        yield
    finally:
        done.set()
        thread.join()
    time.sleep(8)  # Until the searches that nobody waits for are dropped.


def measure(postgres):
    """Prints the figures of an embedded site, or of one scaled out, and gives the verdict."""
    quiet, busy, crowded, answers, paces, rng = [], [], [], [], [], Random(0)
    one_core = {"INAROW_HOUSE_THINKERS": "1", "INAROW_HOUSE_THINK_MS": "1000"}
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, env=one_core, postgres=postgres) as site,
    ):
        people = [site.account(name, "human") for name in ("ada", "bob")]
        analysts = [site.account(f"analyst{number}", "human") for number in range(ANALYSTS)]
        for _ in range(SPELLS):
            quiet += asyncio.run(time_moves(site, people))
            alone = busy_spell(site, people)
            with crowd_analysing(analysts, answers, rng):
                shared = busy_spell(site, people)
            busy, crowded, paces = (
                busy + alone[0],
                crowded + shared[0],
                [*paces, (alone[1], shared[1])],
            )
    idle, loaded, analysed = map(statistics.median, (quiet, busy, crowded))
    pace, crowded_pace = map(statistics.mean, zip(*paces, strict=True))
    counts = Counter(status for status, _ in answers)
    assert set(counts) == {200, 202, 429}, f"the crowd was not both served and refused: {counts}"
    verdict = "met" if max(loaded, analysed) < 2 * idle else "MISSED"
    print(f"median move request: {idle:.2f} ms idle, {loaded:.2f} ms while the house thinks,")
    print(f"  {analysed:.2f} ms while it also analyses for a crowd")
    print(f"  {loaded / idle:.2f}x and {analysed / idle:.2f}x (target under 2x: {verdict})")
    print(f"the house's moves a second: {pace:.1f} alone, {crowded_pace:.1f} beside the analysis")
    refusal = statistics.median(ms for status, ms in answers if status == 429)
    print(
        f"analysis: {counts[200]} answered, {counts[429]} refused in a median of {refusal:.1f} ms"
    )
    return verdict == "met"


def main(*modes):
    assert preparation.compile_now()
    met = []
    for mode in modes or ("embedded", "scaled"):
        print(f"{mode}:")
        with PostgreSQL() if mode == "scaled" else nullcontext() as database:
            met.append(measure(database and database.url))
    sys.exit(not all(met))


if __name__ == "__main__":
    main(*sys.argv[1:])
