import pytest

from games.house import native
from games.house.preparation import PROGRAMS


@pytest.fixture(scope="session")
def compiled():
    builds = [native.build(program) for program in PROGRAMS]
    assert all(build.ready(None) for build in builds)
