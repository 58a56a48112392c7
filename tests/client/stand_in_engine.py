"""A small Gomocup engine with the faults of real ones: `stand_in_engine.py LOG [QUIRK...]`.

It completes a five of its own if it can, and otherwise takes the first empty cell. Every line
that it hears goes to LOG. A quirk ending in `-once` shows in only one of its processes.
"""

import os
import select
import sys
import time
from pathlib import Path

LOG, QUIRKS = Path(sys.argv[1]), set(sys.argv[2:])
width = height = searches = 0
stones = {}
info = {}


def note(line):
    with LOG.open("a") as log:
        log.write(f"{os.getpid()} {line}\n")


def say(text):
    end = b"\r" if "lone-cr" in QUIRKS else b"\r\n"
    os.write(1, (text.lower() if "lower-case" in QUIRKS else text).encode("latin-1") + end)


def hear():
    line = b""
    while not line.endswith(b"\n"):
        byte = os.read(0, 1)
        if not byte:
            time.sleep(60 if "immortal" in QUIRKS else 0)
            sys.exit()
        line += byte
    note(line.decode().strip())
    return line.decode().strip()


def once(quirk):
    """True for the first search after the warm-up, in the first process to get there."""
    mark = LOG.with_suffix(f".{quirk}")
    if f"{quirk}-once" not in QUIRKS or searches < 2 or mark.exists():
        return False
    mark.touch()
    return True


def completes_five(x, y):
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        run = "".join(
            str(stones.get((x + i * dx, y + i * dy), 0) if i else 1) for i in range(-4, 5)
        )
        if "11111" in run:
            return True
    return False


def go_deaf(seconds):
    """Lose what arrives for a while, all but the last word."""
    time.sleep(seconds)
    if select.select([0], [], [], 0)[0]:
        lost = os.read(0, 65536).decode()
        note("LOST")
        if "deaf-silently" not in QUIRKS:
            say(f"ERROR Unknown command: {lost.split()[-1]}")


def move():
    global searches
    # The bridge's sample position, which it may send twice, is the warm-up.
    first, warming_up = searches == 0, searches < 2 and (width // 2 - 1, height // 2 - 1) in stones
    searches = 1 if warming_up else searches + 1
    if "needs-rule" in QUIRKS and "rule" not in info:
        sys.exit("no rule")
    if "slow-first" in QUIRKS and first:
        time.sleep(1.5)
    if "zero-is-default" in QUIRKS and info.get("timeout_turn", "0") == "0":
        time.sleep(5)
    if "shares-a-core" in QUIRKS:
        time.sleep(4 * int(info["timeout_turn"]) / 1000)
    if once("crash"):
        sys.exit("out of memory")
    if once("hang"):
        time.sleep(60)
    if once("dawdle"):
        time.sleep(0.8)
    empty = [(x, y) for y in range(height) for x in range(width) if (x, y) not in stones]
    x, y = next((cell for cell in empty if completes_five(*cell)), empty[0])
    if once("off-board") or ("always-illegal" in QUIRKS and searches > 1):
        x, y = -1, -1
    if once("occupied"):
        x, y = next(iter(stones))
    if "chatty" in QUIRKS:
        for line in ("MESSAGE best: [7,7] val=0", "DEBUG 3,3", "", "4,4 is next", "\xff" * 99_999):
            say(line)
        os.write(2, b"thinking\n" * 10_000)
    if "suggests" in QUIRKS:
        say(f"SUGGEST {x},{y}")
        x, y = map(int, hear().removeprefix("PLAY ").split(","))
    stones[x, y] = 1
    say(f"{x},{y}")
    if searches == 2 and QUIRKS & {"deaf", "deaf-silently"}:
        go_deaf(0.15)


def swap2(given):
    """The quirk `swap2=R` gives the reply R to three stones, with + for a space."""
    if "owners" in QUIRKS and any(line.count(",") < 2 for line in given):
        say("ERROR Color is not a valid value")
        given = []
    [reply] = [quirk[6:].replace("+", " ") for quirk in QUIRKS if quirk.startswith("swap2=")]
    say({0: "3,2 5,4 4,5", 3: reply, 5: "SWAP"}[len(given)])


def refuse(line):
    if "error-per-word" in QUIRKS:
        for word in line.split():
            say(f"ERROR Unknown command: {word}")
    elif "silent" not in QUIRKS:
        say("UNKNOWN")


if "slow-reload" in QUIRKS and LOG.exists():
    time.sleep(0.5)
if "held-reload" in QUIRKS and LOG.exists():
    while not LOG.with_suffix(".go").exists():
        time.sleep(0.01)
note(f"cwd={Path.cwd()} token={os.environ.get('INAROW_TOKEN')}")
while True:
    line = hear()
    command, _, rest = line.partition(" ")
    optional = not QUIRKS & {"silent", "error-per-word"}
    if "one-game" in QUIRKS and width and command.endswith("START"):
        say("ERROR one game only")
    elif command == "START" or (command == "RECTSTART" and optional):
        size = [int(side) for side in rest.split(",")]
        if "error-per-word" in QUIRKS:
            say("ERROR a leftover")
        if "no-book" in QUIRKS:
            say("ERROR no opening book")
            time.sleep(0.7)
        if min(size) < 6 or ("only-20" in QUIRKS and size != [20]):
            say("ERROR unsupported size")
        else:
            width, height, stones = size[0], size[-1], {}
            say("OK - everything is good" if "wordy" in QUIRKS else "OK")
    elif command == "RESTART" and optional:
        stones = {}
        info.clear()
        say("OK")
    elif command == "ABOUT" and optional:
        build = " (g++ 12.2.0 on Linux SSE41 AVX2)" if "wordy" in QUIRKS else ""
        say(f'name="Stand-in", version="1.2{build}", author="inarow"')
    elif command == "INFO":
        key, value = rest.split(" ", 1)
        info[key] = value
        if "error-per-word" in QUIRKS and key in ("rule", "game_type"):
            say("MESSAGE Unknown info")
            say("ERROR")
        if key == "game_type" and "no-game-type" in QUIRKS:
            say("ERROR")
        if key == "rule" and f"no-rule-{value}" in QUIRKS:
            say(f"ERROR Unknown rule id: {value}")
        if "32-bit" in QUIRKS and int(value) >= 2**31:
            sys.exit("overflow")
    elif command == "SWAP2BOARD" and any(quirk.startswith("swap2=") for quirk in QUIRKS):
        swap2(list(iter(hear, "DONE")))
    elif command == "BOARD":
        given = [tuple(map(int, stone.split(","))) for stone in iter(hear, "DONE")]
        for number, (x, y, who) in enumerate(given):
            by_line = 2 - (len(given) - number + 1) % 2
            stones[x, y] = by_line if "colours-by-line" in QUIRKS else who
        move()
    elif command == "TURN":
        stones[tuple(map(int, rest.split(",")))] = 2
        move()
    elif command == "BEGIN":
        move()
    elif command == "END":
        if "immortal" not in QUIRKS:
            break
    else:
        refuse(line)
