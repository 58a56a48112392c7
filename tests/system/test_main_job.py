"""Eight bot processes play a double round robin and a knockout, however inarow was installed."""

import io
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from tests.harness import ROOT, missing
from tests.harness.site import FROM_CHECKOUT, SUITE_POSTGRES, Site
from tests.languages.catalogues import TRANSLATED, path_of
from tests.system import contest

BOTS = 8
# Unseeded entries go by rating, which the league is already changing as the cup starts.
SEEDS = {f"bot{number}": number + 1 for number in range(BOTS)}


def run(*command):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stdout + done.stderr


def install(folder, *what):
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    run(*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", *what)
    return [str(folder / "bin" / "inarow")]


def from_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder / "dist", ROOT)
    [wheel] = (folder / "dist").iterdir()
    compiled = {path_of(code).with_suffix(".mo").relative_to(ROOT) for code in TRANSLATED}
    with zipfile.ZipFile(wheel) as archive:
        assert {Path(name) for name in archive.namelist() if name.endswith(".mo")} == compiled
    return install(folder / "env", f"{wheel}[scale]" if SUITE_POSTGRES else wheel)


def from_git_url(folder):
    if not (ROOT / ".git").exists():
        missing("a git checkout")
    # The wheel's test installs the dependencies; this one borrows ours, which is quicker.
    command = install(folder / "env", "--no-deps", f"git+{ROOT.as_uri()}")
    packages = next((folder / "env").glob("lib/*/site-packages"))
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return command


@pytest.fixture(
    params=[
        "checkout",
        pytest.param("wheel", marks=pytest.mark.first_pass_only),
        pytest.param("git", marks=pytest.mark.first_pass_only),
    ]
)
def installed_site(request, tmp_path):
    installers = {"checkout": lambda _: FROM_CHECKOUT, "wheel": from_wheel, "git": from_git_url}
    with Site(tmp_path / "site", command=installers[request.param](tmp_path), webs=2) as site:
        yield site


def test_bots_play_two_events_and_their_ratings_move(installed_site):
    site = installed_site
    breaks = ["wins", "sonneborn_berger"]
    league = contest.create(site, {"format": "round_robin", "cycles": 2, "tiebreaks": breaks})
    cup = contest.create(site, {"format": "single_elimination", "third_place": True})
    with contest.contestants(site, BOTS, [league, cup]):
        for name, seed in SEEDS.items():
            site.organiser.patch(
                f"tournaments/{cup}/entries/{name}/", json={"seed": seed}
            ).raise_for_status()
        for event in league, cup:
            assert site.organiser.post(f"tournaments/{event}/start/").is_success
        for event in league, cup:
            contest.finish(site, event)

    table, figures = contest.check_round_robin(site, league, BOTS, cycles=2)
    for row in table:
        ahead = sum(figures(other["player"]) > figures(row["player"]) for other in table)
        assert row["rank"] == ahead + 1
    check_knockout(site, cup)
    contest.check_ratings(site)
    site.run("verify")
    pages = ["", f"tournaments/{league}/", f"tournaments/{cup}/", "players/bot0/", "api/v1/docs/"]
    pages += ["manual/bots/", "manual/changelog/", "manual/images/game-phone.png"]
    for page in [*pages, "static/css/site.css"]:
        assert site.api().get(f"{site.url}/{page}").status_code == 200
    archive = site.api().get(f"{site.url}/manual/inarow_bot.zip").content
    client = zipfile.ZipFile(io.BytesIO(archive))
    assert {"pyproject.toml", "README.md", "src/inarow_bot/_command/main.py"} <= set(
        client.namelist()
    )
    assert {"hatch_build.py", "src/inarow_bot/_rules/game.py"} <= set(client.namelist())
    assert "Traceback" not in site.log


def check_knockout(site, cup):
    api = site.organiser
    games = {game["id"]: game for game in contest.everything(api, "games/", tournament=cup)}
    matches = contest.everything(api, f"tournaments/{cup}/matches/")
    places, alive = {}, set(SEEDS)
    for match in sorted(matches, key=lambda m: (m["bracket"] != "main", m["round"])):
        total = Counter()
        for game_id in match["games"]:
            total.update(contest.scores(games.pop(game_id)))
        winner, loser = sorted(match["players"], key=lambda name: (-total[name], SEEDS[name]))
        assert match["winner"] == winner
        if match["bracket"] == "main":
            assert {winner, loser} <= alive
            alive.remove(loser)
            places |= {winner: 1, loser: {1: 5, 2: 3, 3: 2}[match["round"]]}
        else:
            assert places[winner] == places[loser] == 3
            places[loser] = 4
    assert (len(matches), len(alive), games) == (BOTS, 1, {})
    standings = contest.everything(api, f"tournaments/{cup}/standings/")
    assert {row["player"]: row["rank"] for row in standings} == places
