from random import Random

import pytest

from games.house import LEVELS, Budget, choose_move
from games.house.engines.choice import engine_for
from games.house.judge import Judge
from games.house.levels import reflex_move
from games.house.review import review
from games.rules import BUILT_IN, Game, Variant
from games.rules.procedures.registry import PROCEDURES
from tests.games.rules.variants import legal_step, named, steps, with_procedure

STRONG = "house-strong"
JUDGING = ["house-easy", "house-medium", STRONG]
SWAP2 = BUILT_IN["swap2"]
PASSING = Variant(15, 15, 5, "renju", passing=True, fouls="lose")


def after(variant, text):
    return Game.replay(variant, steps(text, variant))


def step(level, game, seed=0):
    return choose_move(level, game, seed, Budget(30_000))


@pytest.mark.parametrize("name", PROCEDURES)
def test_every_level_plays_every_procedure_and_on_without_a_foul(name):
    for seed, level in enumerate(LEVELS):
        game, rng = Game(with_procedure(name, side=9)), Random(seed)
        while not game.outcome and len(game.moves) < 12:
            if game.starting_seats[game.to_move] == seed % 2:
                game.take(reflex_move(level, game, seed))
                assert not game.outcome or game.outcome.reason == "line"
            else:
                game.take(legal_step(game, rng))
        assert game.phase is None


@pytest.mark.parametrize(
    "variant", [Variant(3, 3, 3, opening="swap"), Variant(7, 6, 4, opening="swap2")]
)
def test_a_procedure_is_played_on_boards_that_need_the_other_search(variant):
    game = Game(variant)
    while not game.outcome:
        game.take(choose_move(STRONG, game, 0, Budget(200)))
    assert {"black", "white"} & set(game.steps)


@pytest.mark.parametrize("level", JUDGING)
@pytest.mark.parametrize(
    ("stones", "colour"),
    [("h8 a1 h9", "black"), ("a1 h8 o15", "white"), ("h8 a1 i8 add a15 h9", "black")],
)
def test_the_better_colour_is_taken(compiled, level, stones, colour):
    assert step(level, after(SWAP2, stones)) == colour


def test_proposals_vary_and_are_more_even_than_random_ones(compiled):
    def proposals(level):
        for seed in range(6):
            game = Game(SWAP2)
            while game.phase.step == "place":
                game.take(step(level, game, seed))
            yield game.steps

    def gaps(openings):
        return sum(abs(Judge(SWAP2, Random(0), Budget(20_000)).lead(one, 1)) for one in openings)

    own = set(proposals(STRONG))
    assert len(own) == 6
    assert gaps(own) < gaps(proposals("house-random")) / 2


@pytest.mark.parametrize("level", JUDGING)
def test_the_offer_that_is_worst_for_black_is_kept(compiled, level):
    rif = with_procedure("rif")
    for offers in ("g8 a1", "a1 g8"):
        assert [step(level, after(rif, f"h8 h9 i8 white i9 {offers}"))] == named("a1", rif)


def test_the_further_black_is_ahead_the_more_offers_are_declared(compiled):
    soosyrv = BUILT_IN["renju-soosyrv"]
    openings = ["h8 i9 f6 white h10", "h8 h9 i8 white a1"]
    even, lopsided = (int(step(STRONG, after(soosyrv, text))) for text in openings)
    assert even < lopsided == 8


def test_ten_offers_are_made_only_where_the_tenth_is_still_good(compiled):
    taraguchi = BUILT_IN["renju-taraguchi"]
    assert step(STRONG, after(taraguchi, "h8 white i9 black h7 white e11")) == "offer"
    assert step(STRONG, after(taraguchi, "h8 white i9 black f6 white h10")) != "offer"


@pytest.mark.parametrize("level", JUDGING)
def test_stones_keep_their_colours_after_a_pass(level):
    game = after(PASSING, "a1 h8 a3 i8 a5 j8 pass k8 pass")
    assert step(level, game) in named("g8 l8", PASSING)


@pytest.mark.parametrize("level", LEVELS)
def test_black_passes_when_every_empty_cell_is_a_foul(level):
    variant = Variant(6, 3, 5, "renju", passing=True, fouls="lose")
    game = after(variant, "a1 b2 b1 d2 c1 f2 e1 a3 f1 c3 a2 d3 c2 e3 e2 pass b3 f3")
    assert (game.to_move, game.legal_moves()) == (0, [])
    assert step(level, game) == "pass"


def test_strong_answers_a_pass_with_a_pass_only_when_it_is_lost(compiled):
    assert step(STRONG, after(PASSING, "h8 a1 i8 a3 j8 a5 k8 a7 pass")) == "pass"
    assert step(STRONG, after(PASSING, "h8 a1 i10 a3 l8 a5 pass")) != "pass"


def test_no_proof_rests_on_a_move_that_a_pass_could_avoid():
    for passing, settled in (False, False), (True, None):
        game = after(Variant(4, 4, 4, "exact", passing=passing), "a1 b1 b2 c3 d1 c2 c4 d4 a3 b3")
        assert engine_for(game, Budget(5000)).prove(0, Budget(5000), 1).wins is settled


def test_a_review_leaves_the_procedure_alone_and_judges_passes(compiled):
    variant = with_procedure("rif")
    game = after(variant, "h8 h9 i8 black a1 j8 o1 j8 a15 pass a13 k8 pass")
    game.drop_out(1, "resignation")
    remarks = review(game, nodes=20_000)
    assert [remark.cell for remark in remarks] == game.move_list
    assert {(r.before, r.after, r.mark) for r in remarks[:5]} == {("unknown", "unknown", None)}
    passed, reply = remarks[6:8]
    assert (passed.number, passed.mark, passed.before) == (7, "missed_win", "win")
    assert Game.replay(variant, [*game.steps[:9], *passed.line]).outcome.winner == 0
    assert reply.before != "loss" and (reply.after, reply.mark) == ("loss", "allowed_win")
    assert (remarks[-1].before, remarks[-1].after) == ("loss", "loss")


def test_a_review_marks_a_losing_foul():
    game = after(PASSING, "f8 a1 g8 a3 h10 a5 h9 a7 h8")
    last = review(game, nodes=200)[-1]
    assert game.outcome.reason == "foul"
    assert last.after == "loss" and last.mark and last.line[0] != last.cell
