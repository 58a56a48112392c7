"""A keeper's list, and an event that counts in it."""

import pytest

from tests.ratings.lists.kept import FEDERATION, Kept
from tests.tournaments.events import ok


@pytest.fixture
def kept(api, settle, make_player, now):
    return Kept(api, settle, make_player("olga", organiser=True))


@pytest.fixture
def cup(kept, make_player):
    """Liis, Urmo and a newcomer. Only the newcomer's win over Liis is an upset."""
    ok(kept.upload(FEDERATION))
    make_player("p1", display_name="Liis Kaldmaa")
    make_player("p2", display_name="U. Vesk", federation_id="102")
    make_player("p3", display_name="Nia New", country="FIN")
    cup = kept.event(3, rated=False).start()
    cup.beat("p1", "p2"), cup.beat("p3", "p1")
    cup.put(cup.between("p2", "p3"), "1-0 forfeit")
    return cup
