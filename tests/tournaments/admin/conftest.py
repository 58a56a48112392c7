import pytest

from players.models import Player
from tests.tournaments.admin.desk import Desk


@pytest.fixture
def desk(event, settle):
    """The admin site, signed in as the organiser of the `event` fixture's events."""
    return Desk(Player.objects.get(name="olga"), settle)
