"""Starting, stopping, backing up and watching over a site."""

import json
import re
import resource
import sqlite3
from contextlib import closing

from tests.harness import missing
from tests.harness.servers import PostgreSQL, wait_until
from tests.harness.site import Site
from tests.system import contest
from tests.system.test_play import move, start


def play_a_rated_game(site, ada, bob):
    game_id = start(site, ada, bob, rated=True)
    for seq, cell in enumerate([0, 3, 1, 4, 2]):
        move((ada, bob)[seq % 2], game_id, seq, cell).raise_for_status()
    return game_id


def contents(site):
    wait_until(lambda: not contest.metric(site, "events_pending"))
    paths = ["games/", "ratings/", "ratings/ledger/", "tournaments/"]
    return [contest.everything(site.api(), path) for path in paths]


def test_the_demo_starts_signs_in_and_stops_cleanly(tmp_path):
    with Site(tmp_path, "--demo", postgres=None, from_nothing=True) as site:
        wait_until(lambda: "Ctrl-C" in site.log)
        assert "Made a new site" in site.log
        assert f"running at {site.url}/" in site.log
        link, event = re.search(r"link: (\S+)\n.*tournament: (\S+)", site.log).groups()
        spare = site.run("signin", "site-admin").stdout.strip()
        browser = site.api()
        assert "House Cup" in browser.get(event).text
        club = browser.get(re.search(r"a club: (\S+)", site.log)[1]).text
        assert ("Ines Marlow" in club, "Club evening" in club, "Ferris" in club) == (
            True,
            True,
            False,
        )
        browser.get(link)
        browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert browser.get(f"{site.url}/admin/").status_code == 200
        assert site.api().get(spare).status_code == 410
        assert "DEBUG" not in browser.get(f"{site.url}/no-such-page/").text
        wait_until(lambda: any(game["moves"] for game in contest.everything(browser, "games/")))
        assert (site.folder / "data" / "secret-key").stat().st_mode & 0o077 == 0

        second = site.run("serve", "--port", "0", check=False)
        assert (second.returncode, "already serving" in second.stderr) == (1, True)
        assert site.stop() == [0]
        alone = f"{(site.folder / 'data' / 'inarow.sqlite3').as_uri()}?immutable=1"
        with closing(sqlite3.connect(alone, uri=True)) as without_its_log:
            assert without_its_log.execute("SELECT 1 FROM django_session").fetchone()
        site.start()
        wait_until(lambda: site.log.count("Ctrl-C") == 2)
        assert site.log.count("one-time link") == site.log.count("Watch the demo") == 1
        assert "Traceback" not in site.log


def test_a_running_site_is_backed_up_and_carried_to_postgresql_and_back(tmp_path):
    backup = tmp_path / "site.backup"
    with Site(tmp_path / "embedded", postgres=None) as embedded, PostgreSQL(False) as database:
        ada, bob = embedded.account("ada"), embedded.account("bob")
        play_a_rated_game(embedded, ada, bob)
        running = start(embedded, ada, bob)
        contest.create(embedded, {"format": "swiss"}, description="Zoë's\tcup")
        before = contents(embedded)
        embedded.run("backup", backup)
        assert "already serving" in embedded.run("restore", backup, check=False).stderr
        embedded.kill()

        scaled = Site(tmp_path / "scaled", postgres=database.url)
        scaled.env["INAROW_DATA"] = embedded.env["INAROW_DATA"]
        hidden = scaled.run("serve", "--port", "0", check=False)
        assert (hidden.returncode, "holds a site. To move" in hidden.stderr) == (1, True)
        scaled.run("restore", embedded.folder / "data" / "inarow.sqlite3")
        with scaled:
            assert contents(scaled) == before
            assert move(scaled.api(ada.token), running, 0, 4).status_code == 200
            play_a_rated_game(scaled, scaled.account("cy"), scaled.account("di"))
            after = contents(scaled)
            scaled.run("backup", backup)
            assert "Stop them first" in scaled.run("restore", backup, check=False).stderr

        assert "DATABASE_URL is not set" in embedded.run("backup", backup, check=False).stderr
        assert "before-restore" in embedded.run("restore", backup).stdout
        embedded.start()
        assert contents(embedded) == after
        embedded.run("verify")


def test_a_bad_backup_is_refused_and_verify_finds_damage(tmp_path):
    backup, database = tmp_path / "site.backup", tmp_path / "data" / "inarow.sqlite3"
    with Site(tmp_path, postgres=None) as site:
        game_id = play_a_rated_game(site, site.account("ada"), site.account("bob"))
        contents(site)
        site.run("backup", backup)
    whole = backup.read_bytes()
    with closing(sqlite3.connect(backup)) as newer, newer:
        newer.execute("INSERT INTO django_migrations VALUES (999, 'games', '0999_later', '')")
    assert "newer inarow" in site.run("restore", backup, check=False).stderr
    backup.write_bytes(whole[: len(whole) // 2])
    assert "not a whole inarow backup" in site.run("restore", backup, check=False).stderr

    with closing(sqlite3.connect(database)) as live, live:
        live.execute("UPDATE games_game SET winner = 1")
    verified = site.run("verify", check=False)
    assert (verified.returncode, game_id in verified.stdout) == (1, True)


def test_a_full_disk_gives_a_clear_error_and_does_no_damage(tmp_path):
    if not hasattr(resource, "prlimit"):
        missing("Linux, to limit a running process")
    with Site(tmp_path, postgres=None) as site:
        ada, bob = site.account("ada"), site.account("bob")
        game_id = start(site, ada, bob, clock={"initial_ms": 600_000})
        move(ada, game_id, 0, 0).raise_for_status()
        server, unlimited = site.processes["web0"].pid, resource.RLIM_INFINITY
        # With this limit the database's log cannot grow by another page.
        full = (site.folder / "data" / "inarow.sqlite3-wal").stat().st_size
        resource.prlimit(server, resource.RLIMIT_FSIZE, (full, unlimited))
        for refused in move(bob, game_id, 1, 4), bob.post(f"games/{game_id}/resign/"):
            assert (refused.status_code, refused.json()["code"]) == (507, "disk_full")
        assert ada.get(f"games/{game_id}/").json()["moves"] == [[0, 0]]
        wait_until(lambda: ada.get(f"{site.url}/readyz").status_code == 503)

        resource.prlimit(server, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert move(bob, game_id, 1, 4).json()["moves"] == [[0, 0], [1, 1]]
        wait_until(lambda: ada.get(f"{site.url}/readyz").status_code == 200)
        site.run("verify")


def test_logs_are_json_and_hold_no_secret(tmp_path):
    with Site(tmp_path, env={"INAROW_LOG_JSON": "1", "INAROW_LOG_REQUESTS": "1"}) as site:
        token = site.organiser.token
        link = site.run("signin", "boss").stdout.strip()
        assert site.organiser.get(link).status_code == 200
        site.organiser.get("turns/")
        wait_until(lambda: "turns/" in site.log)
        records = [json.loads(line) for line in site.log.splitlines() if line.startswith("{")]
        assert {"path": "/api/v1/turns/", "status": 200}.items() <= records[-1].items()
        assert token not in site.log
        assert link.rstrip("/").rpartition("/")[2] not in site.log


def test_metrics_count_moves_and_show_the_queues(site):
    before = contest.metric(site, "moves_total")
    play_a_rated_game(site, site.account("metric-a"), site.account("metric-b"))
    assert contest.metric(site, "moves_total") >= before + 5
    assert contest.metric(site, 'queue_depth{queue="slow"}') >= 0
    assert contest.metric(site, "broker_up") == 1
