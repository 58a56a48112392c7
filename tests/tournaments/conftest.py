import json

import pytest

from tests.tournaments.events import Event


@pytest.fixture
def event(api, settle, make_player):
    """`event(players, stages, **options)`; each is checked by the audit when the test ends."""
    organiser, made = make_player("olga", organiser=True), []

    def make(players, stages, **options):
        made.append(Event(api, settle, organiser, players, stages, **options))
        return made[-1]

    yield make
    if made:
        made[-1].assert_sound()


@pytest.fixture
def online(event, now):
    """The same, for bots that play on the site."""

    def make(players, stages, **options):
        return event(players, stages, **{"venue": "online", "kind": "bot", **options})

    return make


@pytest.fixture(scope="session")
def reference(shared):
    return lambda name: json.loads((shared / "reference" / f"{name}.json").read_text())
