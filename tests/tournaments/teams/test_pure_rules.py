import pytest

from tournaments.teams.boards import Board, break_tie, score, seat
from tournaments.teams.players import board_prizes


def boards(*results):
    """Each from the side of team 0."""
    return [Board(number, (0, 1), [text]) for number, text in enumerate(results, 1)]


def test_first_moves_alternate_and_a_short_team_leaves_the_bottom_empty():
    assert seat([[1, 2, 3], [7, 8]], 0) == {1: [1, 7], 2: [8, 2], 3: [3]}
    assert seat([[1, 2, 3], [7, 8]], 1) == {1: [7, 1], 2: [2, 8], 3: [3]}


def test_a_team_forfeits_only_if_nobody_came():
    mixed = [Board(1, (1, 0), ["1-0", "draw"]), Board(2, (0,))]
    results, outcome = score(mixed, games=2)
    assert (results, str(outcome)) == (("0-1", "draw", "1-0 forfeit", "1-0 forfeit"), "1-0")
    assert str(score([Board(1, (1,)), Board(2, (1,))], 1)[1]) == "0-1 forfeit"
    assert str(score([], 1)[1]) == "0-0 forfeit"
    assert score(boards("1-0", None), 1)[1] is None


@pytest.mark.parametrize(
    ("results", "decided"),
    [
        (("1-0", "draw", "0-1", "draw"), (0, "board_count")),  # 1 + 1 + 2 against 1 + 3 + 2
        (("0-1", "0-1", "1-0", "1-0"), (1, "board_count")),  # 7 against 3
        (("1-0", "0-1", "0-1", "1-0"), (1, "bottom_board")),  # 5 each; 1 : 2 without board 4
        (("draw", "draw"), None),
    ],
)
def test_a_level_match_goes_by_board_count_and_then_from_the_bottom(results, decided):
    assert break_tie(boards(*results), 1) == decided


def test_board_prizes_go_by_percentage_over_enough_played_games():
    played = [
        (1, [1, 2], ["1-0", "draw"]),
        (1, [1, 3], ["0-1"]),
        (2, [4, 2], ["1-0 forfeit"]),
        (2, [2, 4], ["1-0"]),
    ]
    table, needed = board_prizes(played, None)
    assert needed == 2
    assert [(s.board, s.rank, s.player, s.points, s.games) for s in table] == [
        (1, 1, 1, 1.5, 3),
        (1, 1, 2, 1.5, 3),
        (1, None, 3, 1, 1),
        (2, None, 4, 0, 1),
    ]
    assert board_prizes(played, 1)[0][0].player == 3
