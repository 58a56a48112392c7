from random import Random

import pytest

from games.rules import BUILT_IN, Game
from study.queries.positions import read_moves, step_names


def position(client, variant, moves="", **more):
    return client.get("/study/position/", {"variant": variant, "moves": moves, **more})


@pytest.mark.parametrize("slug", BUILT_IN)
def test_the_steps_of_any_game_read_back_as_that_game(slug):
    game, rng = Game(BUILT_IN[slug]), Random(slug)
    while not game.outcome and len(game.steps) < 30:
        if len(game.seats_in()) > 2 and len(game.moves) == 4:
            game.drop_out(1, "resignation")
        game.take(rng.choice([*game.legal_moves()[:9], *game.choices]))
        again = read_moves(",".join(step_names(game)), game.variant)
        assert (again.log, again.to_move) == (game.log, game.to_move)


@pytest.mark.parametrize(
    ("variant", "moves", "steps", "status"),
    [
        ("gomoku", "1. h8 i9\n2. g7", "h8 i9 g7", "White to move"),
        ("gomoku", "(;GM[4]SZ[15]PB[Ada];B[hh];W[ig])", "h8 i9", "Black to move"),
        ("connect4", "4453", "d1 d2 e1 c1", "Red to move"),
        ("connect6", "j10", "j10", "White to place two stones"),
        ("trio", "a1,out2", "a1 out2", "△ to move"),
        ("swap2", "h8,i9,g7,f6", "h8 i9 g7 white f6", "Black to move"),
        ("tictactoe", "a1,b1,a2,b2,a3", "a1 b1 a2 b2 a3", "X wins"),
    ],
)
def test_an_address_takes_whatever_can_be_pasted(client, db, variant, moves, steps, status):
    shown = position(client, variant, moves).json()
    assert (shown["steps"], shown["status"]) == (steps.split(), status)


def test_a_tap_without_a_script_drops_down_its_column(client, db):
    assert position(client, "connect4", "d1", cell="d6").json()["steps"] == ["d1", "d2"]


@pytest.mark.parametrize(
    ("variant", "moves", "code", "cause"),
    [
        ("gomoku", "h8,h8", "cell_taken", "Step 2, h8"),
        ("gomoku", "h8,z9", "out_of_range", "a1 to o15"),
        ("gomoku", "h8,pass,i9", "invalid_choice", "no passing"),
        ("gomoku", "h8,out1", "invalid_moves", "out1"),
        ("gomoku", "h8 ?", "invalid_moves", "found '?'"),
        ("gomoku", "h8" * 9000, "invalid_moves", "16,000 characters"),
        ("renju", "g8,a1,i8,a3,h7,a5,h9,a7,h8", "forbidden_move", "Step 9"),
        ("nothing", "", "unknown_variant", "nothing"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_moves_are_refused_with_their_cause(client, db, variant, moves, code, cause):
    refused = position(client, variant, moves)
    assert (refused.status_code, refused.json()["code"]) == (400, code)
    assert cause in refused.json()["detail"]
