"""The options of the `inarow-bot` command."""

import argparse
import math
import re
import sys
from pathlib import Path

from inarow_bot._gomocup.protocol import LARGEST_NUMBER, RULE_CODES
from inarow_bot._languages.starter import STARTERS
from inarow_bot._remote.bot import DEFAULT_MARGIN, DEFAULT_MIN_MOVE_MS
from inarow_bot._wire import PROTOCOLS

DEFAULT_VARIANT = "gomoku"
TARGET_HELP = (
    "a source file, bot.py:function, module:function or a command in quotes; "
    "it may start with a protocol, as in kaggle:agent.py"
)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="inarow-bot",
        description="Try bots offline, and play on the site at INAROW_URL with INAROW_TOKEN.",
    )
    commands = parser.add_subparsers(dest="action", required=True)

    new = commands.add_parser("new", help="write a starter bot")
    new.add_argument(
        "language", nargs="?", metavar="LANGUAGE", help=f"{', '.join(STARTERS)} (python)"
    )
    new.add_argument("file", nargs="?", metavar="FILE", help="(bot.py, bot.c and so on)")
    match = commands.add_parser("match", help="play bots against each other, with no server")
    _add_match(match)
    _add_submit(commands.add_parser("submit", help="upload a bot for the site to host"))

    run = commands.add_parser(
        "run",
        help="play with a Python function or a program",
        usage="%(prog)s [options] (BOT | -- COMMAND...)",
    )
    run.add_argument("target", metavar="BOT", nargs="?", help=TARGET_HELP)
    _add_playing(run)
    _add_engine(run)

    engine = commands.add_parser(
        "engine", help="play with a Gomocup engine", usage="%(prog)s [options] -- COMMAND..."
    )
    _add_playing(engine)
    _add_engine(engine)

    check = commands.add_parser(
        "check",
        help="play the house and report illegal moves, exceptions and slow turns",
        usage="%(prog)s [options] (BOT | -- COMMAND...)",
    )
    check.add_argument("target", metavar="BOT", nargs="?", help=TARGET_HELP)
    check.add_argument("--against", default="house-easy", metavar="HOUSE", help="(house-easy)")
    check.add_argument("--games", type=_count, default=2, metavar="N", help="of each variant (2)")
    check.add_argument("--move-ms", type=_count, default=3000, metavar="MS", help="clock (3000)")
    _add_engine(check)

    for command in (run, engine, check):
        purpose = "practise (gomoku)" if command is check else "accept challenges in (any)"
        text = f"a variant to {purpose}; repeatable"
        command.add_argument("--variant", action="append", default=[], metavar="SLUG", help=text)
        command.add_argument(
            "--on-failure",
            choices=["resign", "move"],
            default="resign",
            help="after an exception or an illegal answer: resign (the default), or play a legal "
            "move in the bot's place, also when it is late",
        )
    for command in (run, check):
        command.add_argument("--protocol", choices=PROTOCOLS, help="by default it is detected")
    for command in (run, engine, check, match):
        command.add_argument("-v", "--verbose", action="store_true", help="log in more detail")
    parser.set_defaults(verbose=False, protocol=None)

    split = arguments.index("--") if "--" in arguments else len(arguments)
    options, unknown = parser.parse_known_args(arguments[:split])
    options.command = arguments[split + 1 :]
    if options.action == "engine" and not options.command:
        engine.error("give the engine's command after --, as in: inarow-bot engine -- ./pbrain-x")
    if unknown or (options.command and options.action not in ("run", "engine", "check")):
        parser.error(f"unrecognized arguments: {' '.join(unknown or options.command)}")
    if options.action in ("run", "check") and bool(options.target) == bool(options.command):
        commands.choices[options.action].error("give either a bot's file, or a command after --")
    if options.command and options.action != "run":
        options.protocol = options.protocol or "gomocup"
    return options


def _add_match(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("first", metavar="A", help=TARGET_HELP)
    add("others", metavar="B", nargs="+", help="its opponent; the last fills any further seats")
    add("--variant", default=DEFAULT_VARIANT, metavar="SLUG", help="or its fields in JSON (gomoku)")
    add("--games", type=_count, default=10, metavar="N", help="changing seats (10)")
    add("--move-ms", type=_count, default=1000, metavar="MS", help="time for each move (1000)")
    add("--start-ms", type=_count, default=5000, metavar="MS", help="time to start up (5000)")
    add("--opening-stones", type=_whole, default=0, metavar="N", help="placed at random (0)")
    add("--seed", type=_whole, metavar="N", help="to repeat a match; by default a new one")
    add("--json", action="store_true", help="a line of JSON for each game; the rest to stderr")


def _add_submit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help="a source file, a folder or a zip")
    add("--player", metavar="NAME", help="the bot; needed unless you own just one")
    add("--tournament", metavar="EVENT", help="id or address; by default the bot's hosted event")
    add("--protocol", choices=PROTOCOLS, help="by default it is detected")
    add("--variant", metavar="SLUG", help="of the practice game; by default the event's")


def _add_playing(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--enter", action="append", default=[], metavar="EVENT", help="id or address; repeatable")
    add("--code", help="the invitation code of the event")
    add("--challenge", metavar="PLAYER", help="challenge to a rated game of the first --variant")
    add("--casual", action="store_true", help="make that challenge a casual one")
    add("--accept-rated", action="store_true", help="accept rated challenges too, from anyone")
    add(
        "--min-move-ms",
        type=_count,
        default=DEFAULT_MIN_MOVE_MS,
        metavar="MS",
        help="decline challenges whose clock allows less a move (%(default)s)",
    )
    add("--no-challenges", action="store_true", help="leave challenges unanswered")
    add("--bot-version", metavar="TEXT", help="the version to record with each new game")
    add("--max-games", type=_count, metavar="N", help="scheduled games to take at once")
    add("--workers", type=_count, default=1, metavar="N", help="turns to think on at once (1)")
    add(
        "--margin",
        type=_seconds,
        default=DEFAULT_MARGIN,
        metavar="SECONDS",
        help="time kept back from each move (%(default)s)",
    )
    add("--until-done", action="store_true", help="exit when its events and games are over")
    add("--finish-games", action="store_true", help="on Ctrl-C, play out the running games first")


def _add_engine(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("engine options").add_argument
    add(
        "--rules",
        type=_rules,
        default=["freestyle"],
        metavar="RULE,...",
        help=f"the rules that the engine knows, of {', '.join(RULE_CODES)} (freestyle)",
    )
    add("--memory", type=_mebibytes, default=350, metavar="MIB", help="its memory limit (350)")
    add(
        "--info",
        type=_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a further INFO setting, such as thread_num=2; repeatable",
    )


def _count(text: str) -> int:
    if not text.isdecimal() or _whole(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _whole(text: str) -> int:
    if not text.isdecimal() or len(text) > 15:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of up to 15 digits")
    return int(text)


def _mebibytes(text: str) -> int:
    most = LARGEST_NUMBER // 2**20
    if (wanted := _count(text)) > most:
        print(
            f"inarow-bot: sending --memory {most}, the most that fits 32 bits. If the engine "
            f"reads larger numbers, use --info max_memory={wanted * 2**20}.",
            file=sys.stderr,
        )
    return min(wanted, most)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+", text) or math.isinf(float(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds, such as 0.5")
    return float(text)


def _rules(text: str) -> list[str]:
    # Gomocup calls the exact-five rule "standard".
    rules = [rule.strip().replace("standard", "exact") for rule in text.lower().split(",")]
    if unknown := [rule for rule in rules if rule not in RULE_CODES]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(RULE_CODES)}")
    return rules


def _setting(text: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"(\w+)=([^\r\n]+)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    if re.fullmatch(r"-?[0-9]+", found[2]) and abs(float(found[2])) > LARGEST_NUMBER:
        print(
            f"inarow-bot: {text} does not fit 32 bits, which stops some engines.", file=sys.stderr
        )
    return found[1].lower(), found[2]
