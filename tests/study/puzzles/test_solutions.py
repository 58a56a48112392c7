"""Every puzzle is what it says, whatever the defence."""

import os
from collections import Counter
from random import Random

import pytest

from games.records.notation import parse_pos
from games.rules import BUILT_IN, Game, Variant, parse_cell
from study.puzzles import finding, starter
from study.puzzles.judging import judge
from study.puzzles.solver import Solver
from tests.study.puzzles.refereeing import longest_game, loses_within, wins_within

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1))
SMALL = [
    Variant(5, 5, 4),
    Variant(6, 4, 4, "exact"),
    Variant(8, 8, 5, "renju"),
    Variant(5, 4, 4, gravity=True),
    Variant(6, 4, 4, "exact", gravity=True),
]


def assert_is_a_puzzle(variant, found):
    assert longest_game(variant, found) == found.length
    assert Game.replay(variant, [*found.moves, *found.solution]).outcome.winner == (
        len(found.moves) % 2
    )
    # Each reply of the solution is a most stubborn one, and each attack a quickest.
    game = Game.replay(variant, found.moves)
    for left, turn in zip(range(found.length, 1, -1), range(0, 99, 2), strict=False):
        assert Solver(game, game.to_move, 10**6).length(left) == left
        if left - 1 <= (3 if variant.gravity else 1):
            assert not wins_within(game, left - 1)
        game.play(*found.solution[turn])
        game.play(*found.solution[turn + 1])


@pytest.mark.parametrize("slug", starter.SLUGS)
def test_each_starter_puzzle_wins_against_all_defences(slug):
    puzzles = [found for theirs, found in starter.read() if theirs == slug]
    assert len(puzzles) >= 15
    assert {2, 3, 4, 5} <= {found.length for found in puzzles}
    assert len({finding.digest(BUILT_IN[slug], found.moves) for found in puzzles}) == len(puzzles)
    for found in puzzles:
        assert_is_a_puzzle(BUILT_IN[slug], found)


def huddled_game(variant, dice, stones):
    """Random moves near the centre, none of which wins, so that both seats pile up threats."""
    game = Game(variant)

    def place(cell):
        return max(abs(cell[0] - variant.height // 2), abs(cell[1] - variant.width // 2))

    for _ in range(stones):
        legal = game.legal_moves()
        near = sorted(legal, key=lambda cell: place(cell) + dice.uniform(0, 5))
        threat = game.board.winning_cell(1 - game.to_move)
        game.play(*(threat if threat in legal else near[0]))
        if game.outcome:
            game.undo()
            break
    return game


@pytest.mark.parametrize("slug", starter.SLUGS)
def test_each_puzzle_that_is_found_wins_against_all_defences(slug, monkeypatch):
    monkeypatch.setattr(finding, "GAME_NODES", 8000)
    variant, dice, checked = BUILT_IN[slug], Random(slug), 0
    for _ in range(100 * ROUNDS):
        for found in finding.puzzles_in(variant, huddled_game(variant, dice, 36).steps):
            assert_is_a_puzzle(variant, found)
            checked += 1
        if checked >= 3 * ROUNDS:
            return
    pytest.fail("The games held too few puzzles.")


@pytest.mark.parametrize("variant", SMALL, ids=str)
def test_the_search_agrees_with_trying_every_move(variant):
    dice, lengths, cells = Random(str(variant)), Counter(), variant.width * variant.height
    most = 4 if variant.gravity else 2 if variant.k == 5 else 3
    for tried in range(100 * ROUNDS):
        if tried >= 25 * ROUNDS and lengths[2]:
            break
        game = huddled_game(variant, dice, dice.randrange(cells // 4, cells * 2 // 3))
        seat = game.to_move
        length = next((n for n in range(1, most + 1) if wins_within(game, n)), None)
        assert Solver(game, seat, 10**6).length(most) == length, game.steps
        lost_in = next((n for n in range(1, most) if loses_within(game, n)), None)
        assert Solver(game, 1 - seat, 10**6).length(most - 1) == lost_in, game.steps
        lengths[length] += 1
    assert lengths[None] and lengths[2], lengths


def test_leaving_moves_out_changes_no_answer_in_renju():
    """The referee is too slow for a board with room, so this search tries every move instead."""
    variant, dice, lengths = Variant(9, 9, 5, "renju"), Random(1), Counter()
    for _ in range(30 * ROUNDS):
        game = huddled_game(variant, dice, dice.randrange(20, 40))
        pruned, whole = (Solver(game, game.to_move, 10**7) for _ in range(2))
        whole._prunes = False
        length = pruned.length(3)
        assert length == whole.length(3), game.steps
        lengths[length] += 1
    assert lengths[None] and lengths[3], lengths


def position(slug, black, white):
    """Black is on turn if both have as many stones."""
    variant = BUILT_IN[slug]
    cells = [parse_pos(stones, variant) for stones in (black, white)]
    return Game.replay(variant, [cells[n % 2][n // 2] for n in range(sum(map(len, cells)))])


def length_for_the_mover(game, most=4):
    return Solver(game, game.to_move, 10**6).length(most)


def test_each_rule_has_its_own_count():
    two_twos = "f8 g8 h9 h10", "a1 o1 a15 o15"
    assert length_for_the_mover(position("gomoku", *two_twos)) == 3
    assert length_for_the_mover(position("renju", *two_twos), 3) is None  # h8 is forbidden.
    six = "c8 d8 e8 g8 h8", "a1 o1 a15 o15 b8"
    assert length_for_the_mover(position("gomoku", *six)) == 1
    assert length_for_the_mover(position("standard", *six), 2) is None


def test_white_wins_by_a_four_that_black_may_not_block():
    trap = "f8 g8 h9 h10 m3", "j6 k5 l4 a1"
    assert length_for_the_mover(position("renju", *trap)) == 2
    assert length_for_the_mover(position("gomoku", *trap), 2) is None


def test_a_four_that_only_delays_is_counted_and_played():
    game = position("gomoku", "f8 g8 h9 h10 a5", "a2 a3 a4 o15 o1")
    assert length_for_the_mover(game) == 3
    game = position("gomoku", "f8 g8 h9 h10 a6", "a3 a4 a5 o15 o1")
    game.play(*parse_cell("h8", game.variant))
    verdict, line = judge(game)
    assert (verdict, len(line)) == ("wins", 6)
    assert line[0] in parse_pos("a1 a2", game.variant)


def test_a_position_is_the_same_puzzle_when_turned_or_reached_in_another_order():
    def digest(slug, moves):
        return finding.digest(BUILT_IN[slug], parse_pos(moves, BUILT_IN[slug]))

    same = ("a1 b3 c2", "c2 b3 a1", "o1 n3 m2", "a1 c2 b3", "o15 m14 n13")
    assert len({digest("gomoku", moves) for moves in same}) == 1
    assert digest("gomoku", "a1 b3 c2") not in {
        digest("gomoku", "b3 a1 c2"),
        digest("renju", same[0]),
    }
    assert digest("connect4", "a1 b1") == digest("connect4", "g1 f1") != digest("connect4", "a6 b6")
