import pytest

from tests.tournaments.events import ok


@pytest.fixture
def played(event):
    """`played("p2 p1 p3")` is a finished round robin in which each beat all who follow them."""

    def make(order, **options):
        names, made = order.split(), event(0, "round_robin", **options)
        for name in names:
            made.do("entries", player=made.player(name).name)
        for match in made.start().matches():
            if len(seats := [names.index(name) for name in match["players"]]) == 2:
                ok(made.put(match, "1-0" if seats[0] < seats[1] else "0-1"))
        return made

    return make


@pytest.fixture
def series_of():
    """`series_of(events, **options)` is the address of a new series of their organiser's."""

    def make(events, **options):
        body = {"name": "Winter", "tournaments": [each.id for each in events], **options}
        return f"/api/v1/series/{ok(events[0].client.post('/api/v1/series/', body))['id']}/"

    return make
