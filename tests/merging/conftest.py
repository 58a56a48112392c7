import pytest

from tests.merging.office import Office
from tests.ratings.conftest import club, short_steps  # noqa: F401
from tests.tournaments.events import assert_verifies


@pytest.fixture
def office(api, settle, club):  # noqa: F811
    """Whatever a test does with it, `inarow verify` must be clean at the end."""
    yield Office(api, settle, club)
    settle()
    assert_verifies()
