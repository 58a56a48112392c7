"""Results that wait for the other side's word."""

import pytest

from clubs.services import founding, recording

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


def test_a_recorded_game_is_mailed_only_while_it_waits_and_a_correction_is_told(
    make_player, p1, post, told
):
    olga, ada = make_player(organiser=True), make_player("ada")
    club = founding.create_club(olga, "Riverside")
    for player in (p1, ada):
        club.memberships.create(player=player)
    recording.void_game(ada, recording.record_game(ada, club, ada, p1, "draw"))
    assert told("p1") == []
    game = recording.record_game(ada, club, ada, p1, "1-0")
    [letter] = post(5)
    assert "ada asks you to confirm a game in Riverside" in letter["Subject"]
    assert "ada 1–0 p1" in letter.get_content()
    recording.confirm_game(p1, game)
    assert [(row["read"], row["moot"]) for row in told("p1")] == [(True, True)]
    assert told("ada") == []
    recording.correct_game(olga, game, result="0-1")
    for name in ("ada", "p1"):
        [row] = told(name, "club_correction")
        assert row["detail"].startswith("ada 0–1 p1")
