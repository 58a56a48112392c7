"""Reading matrix.txt, which explains its own notation, and trying its lines."""

import re
from pathlib import Path
from string import Template
from typing import NamedTuple
from urllib.parse import urlsplit

import yaml

from games.sockets import admission
from tests.guards.world import CALLERS, LIKE_OTTO, Answer
from web.refusals import Refusal


class Line(NamedTuple):
    who: str
    verb: str
    address: str
    body: str
    # What follows the six letters, such as `+h-j`.
    unlike_otto: str = ""

    def __str__(self):
        return f"{self.verb} {self.address} {self.body}".strip()

    @property
    def method(self):
        return "POST" if self.verb in ("ASK", "WRITE") else self.verb

    @property
    def expected(self):
        """A letter or a dot for each of CALLERS, those who are like otto included."""
        works = set(self.who)
        if "o" in works and self.unlike_otto != "-":
            works |= set(LIKE_OTTO)
        for sign, letters in re.findall(r"([+-])(\w+)", self.unlike_otto):
            assert set(letters) <= set(LIKE_OTTO), self
            works = works | set(letters) if sign == "+" else works - set(letters)
        return "".join(caller if caller in works else "." for caller in CALLERS)

    def filled(self, names):
        """The address and the body, with each `$name` replaced."""
        quoted = {name: repr(value) for name, value in names.items()}
        body = yaml.safe_load(Template(self.body).substitute(quoted)) or {}
        return Template(self.address).substitute(names), body

    def ask(self, world, client, caller, names=None):
        address, body = self.filled(names or world.names)
        if self.verb == "SOCKET":
            return _open_socket(address, world.headers(caller, by_token=False))
        return world.ask(client, caller, self.method, address, body)

    def must_write(self):
        """A page answers 200 or 302 whatever became of a form, so only its effect tells."""
        return self.verb == "WRITE" or (self.verb == "POST" and not self.address.startswith("/api"))


def _open_socket(address, headers):
    url = urlsplit(address)
    assert admission.ROUTE.fullmatch(url.path)
    try:
        ticket = admission.admit({"path": url.path, "query_string": url.query.encode()}, headers)
    except Refusal as refusal:
        return Answer(refusal.status, refusal.detail, refused=True, wrote=False)
    return Answer(101, " ".join(ticket.views), refused=False, wrote=False)


def _expand(address):
    choice = re.search(r"\{([^{}]*)\}", address)
    if not choice:
        return [address.replace("~", "/api/v1")]
    head, tail = address[: choice.start()], address[choice.end() :]
    return [whole for part in choice[1].split(",") for whole in _expand(head + part + tail)]


def _read():
    for text in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if text and not text.startswith("#"):
            who, verb, address, *body = text.split(maxsplit=3)
            for each in _expand(address):
                yield Line(who[:6], verb, each, "".join(body), who[6:])


LINES = list(_read())
