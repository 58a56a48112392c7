"""The conversation, in this process, with a search that is told to move at once."""

import time
from copy import copy
from random import Random

import pytest

from games.pbrain.protocol import Brain, Line
from games.pbrain.search import Search
from games.rules import BUILT_IN, Game, Move
from games.rules.diagram import set_up


@pytest.fixture(scope="module")
def search():
    return Search()


@pytest.fixture
def talk(search):
    def talk(*lines, start="START 15"):
        said = []
        script = [*filter(None, [start]), "INFO timeout_turn 0", *lines]
        Brain((Line(text, time.monotonic()) for text in script), said.append, search).run()
        assert not start or said.pop(0) == "OK"
        return said

    return talk


def board(own, opponents, seed=None):
    stones = [f"{at},1" for at in own.split()] + [f"{at},2" for at in opponents.split()]
    if seed is not None:
        Random(seed).shuffle(stones)
    return ["BOARD", *stones, "DONE"]


FAR = ["0,14", "2,14", "4,14", "6,14", "8,14", "10,14", "12,14", "14,14"]
# 5,2 makes six in a row; only 9,8 makes five.
OVERLINE, FIVE = "2,2 3,2 4,2 6,2 7,2", "5,8 6,8 7,8 8,8"


def far(count):
    return " ".join(FAR[:count])


def test_a_game_goes_on_from_begin_and_turn(talk):
    first, second, refusal = talk("BEGIN", "TURN 0,0", "TURN 7,7")
    assert first == "7,7" and second not in {"7,7", "0,0"}
    assert refusal == "ERROR 7,7 is taken."


@pytest.mark.parametrize("seed", range(4))
def test_it_wins_or_blocks_whatever_the_order_and_number_of_stones(talk, seed):
    assert talk(*board(FIVE, f"4,8 {far(2 + seed)}", seed)) == ["9,8"]
    assert talk(*board(f"4,8 {far(seed)}", FIVE, seed)) == ["9,8"]


def test_x_is_the_column_of_a_rectangle(talk):
    wide = board("15,1 16,1 17,1 18,1", "14,1")
    assert talk(*wide, "TURN 1,6", start="RECTSTART 20,6") == [
        "19,1",
        "ERROR 1,6 is off the 20x6 board.",
    ]


@pytest.mark.parametrize(("rule", "move"), [(0, "5,2"), (1, "9,8"), (8, "5,2"), (9, "9,8")])
def test_an_overline_wins_only_where_the_rule_says_so(talk, rule, move):
    assert talk(f"INFO rule {rule}", *board(f"{OVERLINE} 4,8", FIVE)) == [move]


def test_caro_with_overlines_blocks_one_unless_it_can_win(talk):
    assert talk("INFO rule 8", *board(far(4), OVERLINE)) == ["5,2"]
    assert talk("INFO rule 8", *board(FIVE, f"4,8 {OVERLINE}")) == ["9,8"]


@pytest.mark.parametrize(("rule", "move"), [(1, "5,2"), (9, "9,8")])
def test_a_five_that_is_blocked_at_both_ends_does_not_win_caro(talk, rule, move):
    assert talk(f"INFO rule {rule}", *board("1,2 2,2 3,2 4,2 4,8", f"0,2 6,2 {FIVE}")) == [move]


@pytest.mark.parametrize("seed", range(4))
def test_in_renju_the_numbers_of_stones_tell_who_is_black(talk, seed):
    own = f"{OVERLINE} 4,8"
    assert talk("INFO rule 4", *board(own, f"{FIVE} {far(2)}", seed)) == ["9,8"]
    assert talk("INFO rule 4", *board(own, f"{FIVE} {far(3)}", seed)) == ["5,2"]


def test_after_passes_the_first_stone_is_blacks(talk):
    stones = board(f"{OVERLINE} 4,8", FIVE)[1:-1]
    assert talk("INFO rule 4", "BOARD", *stones, "DONE") == ["9,8"]
    assert talk("INFO rule 4", "BOARD", *reversed(stones), "DONE") == ["5,2"]


@pytest.mark.parametrize(
    ("rule", "opponents"), [(1, "1,2 2,2 3,2 4,2 5,2 6,2"), (4, "3,2 4,2 5,3 5,4 5,2 0,0")]
)
def test_a_five_or_a_foul_on_the_way_to_a_position_does_not_count(talk, rule, opponents):
    assert talk(
        f"INFO rule {rule}", *board(f"{FIVE} 0,12", f"{opponents} 4,8")[:-1], "14,0,1", "DONE"
    ) == ["9,8"]


def test_takeback_frees_the_points_and_keeps_the_colours(talk):
    position = board("4,8 0,0 0,14", FIVE)
    again = ["TAKEBACK 9,8", "TAKEBACK 8,8", "TURN 8,8"]
    assert talk(*position, *again) == ["9,8", "OK", "OK", "9,8"]
    assert talk("BEGIN", "TAKEBACK 7,7", "BEGIN") == ["7,7", "OK", "7,7"]


def test_restart_and_start_clear_the_board_and_keep_the_rule(talk):
    assert talk("BEGIN", "RESTART", "BEGIN", "START 9", "BEGIN") == [
        "7,7",
        "OK",
        "7,7",
        "OK",
        "4,4",
    ]
    assert talk("INFO rule 1", "RESTART", *board(f"{OVERLINE} 4,8", FIVE)) == ["OK", "9,8"]


@pytest.mark.parametrize(
    ("stones", "counts"),
    [
        ([], {3}),
        (["7,7", "8,7", "9,9"], {0, 1, 2}),
        (["7,7,2", "8,7,1", "9,9,2", "1,1,1", "5,5,2"], {0, 1}),
    ],
)
def test_swap2_is_answered_with_new_points(talk, stones, counts):
    [reply] = talk("INFO rule 1", "SWAP2BOARD", *stones, "DONE")
    points = [] if reply == "SWAP" else reply.split()
    assert len(set(points) - {stone[:3] for stone in stones}) == len(points) in counts


@pytest.mark.parametrize(
    ("stones", "swaps"), [("7,7 0,0 8,7 14,14 9,7", True), ("0,0 7,7 14,0 8,7 0,14", False)]
)
def test_swap2_takes_the_colour_that_is_far_ahead(talk, stones, swaps):
    said = talk("INFO timeout_turn 50", "SWAP2BOARD", *stones.split(), "DONE", "TURN 0,0")
    assert (said[0] == "SWAP") == swaps
    assert said[1] == "ERROR 0,0 is taken."


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["START"], "as in START 15"),
        (["START 4"], "does not fit"),
        (["START 53"], "from 3 to 52"),
        (["RECTSTART 9"], "the width and the height"),
        (["BEGIN"], "an empty board"),
        (["TURN 15,0"], "off the 15x15 board"),
        (["TURN -1,-1"], "off the 15x15 board"),
        (["TURN h8"], "not a point"),
        (["TAKEBACK 1,1"], "no stone on 1,1"),
        (["BOARD", "1,1,1", "1,1,2", "2,2,1", "DONE"], "1,1 is taken"),
        (["BOARD", "1,1,3", "DONE"], "x,y,1"),
        (["BOARD", "1,1", "DONE"], "x,y,1"),
        (["BOARD", "RESTART", "DONE"], "not a point"),
        (board("0,0", f"{FIVE} 9,8"), "a line has won"),
        (["SWAP2BOARD", "1,1", "DONE"], "0, 3 or 5"),
        (["INFO rule 2", "TURN 1,1"], "Rule 2 is not supported"),
    ],
)
def test_a_bad_command_draws_one_error_and_changes_nothing(talk, lines, cause):
    said = talk("BEGIN", *lines, "INFO rule 0", "TAKEBACK 7,7", "BEGIN")
    assert said[1].startswith("ERROR ") and cause in said.pop(1)
    assert said == ["7,7", "OK", "7,7"]


def test_nothing_is_played_before_start(talk):
    said = talk("BEGIN", "RESTART", "TURN 1,1", "BOARD", "1,1,2", "DONE", start=None)
    assert said == ["ERROR There is no board yet. Send START first."] * 4


def test_unknown_commands_and_settings(talk):
    assert talk("FOO bar", "INFO folder /a b", "INFO", "INFO time_left soon", "END", "BEGIN") == [
        "UNKNOWN command FOO",
        "MESSAGE Ignored INFO time_left: 'soon' is not a whole number.",
    ]


@pytest.mark.parametrize("rule", [0, 1, 4, 8, 9])
def test_the_last_point_is_played_and_a_full_board_refused(talk, rule):
    stones = [f"{x},{y},{1 + (x // 2 + y) % 2}" for x in range(5) for y in range(5)]
    start = f"INFO rule {rule}", "BOARD"
    assert talk(*start, *stones[1:], "DONE", *start, *stones, "DONE", start="START 5") == [
        "0,0",
        "ERROR The game is over: the board is full.",
    ]


def test_a_diagram_goes_on_as_the_game_that_led_to_it():
    rng, game = Random(3), Game(BUILT_IN["renju"])
    while not game.outcome:
        stones = rng.sample(game.moves, len(game.moves))
        diagram = copy(set_up(game.variant, stones, game.to_move))
        assert diagram.legal_moves() == game.legal_moves()
        cell = rng.choice([at for at in game.legal_moves() if max(at) < 10])
        assert diagram.play(*cell) == game.play(*cell) == Move(len(stones) % 2, *cell)
        assert diagram.outcome == game.outcome
