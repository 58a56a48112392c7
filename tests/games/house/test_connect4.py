"""The bitboard engine, against brute force late in the game and known values earlier."""

from functools import cache
from random import Random

import pytest

from games.house import Budget, choose_move, reference_step
from games.house.bitboards.zugzwang import NO_CEILING, ceiling
from games.house.engines.bitboard import BitboardEngine, score_of
from games.house.engines.choice import engine_for
from games.house.engines.solver import SHORT_WIN
from games.house.kernels import WON
from games.house.review import review
from games.rules import BUILT_IN, Game, Variant
from tests.games.house.oracle import late_position

CONNECT4 = BUILT_IN["connect4"]
# Even and odd sides, and the boards that fill the word: the widest, the tallest and the largest.
SIZES = [(7, 6), (4, 4), (5, 5), (6, 5), (9, 6), (7, 8), (15, 3), (3, 19)]
boards = pytest.mark.parametrize(
    "variant", [Variant(*size, 4, gravity=True) for size in SIZES], ids=map(str, SIZES)
)


def after(columns):
    game = Game(CONNECT4)
    for column in columns:
        game.play(None, int(column) - 1)
    return game


def empties(game):
    return game.variant.width * game.variant.height - len(game.moves)


def move_values(game, known):
    """Plain minimax on the referee. A win is worth the cells that are empty before its stone."""
    key = tuple(game.board.rows())
    if key not in known:
        values = known[key] = {}
        for cell in game.legal_moves():
            game.play(*cell)
            if game.outcome:
                values[cell] = 0 if game.outcome.winner is None else empties(game) + 1
            else:
                values[cell] = -max(move_values(game, known).values())
            game.undo()
    return known[key]


@cache
def endings(variant):
    """Quiet positions with about ten empty cells, each with the values of its moves."""
    rng, found = Random(1), []
    while len(found) < 8:
        game, left = Game(variant), rng.choice([9, 10]) - variant.width // 9
        while empties(game) > left and not game.outcome:
            game.play(*rng.choice(BitboardEngine(game).candidates(rng)))
        if not game.outcome:
            found.append((game, move_values(game, {})))
    return found


@boards
@pytest.mark.parametrize("native", [False, True], ids=["interpreted", "compiled"])
def test_endings_have_the_values_of_brute_force(compiled, variant, native):
    for game, values in endings(variant):
        engine, best = BitboardEngine(game, native), max(values.values())
        scores = {cell: score_of(value) for cell, value in values.items()}
        assert engine.rate(list(values), Budget(), 1) == scores
        moves = engine.candidates(Random(0))
        assert engine.deepen(moves, Budget(), 1) == scores[moves[0]] == score_of(best)
        assert (
            engine.deepen(moves, Budget(), 1, range(10, 11)) == scores[moves[0]] == score_of(best)
        )
        proof = engine.prove(engine.seat, Budget(), 1)
        assert proof.wins == (best > 0) == (values.get(proof.move) == best)
        assert engine.prove(1 - engine.seat, Budget(), 1).wins == (best < 0)
        for cell, value in values.items():
            if value < empties(game):
                assert engine.prove(engine.seat, Budget(), 1, after=cell).wins == (value > 0)
                assert engine.prove(1 - engine.seat, Budget(), 1, after=cell).wins == (value < 0)


def test_the_rules_of_zugzwang_claim_nothing_false():
    claims = set()
    for size in SIZES[:4]:
        for start, _ in endings(Variant(*size, 4, gravity=True)):
            game, known, rng = Game.replay(start.variant, start.steps), {}, Random(0)
            while not game.outcome:
                engine = BitboardEngine(game)
                at, solver = engine.position, engine.solver
                most = ceiling(engine.state, at.mine, at.taken, solver.danger(at), at.empties)
                if most != NO_CEILING and not solver.wins_at_once(at):
                    assert max(move_values(game, known).values()) <= most
                    claims.add((most, at.empties % 2))
                game.play(*rng.choice(engine.candidates(rng)))
    assert claims == {(0, 0), (0, 1), (-1, 0), (-1, 1)}


# Pascal Pons's solver gave the value of each move. The stones are by column, from 1.
KNOWN = [
    ("43335336545557", [0, 0, 0, -3, 0, -3, 4]),
    ("73457533557753", [-1, -3, -3, -15, -3, 0, 4]),
    ("61456646611544", [6, 6, 6, 4, -7, 8, 6]),
    ("53333555341444", [-11, -7, -11, -11, -5, -11, -11]),
]


@pytest.mark.parametrize(("columns", "values"), KNOWN)
def test_strong_plays_the_best_move_at_14_stones(compiled, columns, values):
    game = after(columns)
    rated = engine_for(game, Budget()).rate(game.legal_moves(), Budget(), 1)
    assert {col: score for (_, col), score in rated.items()} == dict(
        enumerate(map(score_of, values))
    )
    _, col = choose_move("house-strong", game, 0, Budget(20_000_000))
    assert values[col] == max(values)


@boards
def test_compiled_and_interpreted_kernels_visit_the_same_positions(compiled, variant):
    game, results = late_position(variant, Random(2), variant.width * variant.height - 2), []
    for native in (False, True):
        engine, budget = BitboardEngine(game, native), Budget(1500)
        moves = engine.candidates(Random(0))
        results.append((engine.deepen(moves, budget, 0.9), moves, budget.nodes))
    assert results[0] == results[1]


def test_of_several_draws_strong_takes_the_one_with_most_wrong_replies(compiled):
    game = after(KNOWN[0][0])
    draws = [cell for cell in game.legal_moves() if KNOWN[0][1][cell[1]] == 0]
    risks = {}
    for cell in draws:
        game.play(*cell)
        scores = engine_for(game, Budget()).rate(game.legal_moves(), Budget(), 1).values()
        plausible = [score for score in scores if score >= score_of(SHORT_WIN - empties(game))]
        risks[cell] = sum(score < 0 for score in plausible) / len(plausible)
        game.undo()
    draws.sort(key=risks.get)
    assert engine_for(game, Budget()).deepen(draws, Budget(), 1) == 0
    assert risks[draws[0]] == max(risks.values()) > min(risks.values())


def test_sharing_entries_with_mirror_images_saves_work_and_changes_no_value(compiled):
    game, scores, spent = Game(Variant(6, 4, 4, gravity=True)), [], []
    for shared in (True, False):
        engine, budget = BitboardEngine(game, compiled=True), Budget(10**8)
        engine.state.mirrored &= shared
        scores.append(engine.rate(game.legal_moves(), budget, 1))
        spent.append(10**8 - budget.nodes)
    assert scores[0] == scores[1]
    assert spent[0] < 0.7 * spent[1]


def test_a_proof_that_runs_out_claims_nothing_and_spoils_no_later_one(compiled):
    columns, values = KNOWN[0]
    engine = BitboardEngine(after(columns), compiled=True)
    for nodes in (0, 10, 1000):
        assert engine.prove(engine.seat, Budget(nodes), 1).wins is None
    assert engine.deepen(engine.candidates(Random(0)), Budget(), 1) == score_of(max(values))


def test_a_reference_is_not_swayed_by_what_was_searched_before(compiled):
    def game():
        played = after("12")
        while not played.outcome:
            played.play(*reference_step("house-strong", played, "0"))
        return played.moves

    assert game() == game()


def test_an_unsolved_opening_is_judged(compiled):
    engine = engine_for(Game(CONNECT4), Budget())
    scores = engine.rate([(5, 0), (5, 3)], Budget(100_000), 1)
    assert -WON < scores[5, 0] < scores[5, 3] < WON
    assert reference_step("house-strong", Game(CONNECT4), "0") == (5, 3)


def test_a_review_settles_all_from_14_stones_on_however_few_its_nodes(compiled):
    columns, values = KNOWN[0]
    game = after(columns)
    game.play(None, values.index(min(values)))
    while not game.outcome:
        game.play(*reference_step("house-strong", game, "0"))
    remarks = review(game, nodes=10)[14:]
    assert "unknown" not in {value for remark in remarks for value in (remark.before, remark.after)}
    assert (remarks[0].mark, remarks[0].proved) == ("missed_win", True)
    assert values[remarks[0].line[0][1]] == max(values)
    assert Game.replay(CONNECT4, [*game.steps[:14], *remarks[0].line]).outcome.winner == 0


@pytest.mark.parametrize(
    "variant",
    [
        Variant(8, 7, 4, gravity=True),
        Variant(3, 20, 4, gravity=True),
        Variant(7, 6, 4),
        Variant(7, 6, 5, gravity=True),
        Variant(7, 6, 4, "exact", gravity=True),
        Variant(7, 6, 4, gravity=True, seats=3),
        Variant(7, 6, 4, gravity=True, stones_per_turn=2),
    ],
)
def test_other_variants_are_left_to_other_searches(variant):
    assert not isinstance(engine_for(Game(variant), Budget(0)), BitboardEngine)
