"""house-strong against real Gomocup engines on 15x15, with c-gomoku-cli as the manager.

    python -m tests.benchmarks.bench_engines [MATCH...] [--games N] [--move-ms MS] [--seed N]

Each side has one thread and the same time a move. Each of Gomocup's openings is played from both
sides, and is turned or mirrored when it comes round again. These variables name the programs, and
a match is skipped without its own:

    C_GOMOKU_CLI          github.com/dhbloo/c-gomoku-cli
    PBRAIN_WINE           github.com/jinjiebang/wine, changed to answer ABOUT as the manager needs
    PBRAIN_RAPFI          github.com/dhbloo/rapfi, with no config.toml beside it
    PBRAIN_RAPFI_TRAINED  the same, beside model220723.bin of github.com/dhbloo/rapfi-networks and a
                          config.toml that names it and no neural network

Run it on an idle machine. The report gives the time that each side really took, and Wine, which
counts processor time, takes more than its share of a busy one.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from games.house import preparation
from games.pbrain.protocol import RULE_CODES
from games.rules import BUILT_IN
from tests.benchmarks.engine_results import HOUSE, read_games, report, score_of
from tests.benchmarks.matches import balanced_opening
from tests.harness import ROOT
from tournaments.openings.lists import format_openings, read_openings


class Match(NamedTuple):
    variable: str
    slug: str
    target: float | None = None


MATCHES = {
    "wine": Match("PBRAIN_WINE", "gomoku"),
    "rapfi": Match("PBRAIN_RAPFI", "gomoku"),
    "trained": Match("PBRAIN_RAPFI_TRAINED", "gomoku", 0.5),
    "trained-standard": Match("PBRAIN_RAPFI_TRAINED", "standard", 0.4),
    "trained-renju": Match("PBRAIN_RAPFI_TRAINED", "renju", 0.4),
}
OPENINGS = ROOT.parent / "shared" / "gomocup" / "openings"
LISTS = {
    "gomoku": "gomocup2024-freestyle-15.txt",
    "standard": "gomocup2021-standard-15.txt",
    "renju": "gomocup2021-renju-15.txt",
}
GAMES = 216  # Nine times through a list of twelve.
# As Gomocup's judge does, since Black may be left with only forbidden points.
RENJU_DRAWN_AT = 200


def arguments():
    parser = argparse.ArgumentParser()
    add = parser.add_argument
    add("matches", nargs="*", metavar="MATCH", help=f"of {', '.join(MATCHES)}; all by default")
    add("--games", type=int, default=GAMES, help="in each match; an even number")
    add("--move-ms", type=int, default=300)
    add("--concurrency", type=int, default=1, help="games at once; each needs a free core")
    add("--seed", type=int, help="a new balanced opening for each two games, not Gomocup's")
    add("--tolerance", type=float, default=3, help="seconds to start; a move may be half that late")
    add("--keep", type=Path, metavar="FOLDER", help="leave each match's SGF file and logs here")
    options = parser.parse_args()
    if unknown := set(options.matches) - set(MATCHES):
        parser.error(f"there is no match named {', '.join(unknown)}")
    if min(options.games, options.move_ms, options.concurrency) < 1 or options.games % 2:
        parser.error("the numbers must be positive, and --games even")
    return options


def program(variable):
    if not (found := shutil.which(os.environ[variable])):
        sys.exit(f"{variable} names {os.environ[variable]}, which is not a program.")
    return Path(found).absolute()


def openings_for(slug, options):
    if options.seed is None:
        return read_openings((OPENINGS / LISTS[slug]).read_text(), BUILT_IN[slug])
    rng = Random(options.seed)
    return [balanced_opening(BUILT_IN[slug], rng) for _ in range(options.games // 2)]


def play(name, match, options, folder):
    variant, openings = BUILT_IN[match.slug], openings_for(match.slug, options)
    (folder / "openings.txt").write_text(format_openings(openings, variant) + "\n")
    (folder / "games.sgf").write_text("")  # The manager appends.
    # It cuts its seconds down to whole milliseconds.
    limits = f"tc=0/{(options.move_ms + 0.5) / 1000}", f"tolerance={options.tolerance}", "thread=1"
    command = [program("C_GOMOKU_CLI"), "-each", *limits]
    command += ["-engine", f"name={HOUSE}", f'cmd="{sys.executable}" -m games.pbrain']
    command += ["-engine", f"name={name}", f'cmd="{program(match.variable)}"']
    command += ["-rule", RULE_CODES[variant.rule], "-boardsize", variant.width]
    command += ["-drawafter", RENJU_DRAWN_AT] * variant.win_rule.has_fouls
    command += ["-openings", "file=openings.txt", "-repeat", "-transform", "-games", options.games]
    command += ["-concurrency", options.concurrency, "-sgf", "games.sgf", "-log"]
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    games = read_games((folder / "games.sgf").read_text(), len(openings))
    # Rapfi can misread a START that follows its last move at once. The record then gives the loss
    # to whoever is on turn, so such a game is left out.
    unstarted = [line for line in done.stdout.splitlines() if line.endswith(" at start")]
    excused = [line for line in unstarted if f"engine {name} " in line][: options.games // 20]
    if unstarted:
        games = [game for game in games if any(game.move_ms)]
    if done.returncode or unstarted != excused or len(games) != options.games - len(excused):
        sys.exit("\n".join([f"{name} was not played out:", *(unstarted or [done.stdout[-2000:]])]))
    if excused:
        print(f"  left out, as {name} did not start them: {len(excused)}")
    return games


def main():
    options, missed = arguments(), False
    for name in options.matches or MATCHES:
        match = MATCHES[name]
        if unset := [key for key in ("C_GOMOKU_CLI", match.variable) if not os.environ.get(key)]:
            print(f"{name}: skipped. Set {' and '.join(unset)}.")
            continue
        if options.seed is None and not OPENINGS.is_dir():
            print(f"{name}: skipped. It needs {OPENINGS}, or --seed.")
            continue
        if not preparation.compile_now():
            sys.exit("house-strong could not be compiled.")
        print(f"{name}: {match.slug}, {options.games} games, {options.move_ms} ms", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.keep or Path(scratch)) / name
            folder.mkdir(parents=True, exist_ok=True)
            games = play(name, match, options, folder)
        lines = report(games, options.move_ms)
        if match.target:
            met = score_of(games) >= match.target
            missed |= not met
            lines.append(f"target {match.target:.0%}: {'met' if met else 'MISSED'}")
        print("".join(f"  {line}\n" for line in lines), end="", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
