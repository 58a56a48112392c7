"""The routes, commands, flags, settings and names that the user docs show all exist."""

import ast
import inspect
import json
import re
import sys
from functools import cache

import django
import inarow_bot
import pytest
from django.urls import resolve
from inarow_bot._command import main as bot_cli

from config import cli
from games import rules
from tests.contract.published import offered
from tests.harness import ROOT

pytestmark = pytest.mark.first_pass_only

PAGES = {
    path.stem: path.read_text()
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if path.stem not in {"contributing", "performance"}
}
TEXT = "\n".join(PAGES.values())
PACKAGES = [
    "config",
    "clubs",
    "tournaments",
    "ratings",
    "study",
    "hosting",
    "games",
    "players",
    "web",
    "client/src",
]


def spans(text):
    """The code spans of some Markdown, and each line of its code blocks."""
    pieces = re.split(r"^ *```.*$", text, flags=re.MULTILINE)
    inline = [span for prose in pieces[::2] for span in re.findall(r"`+([^`]+)`+", prose)]
    return inline + [line.strip() for block in pieces[1::2] for line in block.splitlines()]


def first_cells(page, heading):
    """The code spans in the first column of the table whose first heading this is."""
    table = PAGES[page].partition(f"\n| {heading} |")[2].partition("\n\n")[0]
    cells = [re.split(r"(?<!\\)\|", row)[1] for row in table.splitlines()[2:]]
    assert cells, f"{page}.md has no table headed {heading}"
    return spans(" ".join(cells))


@cache
def source():
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    return [path.read_text() for path in paths if "migrations" not in path.parts]


def test_every_documented_route_is_served(client):
    served = {key[:2] for key in offered(client.get("/api/v1/schema/").json())}
    shown = {
        (found[1], found[2])
        for span in spans(TEXT)
        if (found := re.match(r"(GET|POST|PUT|PATCH|DELETE) (?:/api/v1/)?([\w/{}.-]+)", span))
    }
    assert len(shown) > 35

    def is_served(method, route):
        # The docs give an event's routes by their ends, as in `POST rounds/`.
        route = re.sub(r"\{\w+\}|[A-Z]{2,}", "{}", route)
        route = route.replace("export/{}", "export/{}.{}")
        wanted = {(method, route), (method, f"tournaments/{{}}/{route}")}
        return bool(wanted & served)

    assert sorted(route for route in shown if not is_served(*route)) == []


def test_every_documented_page_is_served():
    shown = {span.partition("?")[0] for span in spans(TEXT) if re.fullmatch(r"/[a-z]\S+", span)}
    # The pages on the sandbox name folders of the machine.
    shown = {span for span in shown if not re.match(r"/(etc|proc|tmp|usr)\b", span)}
    sockets = {address for address in shown if re.search(r"api/.*watch/|socket/", address)}
    assert len(shown - sockets) > 15
    for address in shown - sockets - {"/api/v1/"}:
        resolve(re.sub(r"[A-Z]{2,}", "abcdefgh", address))


@pytest.fixture
def help_of(monkeypatch, capsys):
    monkeypatch.setattr(django, "setup", lambda: None)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")

    def ask(program, command):
        monkeypatch.setattr(sys, "argv", [program, command, "--help"])
        with pytest.raises(SystemExit) as stopped:
            {"inarow": cli.main, "inarow-bot": bot_cli.main}[program]()
        assert stopped.value.code == 0, f"{program} has no command {command}"
        return capsys.readouterr().out

    return ask


def flags(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def test_every_documented_command_takes_its_documented_flags(help_of):
    lines = [span for span in spans(TEXT) if re.match(r"inarow(-bot)? [a-z]", span)]
    lines += [f"inarow {usage}" for usage in first_cells("operator", "command")]
    for command, page, heading in [
        ("inarow import-games", "records", "`inarow import-games FILE... --variant SLUG`"),
        ("inarow-bot run", "bots", "`inarow-bot run BOT`"),
        ("inarow-bot engine", "bots", "`inarow-bot run BOT`"),
        ("inarow-bot check", "bots", "`inarow-bot check BOT`"),
        ("inarow-bot submit", "bots", "`inarow-bot submit PATH`"),
        ("inarow-bot match", "offline", "`inarow-bot match A B`"),
        ("inarow-bot engine", "engines", "option"),
    ]:
        lines.append(" ".join([command, *first_cells(page, heading)]))
    assert len(lines) > 40
    for line in lines:
        assert flags(line) <= flags(help_of(*line.split()[:2])), line


def test_the_documented_settings_are_those_that_are_read():
    name = r"INAROW_[A-Z_]+|DATABASE_URL|REDIS_URL"
    read = {found for text in source() for found in re.findall(rf'\("({name})"', text)}
    assert set(re.findall(name, TEXT)) == read


def test_every_documented_code_and_field_is_in_the_source():
    """This covers what the schema leaves out: refusal codes, reasons, columns and metrics."""
    shown = {span for span in spans(TEXT) if re.fullmatch(r"[a-z]+(_[a-z0-9]+)+", span)}
    assert len(shown) > 100
    words = {word for text in source() for word in re.findall(r"\w+", text)}
    # The source puts these names together from parts, or passes them on to Redis's client.
    words |= {f"{start}_{word}" for start in ("first", "invalid") for word in words}
    words |= {f"{word}_total" for word in words if word.startswith("inarow_")}
    assert shown - words - {"ssl_certfile", "ssl_keyfile"} == set()


def test_every_file_and_module_that_the_docs_name_exists():
    shown = spans(TEXT + (ROOT / "docs" / "contributing.md").read_text())
    folders = "|".join([*PACKAGES, "tests", "templates"])
    # `games/` and `games/export.pgn` are routes, so only these kinds of file count.
    paths = {span for span in shown if re.fullmatch(rf"({folders})/[a-z_/]+\.(py|txt)", span)}
    modules = {found[1] for span in shown if (found := re.match(r"python -m ([\w.]+)", span))}
    assert len(paths) > 20 and modules
    for module in (name.replace(".", "/") for name in modules):
        paths.add(f"{module}/__main__.py" if (ROOT / module).is_dir() else f"{module}.py")
    assert sorted(path for path in paths if not (ROOT / path).exists()) == []


def assert_exists(usage, owners):
    """`usage` is a name, or a call whose arguments must be parameters, as in `game.play(row)`."""
    node = ast.parse(re.sub(r"=(?=[,)])", "=None", usage.replace("*, ", ""))).body[0].value
    target = getattr(node, "func", node.value if isinstance(node, ast.Subscript) else node)
    found = eval(ast.unparse(target), {}, owners)
    if isinstance(node, ast.Call):
        named = [argument.id for argument in node.args] + [key.arg for key in node.keywords]
        assert list(inspect.signature(found).parameters)[: len(named)] == named, usage


def attributes(thing):
    return {name: getattr(thing, name) for name in dir(thing)}


def test_the_documented_names_of_the_rules_library():
    public = {name: getattr(rules, name) for name in rules.__all__}
    for usage in first_cells("rules", "name"):
        assert_exists(usage, public)
    game = rules.Game(rules.BUILT_IN["gomoku"])
    for usage in set(first_cells("rules", "on a game")) - {"copy.copy(game)"}:
        assert_exists(usage, attributes(game))
    assert [name for name in public if not re.search(rf"\b{name}\b", PAGES["rules"])] == []


def test_the_documented_names_of_the_bot_library(monkeypatch):
    me = {"name": "ada", "max_games": 1}
    monkeypatch.setattr(inarow_bot.Client, "request", lambda *_, **__: me)
    public = {name: getattr(inarow_bot, name) for name in inarow_bot.__all__}
    assert {"Resign", "Unreachable", "Move", "Variant"} <= set(public)
    bot = inarow_bot.Bot(min, token="secret")
    for usage in first_cells("bots", "name"):
        assert_exists(usage, public | {"bot": bot})

    game = re.search(r"## A game\n\n```json\n(.*?)```", PAGES["api"], re.DOTALL)[1]
    position = inarow_bot.Position.from_json(json.loads(game))
    for usage in first_cells("bots", "attribute"):
        assert_exists(usage, attributes(position))
