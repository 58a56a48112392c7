from random import Random

import pytest

from games.house.engines.pattern import PatternEngine
from games.house.opinion import opinion
from games.house.review import estimates, review
from games.rules import BUILT_IN, Game, Variant
from tests.games.rules.variants import named, steps

PROVED = {"win": 1, "draw": 0.5, "loss": 0}
NODES = 20_000

pytestmark = pytest.mark.usefixtures("compiled")


def after(slug, names):
    return Game.replay(BUILT_IN[slug], named(names, BUILT_IN[slug]))


def random_game(slug, length):
    game, rng = Game(BUILT_IN[slug]), Random(slug)
    middle = game.variant.height // 2, game.variant.width // 2
    while not game.outcome and len(game.steps) < length:
        near = sorted(
            game.legal_moves(), key=lambda at: abs(at[0] - middle[0]) + abs(at[1] - middle[1])
        )
        game.take(rng.choice([*near[:20], *game.choices]))
    return game


@pytest.mark.parametrize("slug", ["renju", "connect4", "connect6", "trio", "renju-taraguchi"])
@pytest.mark.parametrize("length", [0, 3, 16])
def test_an_opinion_is_legal_ordered_and_agrees_with_its_proofs(slug, length):
    game = random_game(slug, length)
    before = game.steps
    found = opinion(game, 300)
    assert game.steps == before
    assert found.best or game.outcome
    worths = [one.estimate for one in found.best]
    assert worths == sorted(worths, reverse=True)
    for one in (found, *found.best):
        if one.value in PROVED:
            assert one.estimate == PROVED[one.value]
        elif one.estimate is not None:
            assert 0 < one.estimate < 1
    for one in found.best:
        Game.replay(game.variant, [*before, one.step])


@pytest.mark.parametrize(("slug", "names"), [("gomoku", "h8 i9"), ("swap2", "h8")])
def test_a_search_that_uses_up_its_share_is_hurried_though_time_remains(slug, names, monkeypatch):
    left, deepen = [1000], PatternEngine.deepen
    assert not opinion(after(slug, names), 300, lambda: left[0]).hurried

    def starved(*args):
        score = deepen(*args)
        left[0] *= 0.7
        return score

    monkeypatch.setattr(PatternEngine, "deepen", starved)
    assert opinion(after(slug, names), 300, lambda: left[0]).hurried


@pytest.mark.parametrize(
    ("slug", "names", "winner"),
    [
        ("gomoku", "h8 a1 i8 a15 j9 o1 j10 o15", 0),
        ("gomoku", "h8 a1 i8 a15 j8 o1 k8", 0),
        ("connect4", "d1 d2 e1 e2", 0),
        ("connect6", "j10 a1 s1 j11 j12 a19 s19 j13 k10 c1 q1", 0),
        ("trio", "b3 a1 f1 c3 a6 f6 d3 b6 e6", 0),
    ],
)
def test_a_proved_win_is_played_out_to_its_end(slug, names, winner):
    game = after(slug, names)
    found = opinion(game, NODES)
    assert (found.winner, found.estimate) == (winner, found.seat == winner)
    assert [game.play(row, col) for _, row, col in found.line] == found.line
    assert game.outcome.winner == winner


def test_the_only_drawing_moves_come_first():
    found = opinion(after("tictactoe", "a1"))
    assert (found.value, found.best[0].step) == ("draw", (1, 1))
    assert [one.value for one in found.best] == ["draw", "loss", "loss"]


def test_a_pass_is_answered_with_a_pass_where_all_else_loses():
    variant = Variant(15, 15, 5, passing=True)
    game = Game.replay(variant, steps("h8 a1 i8 a15 j8 o1 k8 o15 pass", variant))
    assert opinion(game, NODES).best[0] == ("pass", "draw", 0.5)


@pytest.mark.parametrize(
    ("variant", "names"),
    [
        (BUILT_IN["gomoku"], "h8 a1 i9 o1"),
        (BUILT_IN["connect6"], "j10 a1 s1 k11 k9 a19 s19"),
        (Variant(9, 7, 5, gravity=True), "e1 a1 e2 a2 d1 a3"),
    ],
)
def test_the_seat_that_wastes_its_stones_is_expected_to_lose(variant, names):
    game = Game.replay(variant, named(names, variant))
    assert estimates(game, ["unknown"] * len(game.moves))[-1] < 0.5
    assert opinion(game, NODES).estimate > 0.5


def test_a_games_estimates_keep_its_proofs_and_cover_a_procedure_and_a_pass():
    game = after("tictactoe", "b2 b1 a1 c3 a3 a2 c1")
    assert estimates(game, [one.after for one in review(game)]) == [0.5, 0, 1, 0, 1, 0, 1]
    variant = BUILT_IN["renju-soosyrv"]
    game = Game.replay(variant, steps("h8 h9 h10 white i9 2 black g9 j9 j9 a1 pass", variant))
    assert all(0 < estimate < 1 for estimate in estimates(game, ["unknown"] * 7))
    assert estimates(game, ["unknown"] * 6 + ["loss"], lambda: 0) == [None] * 6 + [0]


def test_a_seat_is_not_given_up_because_the_others_could_beat_it_together():
    game = after("trio", "c3 d4 c4 d3 e3 c2 b3 e4 a1")
    assert min(estimates(game, ["unknown"] * 9)) > 0.3
