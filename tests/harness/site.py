"""A real site: `inarow serve`, or its scaled-out processes, on a free loopback port."""

import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from functools import cache, cached_property
from pathlib import Path

import httpx
import pytest

from tests.harness import ROOT
from tests.harness.servers import Redis, free_port, new_database, wait_until

FROM_CHECKOUT = (sys.executable, str(ROOT / "manage.py"))
SUITE_POSTGRES = os.environ.get("INAROW_TEST_POSTGRES", "")
_NOT_INHERITED = ("INAROW_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
_SIGNING_IN = """
import sys
from django.core.management import call_command
for line in sys.stdin:
    call_command("signin", line.strip())
    sys.stdout.flush()
"""

# For tests of a scaled-out site, which `make test-scale` runs.
scaled_out_only = [
    pytest.mark.starts_a_site,
    pytest.mark.skipif(not SUITE_POSTGRES, reason="`make test-scale` runs it"),
]


@cache
def _migrated(postgres):
    """A database with its tables: its name on that server, or the bytes of a SQLite file."""
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, postgres=postgres, from_nothing=True)
        site.run("migrate", "--skip-checks")
        site.__exit__()
        if postgres:
            return site.env["DATABASE_URL"].rpartition("/")[2]
        with closing(sqlite3.connect(Path(folder, "data", "inarow.sqlite3"))) as database:
            return database.serialize()


class Site:
    """Embedded, unless `postgres` (a server's URL) is given or the suite runs on PostgreSQL."""

    def __init__(
        self,
        folder,
        *options,
        postgres=SUITE_POSTGRES,
        webs=1,
        workers=1,
        command=None,
        env=None,
        from_nothing=False,
    ):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.command = command or FROM_CHECKOUT
        # Creating the tables takes longer than most tests.
        ready_made = not (command or from_nothing)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
        # A search for puzzles would take a core from whatever is being tested or measured.
        self.env["INAROW_MAX_PUZZLES"] = "0"
        self.env |= {"INAROW_DATA": str(self.folder / "data"), **(env or {})}
        self.ports = [free_port() for _ in range(webs if postgres else 1)]
        self.urls = [f"http://127.0.0.1:{port}" for port in self.ports]
        self.url = self.urls[0]
        self.processes = {}
        self._cleanup = ExitStack()
        self._organiser = None
        mode = ["--web-only"] if postgres else []
        self.roles = {
            f"web{number}": ["serve", "--port", str(port), *mode, *options]
            for number, port in enumerate(self.ports)
        }
        if postgres:
            self.redis = self._cleanup.enter_context(Redis())
            template = _migrated(postgres) if ready_made and postgres == SUITE_POSTGRES else None
            database = new_database(postgres, template)
            self.env |= {"DATABASE_URL": database, "REDIS_URL": self.redis.url}
            self.roles |= {f"worker{n}": ["worker"] for n in range(workers)} | {"beat": ["beat"]}
        elif ready_made and not (self.folder / "data").exists():
            (self.folder / "data").mkdir(0o700)
            (self.folder / "data" / "inarow.sqlite3").write_bytes(_migrated(None))

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        self._cleanup.close()

    def start(self, *roles):
        for role in roles or self.roles:
            with (self.folder / "log").open("ab") as log:
                self.processes[role] = subprocess.Popen(
                    [*self.command, *self.roles[role]],
                    env=self.env,
                    cwd=self.folder,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
        for url in self.urls:
            wait_until(lambda url=url: self._answers(url), "the site")

    def _answers(self, url):
        ended = {role: p.returncode for role, p in self.processes.items() if p.poll() is not None}
        assert not ended, f"{ended}\n{self.log[-4000:]}"
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/healthz", verify=False, trust_env=False).status_code == 200
        return False

    def kill(self, *roles, how=signal.SIGKILL):
        """End these processes, or all, and give their exit codes."""
        ended = [self.processes.pop(role) for role in roles or list(self.processes)]
        for process in ended:
            process.send_signal(how)
        return [process.wait(60) for process in ended]

    def stop(self):
        return self.kill(how=signal.SIGINT)

    def restart(self):
        self.kill()
        self.start()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def run(self, *arguments, check=True):
        """Run another `inarow` command on this site."""
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, cwd=self.folder, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    @cached_property
    def _signer(self):
        command = [*self.command, "shell", "--no-imports", "-c", _SIGNING_IN]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen(command, env=self.env, cwd=self.folder, **pipes)
        return self._cleanup.enter_context(process)

    def signin_link(self, name):
        """What `inarow signin` prints. One process serves the site, as each start takes seconds."""
        print(name, file=self._signer.stdin, flush=True)
        link = self._signer.stdout.readline().strip()
        if not link:  # It has ended, and said why on standard error.
            del self._signer
        assert link, f"no sign-in link for {name}"
        return link

    def api(self, token=None):
        """An httpx client based at /api/v1/."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Plain HTTP on loopback: loading the certificate store would only cost time.
        options = {"headers": headers, "timeout": 60, "verify": False, "trust_env": False}
        client = httpx.Client(base_url=f"{self.url}/api/v1/", **options)
        client.token = token
        self._cleanup.callback(client.close)
        return client

    @property
    def organiser(self):
        """The API client of the organiser `boss`."""
        if self._organiser is None:
            self._organiser = self.api(self.run("account", "boss", "--organiser").stdout.strip())
        return self._organiser

    def account(self, name, kind="bot"):
        """A new account's API client, with `.name` and `.token`."""
        made = self.organiser.post("players/", json={"name": name, "kind": kind})
        assert made.status_code == 201, made.text
        client = self.api(made.json()["token"])
        client.name = name
        return client
