import pytest

from clubs.services import founding, membership
from ratings.services.lists import publishing


@pytest.fixture
def olga(make_player):
    return make_player("olga", organiser=True)


@pytest.fixture
def club(olga):
    return founding.create_club(olga, "Riverside")


@pytest.fixture
def enrol(club, olga, make_player):
    """`enrol(name, role)` is a member whose account is their own."""

    def make(name, role="member", **fields):
        player = make_player(name, **fields)
        membership.join(player, club)
        membership.add_member(olga, club, player, role)
        return player

    return make


@pytest.fixture
def no_child(monkeypatch):
    """Work a list's figures out in the test's own process, which is much quicker."""
    monkeypatch.setattr(publishing, "run_in_child", lambda function, *args, **_: function(*args))
