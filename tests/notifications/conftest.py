from datetime import timedelta
from email import message_from_bytes, policy

import pytest

from players.models import Player
from players.tasks.mail import send_letters
from tests.players.test_mail_server import serve  # noqa: F401
from tests.tournaments.conftest import event, online  # noqa: F401
from tests.tournaments.events import ok
from tournaments.tasks.reminders import remind
from web import time


def in_hours(hours):
    return (time.now() + timedelta(hours=hours)).isoformat()


@pytest.fixture
def told(api):
    """`told(name, kind)` is that person's list, newest first."""

    def read(name, kind=None):
        rows = ok(api(Player.objects.get(name=name)).get("/api/v1/me/notifications/"))["results"]
        return [row for row in rows if kind in (None, row["kind"])]

    return read


class Post:
    """A real SMTP server. Calling this lets time pass, runs the sweeps and gives the new mail."""

    def __init__(self, mailbox, now):
        self.mailbox, self._now, self._seen = mailbox, now, 0

    def __call__(self, minutes=0):
        self._now.advance(60 * minutes)
        remind()
        send_letters()
        new, self._seen = self.mailbox.taken[self._seen :], len(self.mailbox.taken)
        return [message_from_bytes(each.as_bytes(), policy=policy.default) for each in new]


@pytest.fixture
def post(serve, now):  # noqa: F811
    return Post(serve(), now)


@pytest.fixture
def p1(make_player):
    """The first seed of any event, who can be mailed."""
    return make_player("p1", email="p1@example.org", email_confirmed=True)
