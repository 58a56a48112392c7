"""The engine as a manager runs it."""

import os
import subprocess
import sys
import threading
import tomllib

from games.house import native
from games.pbrain import search
from games.pbrain.protocol import COMPILING
from games.rules import BUILT_IN, Game
from tests.harness import ROOT
from tests.harness.servers import wait_until

# 7,7 makes a four and an open three, which is the quickest win.
FORCED_WIN = "4,7,1 5,7,1 6,7,1 7,5,1 7,6,1 3,7,2 0,0,2 14,0,2 0,14,2 14,14,2"
# The console scripts do no more than this.
LAUNCH = "import sys; from {} import {} as main; code = main(); "
LAUNCH += "sys.exit(code or 'django' in sys.modules)"


def run(folder, script, arguments, said, **variables):
    entry = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"][script]
    done = subprocess.run(
        [sys.executable, "-c", LAUNCH.format(*entry.split(":")), *arguments],
        input=said,
        capture_output=True,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT), "INAROW_DATA": "data"} | variables,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode("ascii").splitlines()


def test_it_plays_with_no_site_whatever_the_case_and_line_ends(tmp_path):
    stones = FORCED_WIN.replace(" ", "\r\n")
    said = (
        f"\ufeffabout\r\n\r\n  Start\t15 \rinfo TIMEOUT_TURN 60000\nboard\r\n{stones}\r\n"
        f"\r\ndone\r\nturn 8, 7\n\xe9{'x' * 100_000}\nTURN 99,99"
    )
    about, ok, first, second, unknown, error = run(tmp_path, "inarow", ["pbrain"], said.encode())
    assert about.startswith('name="inarow", version="')
    assert (ok, first) == ("OK", "7,7") and second in {"7,4", "7,8"}
    assert unknown == f"UNKNOWN command ?{'x' * 39}"
    assert error == "ERROR 99,99 is off the 15x15 board."
    assert not any(tmp_path.iterdir())


def test_end_stops_it_while_its_input_is_open():
    command = [sys.executable, "-m", "games.pbrain"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, cwd=ROOT) as engine:
        engine.stdin.write(b"BOARD\r\nEND\r\n")
        assert engine.wait(60) == 0


def test_the_first_run_plays_at_once_and_leaves_the_compiler_running(tmp_path):
    # In place of the compiler runs a program that waits for the engine to end.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        "if 'games.house.preparation' in sys.orig_argv:\n"
        "    for _ in range(1200):\n"
        "        if os.path.exists('ended'):\n"
        "            os.rename('ended', 'outlived')\n"
        "            break\n"
        "        time.sleep(0.05)\n"
        "    os._exit(0)\n"
    )
    variables = {"XDG_CACHE_HOME": str(tmp_path), "PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}"}
    said = b"START 15\nINFO timeout_turn 200\nBOARD\n0,0,2\n1,0,2\n2,0,2\n3,0,2\nDONE\nEND\n"
    assert run(tmp_path, "pbrain-inarow", [], said, **variables) == [COMPILING, "OK", "4,0"]
    (tmp_path / "ended").touch()
    wait_until((tmp_path / "outlived").exists, "the compiler")


def test_it_changes_over_to_the_compiled_search_when_that_is_ready(monkeypatch):
    finished, budgets = threading.Event(), []
    monkeypatch.setattr(native, "is_compiled", lambda program: finished.is_set())
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: finished.wait(60))
    monkeypatch.setattr(search, "choose_move", lambda *asked: budgets.append(asked[-1]))
    engine, game = search.Search(), Game(BUILT_IN["gomoku"])
    assert not engine.prepare(game.variant)
    engine.move(game, 0)
    finished.set()
    wait_until(lambda: engine.prepare(game.variant), "the search to load")
    engine.move(game, 0)
    assert budgets[0].nodes < search.WORTH_COMPILING < budgets[-1].nodes
