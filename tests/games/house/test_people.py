from dataclasses import replace
from hashlib import sha256
from math import dist
from random import Random

import pytest

from games.house import LEVELS, Budget, choose_move, native, reference_step
from games.house.engines.choice import WORTH_COMPILING
from games.house.levels import reflex_move
from games.house.people.lines import lines_in
from games.house.people.person import Person
from games.rules import BUILT_IN, Game
from tests.games.rules.variants import named

GOMOKU, CONNECT4 = BUILT_IN["gomoku"], BUILT_IN["connect4"]
PEOPLE = ["house-modest", "house-fair", "house-keen", "house-sharp", "house-tough"]
FLAWLESS = Person(
    counts=2,
    counts_drops=2,
    misses_diagonal=0,
    misses_broken=0,
    misses_far=0,
    follows_plan=0,
    misjudges=0,
)
# White is on turn, with an open two of its own. Black's open three must be stopped on these cells.
THREES = {
    "straight": ("h8 b2 i8 c2 j8", "g8 k8"),
    "diagonal": ("h8 b2 i9 c2 j10", "g7 k11"),
    "broken": ("h8 b2 i8 c2 k8", "g8 j8 l8"),
    "far": ("h8 b2 i8 o15 j8 c2 a5", "g8 k8"),
}


def after(names, variant=GOMOKU):
    return Game.replay(variant, named(names, variant))


def moves(person, game, seeds=4):
    return {person.move(game, Random(seed), Budget()) for seed in range(seeds)}


@pytest.mark.parametrize(
    ("trait", "missed"),
    [
        ("misses_diagonal", {"diagonal"}),
        ("misses_broken", {"broken"}),
        ("misses_far", {"far"}),
        ("follows_plan", set(THREES)),
    ],
)
def test_each_trait_overlooks_its_own_kind_of_three(trait, missed):
    person = replace(FLAWLESS, **{trait: 1})
    for kind, (stones, stops) in THREES.items():
        [move] = moves(person, after(stones), 1)
        assert (move not in named(stops, GOMOKU)) == (kind in missed), kind
        if kind in missed:
            assert move in named("a2 d2 e2", GOMOKU), "It goes on with its own line."


def test_a_plan_gives_way_to_a_four():
    game = after("h8 g8 i8 b2 j8 c2 a15 d2 k8")
    assert moves(replace(FLAWLESS, follows_plan=1, misjudges=0.9), game) == {*named("l8", GOMOKU)}


def test_a_longer_count_finds_a_trap_that_a_shorter_one_does_not():
    # After c1 or f1, three in the bottom row are open at both ends.
    game = after("d1 d2 e1", CONNECT4)
    careless = replace(FLAWLESS, misjudges=0.7)
    stops = {*named("c1 f1", CONNECT4)}
    assert moves(replace(careless, counts_drops=2), game, 20) == stops
    assert moves(replace(careless, counts_drops=1), game, 20) > stops


def test_only_a_player_who_counts_sees_what_a_stone_would_lie_beneath():
    game = after("a1 b1 c1 a2 g1 b2 f1 c2", CONNECT4)
    [gift] = named("d1", CONNECT4)
    careless = replace(FLAWLESS, misjudges=0.7)
    assert gift in moves(replace(careless, counts_drops=0), game, 30)
    assert gift not in moves(careless, game, 30)
    assert careless.move(game, Random(0), Budget(nodes=0)) != gift


def test_misjudging_varies_a_quiet_move():
    game = after("h8 h9 i9 g7 j8 k7")
    assert len(moves(FLAWLESS, game)) < len(moves(replace(FLAWLESS, misjudges=0.6), game, 8))


def test_a_line_that_would_be_too_long_is_no_threat():
    stones = "c8 b8 d8 a1 e8 a3 f8 a5 h8"
    for slug, threatens in ("gomoku", True), ("standard", False):
        lines = lines_in(after(stones, BUILT_IN[slug]))
        assert any(line.lacking == 1 for line in lines) == threatens


@pytest.mark.parametrize("level", PEOPLE)
def test_every_stone_is_within_a_line_of_another(level, compiled):
    game = after("c3")
    while not game.outcome and len(game.moves) < 24:
        cell = choose_move(level, game, 0, Budget())
        assert min(max(abs(cell[0] - row), abs(cell[1] - col)) for _, row, col in game.moves) < 5
        game.play(*cell)
    assert dist(game.moves[1][1:], game.moves[0][1:]) < 3


def test_the_levels_that_do_not_think_and_all_reflexes_need_no_compiler(monkeypatch):
    monkeypatch.setattr(native, "build", lambda program: pytest.fail("It asked for the compiler."))
    for game in after("h8 h9 j10"), after("d1", CONNECT4), Game(BUILT_IN["swap2"]):
        for name, level in LEVELS.items():
            assert reflex_move(name, game, 0) in game.legal_moves()
            assert level.thinks or reference_step(name, game, "0") in game.legal_moves()


def test_a_level_that_thinks_has_enough_nodes_to_run_compiled():
    assert all(level.nodes >= WORTH_COMPILING for level in LEVELS.values() if level.thinks)


@pytest.mark.parametrize(
    ("level", "digests"),
    [
        ("house-random", "a8678d68 7d90bb7b 95a4c2e8 b2edc62b 68d76df0"),
        ("house-easy", "f707b505 05bf29bf 414b5f35 43f197f3 12f2a125"),
        ("house-medium", "8a1a74ad 987d3873 4f2cd690 61c429c2 09adf2ec"),
    ],
)
def test_the_usual_references_play_the_moves_on_which_grades_rest(level, digests):
    played = []
    for slug in "tictactoe", "connect4", "gomoku", "connect6", "trio":
        game = Game(BUILT_IN[slug])
        while not game.outcome and len(game.moves) < 20:
            game.take(reference_step(level, game, "0"))
        played.append(sha256(repr(game.steps).encode()).hexdigest()[:8])
    assert played == digests.split()
