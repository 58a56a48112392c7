"""A real OpenID Connect provider on loopback, in a process of its own."""

import html
import itertools
import json
import re
import subprocess
import sys

import httpx

from tests.harness import ROOT
from tests.harness.servers import Server, accepts, wait_until

PASSWORD = "at the university"
CLIENT = {"client_id": "inarow", "client_secret": "a secret: with/odd+signs"}


class Provider(Server):
    def __init__(self):
        super().__init__()
        # Not the site's host name, so that a browser keeps their cookies apart.
        self.issuer = f"http://localhost:{self.port}/o"
        self.settings = {
            "OIDC_ISSUER": self.issuer,
            "OIDC_CLIENT_ID": CLIENT["client_id"],
            "OIDC_CLIENT_SECRET": CLIENT["client_secret"],
            "OIDC_NAME": "Example University",
        }
        self.env = {f"INAROW_{name}": value for name, value in self.settings.items()}
        self._numbers = itertools.count(1)

    def start(self):
        (self.folder / "client").write_text(json.dumps(CLIENT))
        command = [sys.executable, "-m", "tests.harness.provider_site", str(self.port), self.folder]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=ROOT, stderr=log)
        wait_until(lambda: accepts(self.port) or self.process.poll(), "the provider")
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.kill()
        self.process.wait()

    def person(self, email, *, id_token=None, userinfo=None, wrong_key=False, **claims):
        """A new username. `id_token` and `userinfo` change claims there only; None drops one."""
        username = f"person{next(self._numbers)}"
        claims = {"sub": username, "email": email, "email_verified": True, **claims}
        record = {
            "password": PASSWORD,
            "claims": {name: value for name, value in claims.items() if value is not None},
            "id_token": id_token or {},
            "userinfo": userinfo or {},
            "wrong_key": wrong_key,
        }
        (self.folder / f"{username}.json").write_text(json.dumps(record))
        return username

    def answer(self, address, username, allow=True):
        """Go to `address`, sign in and consent. Gives the address that leads back to the site."""
        login = {"username": username, "password": PASSWORD}
        with httpx.Client(follow_redirects=True, verify=False, trust_env=False) as browser:
            page = browser.get(address)
            page = browser.post(page.url, data=_hidden_fields(page) | login)
            form = _hidden_fields(page) | ({"allow": "Authorize"} if allow else {})
            return browser.post(page.url, data=form, follow_redirects=False).headers["Location"]


def _hidden_fields(page):
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in fields}
