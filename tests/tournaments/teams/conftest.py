import pytest

from tests.tournaments.teams.league import League


@pytest.fixture
def league(api, settle, make_player):
    """`league(sizes, stages, boards=, reserves=, ...)`; the audit checks it when the test ends."""
    organiser, made = make_player("olga", organiser=True), []

    def make(sizes, stages="round_robin", boards=2, reserves=0, teams=None, **options):
        teams = {"boards": boards, "reserves": reserves, **(teams or {})}
        made.append(League(api, settle, organiser, sizes, stages, teams=teams, **options))
        return made[-1]

    yield make
    if made:
        made[-1].assert_sound()
