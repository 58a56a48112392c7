"""A site that any release stored opens whole today, and play goes on in it."""

import json
import lzma

import pytest

from tests.harness.servers import wait_until
from tests.harness.site import SUITE_POSTGRES, Site
from tests.releases.record import FOLDER, PASSWORD
from tests.system import contest
from tests.system.test_play import move

RELEASES = ["0.1.0"]
TICKING = {"time_ms", "move_time_ms"}


def part_of(today, then):
    """Today's answer without the fields and rows that were added since."""
    if isinstance(today, dict) and isinstance(then, dict):
        return {k: then[k] if k in TICKING else part_of(today.get(k), then[k]) for k in then}
    if isinstance(today, list) and isinstance(then, list):
        return [part_of(*pair) for pair in zip(today, then, strict=False)]
    return today


@pytest.mark.starts_a_site
@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_site_opens_whole(release, tmp_path):
    notes = json.loads(lzma.decompress((FOLDER / f"{release}.json.xz").read_bytes()))
    database = tmp_path / ("backup" if SUITE_POSTGRES else "data/inarow.sqlite3")
    database.parent.mkdir(exist_ok=True)
    database.write_bytes(lzma.decompress((FOLDER / f"{release}.sqlite3.xz").read_bytes()))
    site = Site(tmp_path, from_nothing=True)
    if SUITE_POSTGRES:
        site.run("restore", database)
    with site:
        boss, bob = site.api(notes["tokens"]["boss"]), site.api(notes["tokens"]["bob"])
        for path, then in notes["answers"].items():
            assert part_of(boss.get(path).json(), then) == then, path

        browser = site.api()
        browser.get(f"{site.url}/signin/")
        form = {"username": "boss", "password": PASSWORD}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        assert browser.post(f"{site.url}/signin/", data=form).status_code == 302

        game = notes["running_game"]
        assert move(bob, game, 3, 0).json()["seats"][1]["time_ms"] > 3_000_000
        bob.post(f"games/{game}/resign/").raise_for_status()
        wait_until(lambda: game in boss.get("ratings/ledger/?player=bob").text, "its rating")
        matches = contest.everything(boss, f"tournaments/{notes['knockout']}/matches/")
        ready = next(match["id"] for match in matches if match["status"] == "ready")
        boss.put(f"matches/{ready}/results/", json={"results": ["1-0"]}).raise_for_status()
        site.run("verify")
