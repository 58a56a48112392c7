import gc
import itertools
import time as system_time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, settings
from rest_framework.test import APIClient

from config.celery import app
from games.house import native, preparation
from players.models import Player
from players.services.tokens import issue_token
from tests.harness import ROOT, missing
from tests.harness.site import Site
from tests.workers import Workers
from web import time

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    text = "leave out the browser tests, and those that run alike whichever database is chosen"
    parser.addoption("--second-pass", action="store_true", help=text)


def pytest_sessionstart():
    """The first run on a machine compiles house-strong here, so that no test waits for it."""
    with ThreadPoolExecutor() as pool:
        pool.map(native.compile_if_missing, preparation.PROGRAMS)


def pytest_collection_modifyitems(config, items):
    if config.getoption("second_pass"):
        config.hook.pytest_deselected(items=[item for item in items if not _in_second_pass(item)])
        items[:] = filter(_in_second_pass, items)


def pytest_collection_finish():
    """As `inarow serve` does, so that no collection walks the modules and the tests again."""
    gc.freeze()
    gc.set_threshold(5000, 5, 20)


def _in_second_pass(item):
    if item.get_closest_marker("first_pass_only") or "browser" in item.fixturenames:
        return False
    on_a_site = any(name.endswith("site") for name in item.fixturenames)
    on_a_database = "django_db_setup" in item.fixturenames or item.get_closest_marker("django_db")
    return bool(on_a_site or on_a_database or item.get_closest_marker("starts_a_site"))


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data that stands beside the checkout."""
    folder = ROOT.parent / "shared"
    return folder if (folder / "reference").is_dir() else missing("the ../shared folder")


@pytest.fixture
def settle(db):
    """`settle()` does what the workers would; see tests.workers.Workers."""
    with app.connection_for_write() as broker:
        yield Workers(broker.default_channel)


@pytest.fixture
def make_player(db):
    numbers = itertools.count(1)

    def make(name=None, kind="human", organiser=False, **fields):
        name = name or f"player{next(numbers)}"
        return Player.objects.create(name=name, kind=kind, is_organiser=organiser, **fields)

    return make


@pytest.fixture
def api(db):
    """`api(player)` is a test client with that player's token; `api()` has none."""

    def make(player=None):
        client = APIClient()
        if player:
            client.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(player)}")
        return client

    return make


class FrozenClock:
    def __init__(self):
        self.seconds = float(int(system_time.time()))

    def advance(self, seconds):
        self.seconds += seconds


@pytest.fixture
def now(monkeypatch):
    """Stop the site's clock (web.time); `now.advance(seconds)` moves it."""
    clock = FrozenClock()
    monkeypatch.setattr(time, "_read", lambda: clock.seconds)
    return clock


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A running site that tests share: give your accounts names of their own."""
    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture
def fresh_site(tmp_path):
    """An empty running site, which the test may kill and restart."""
    with Site(tmp_path / "site") as running:
        yield running
