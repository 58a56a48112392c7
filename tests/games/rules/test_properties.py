import copy
import pickle
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import Game, IllegalMove, Variant
from tests.games.rules import naive
from tests.games.rules.variants import variants

seeds = st.randoms(use_true_random=True)


def snapshot(game):
    public = ("moves", "drop_outs", "to_move", "stones_left", "outcome")
    derived = game.board.rows(), game.legal_moves(), game.forbidden(), game.places()
    return [getattr(game, name) for name in public], derived


@settings(max_examples=250)
@given(variants(), seeds)
def test_games_agree_with_a_referee_that_rescans_the_board(variant, rng):
    game, stones = Game(variant), {}
    while not game.outcome:
        seat = naive.seat_of_stone(variant, len(stones))
        assert game.to_move == seat
        assert sorted(game.legal_moves() + game.forbidden()) == naive.open_cells(variant, stones)
        row, col = rng.choice(game.legal_moves())
        assert game.play(None if variant.gravity else row, col) == (seat, row, col)
        stones[row, col] = seat
        if lines := naive.winning_runs(variant, stones, seat):
            assert game.outcome[:2] == (seat, "line")
            assert game.outcome.line in lines
        elif not naive.open_cells(variant, stones):
            assert game.outcome == (None, "full_board", ())
        else:
            assert game.outcome is None or (variant.rule, seat) == ("renju", 1)


@settings(max_examples=120)
@given(variants(), seeds)
def test_any_mix_of_moves_undos_and_drop_outs_equals_its_replay(variant, rng):
    game = Game(variant)
    for _ in range(50):
        before, dice = snapshot(game), rng.random()
        try:
            if dice < 0.2:
                game.undo()
            elif dice < 0.24:
                game.drop_out(rng.randrange(variant.seats), "timeout")
            elif dice < 0.4 or game.outcome:
                game.play(rng.randint(-1, variant.height), rng.randint(-1, variant.width))
            else:
                game.play(*rng.choice(game.legal_moves()))
        except IllegalMove as error:
            assert snapshot(game) == before
            assert pickle.loads(pickle.dumps(error)).code == error.code
        replayed = Game.replay(variant, [move[1:] for move in game.moves], game.drop_outs)
        assert snapshot(replayed) == snapshot(game)


@settings(max_examples=60)
@given(variants(), seeds, st.sampled_from([copy.copy, copy.deepcopy, "pickle"]))
def test_a_copy_is_the_same_game_and_plays_on_alone(variant, rng, how):
    game = Game(variant)
    for _ in range(rng.randrange(1, 30)):
        if not game.outcome:
            game.play(*rng.choice(game.legal_moves()))
    before = snapshot(game)
    twin = pickle.loads(pickle.dumps(game)) if how == "pickle" else how(game)
    assert snapshot(twin) == before
    twin.undo()
    assert snapshot(game) == before
    game.undo()
    assert snapshot(twin) == snapshot(game)


@pytest.mark.parametrize("shape", [(3, 5), (5, 3), (4, 9), (3, 52), (52, 3)])
def test_renju_sees_no_further_than_the_margin_of_a_narrow_board(shape):
    variant = Variant(*shape, 5, "renju")
    for corner in product((0, variant.height - 1), (0, variant.width - 1)):
        assert Game(variant).play(*corner) == (0, *corner)


@settings(max_examples=25)
@given(seeds)
def test_the_list_of_forbidden_points_is_what_play_refuses(rng):
    game = Game(Variant(8, 8, 5, "renju"))
    while not game.outcome:
        refused = []
        for cell in sorted(game.legal_moves() + game.forbidden()):
            try:
                game.play(*cell)
                game.undo()
            except IllegalMove:
                refused.append(cell)
        assert game.forbidden() == refused
        game.play(*rng.choice(game.legal_moves()))
