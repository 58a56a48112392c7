"""Which games are at a position, and under which move."""

import random
from collections import Counter
from dataclasses import asdict

import pytest

from games import rules
from games.models import Variant
from games.models.actor import Actor
from games.services.play.leaving import resign
from games.services.play.offers import offer_draw
from study import canonical
from study.queries.positions import step_names

WIN, DRAW, LOSS = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def test_a_turned_game_is_answered_in_the_viewers_orientation(library):
    library.report("gomoku", "h8 i9 j8 g7")
    library.report("gomoku", "h8 g7 h6 e5", (2, 1))
    assert library.rows("gomoku", "h8") == {"i9": (1, 0, 1)}
    assert library.rows("gomoku", "h8 g9") == {"h10": (1, 0, 1)}
    assert library.rows("gomoku", "h8 g9 f8") == {"e11": WIN, "i7": LOSS}


def test_moves_that_the_positions_symmetry_makes_alike_are_one_row(library):
    for moves in ("b2 a1", "b2 c3", "b2 b1"):
        library.report("tictactoe", moves)
    library.sweep()
    corner, side = library.ask("tictactoe", "b2")["continuations"]
    assert (corner["move"], corner["games"], side["move"], side["games"]) == ("c3", 2, "b3", 1)
    assert corner["cells"] == [[0, 2], [0, 0], [2, 2], [2, 0]]


def test_transpositions_meet_but_variants_and_colours_do_not(library):
    library.report("gomoku", "h8 a1 c4 b7 e5")
    library.report("gomoku", "c4 b7 h8 a1 e5", (1, 1))
    library.report("gomoku", "a1 h8 b7 c4 f6")
    library.report("standard", "h8 a1 c4 b7 g7")
    assert library.rows("gomoku", "h8 b7 c4 a1") == {"e5": (1, 1, 0)}


def test_a_turn_of_two_stones_has_no_order_and_counts_once(library):
    game = library.report("connect6", "j10 j11 l12 a1")
    assert library.rows("connect6", "j10") == {"l12": LOSS, "j11": LOSS}
    assert library.rows("connect6", "j10 l12") == {"j11": LOSS}
    answer = library.ask("connect6", "j10")
    assert (answer["total"]["games"], [each["id"] for each in answer["examples"]]) == (1, [game])
    assert library.rows("connect6", "j10 l12 j11") == {"a1": WIN}


def test_scores_are_the_colours_whoever_swapped(library):
    library.play("swap2", "h8 h9 j10 white c3 d3")
    library.play("swap2", "h8 h9 j10 black c3 d3")
    library.play("swap2", "h8 h9 j10 add c3 d3 white")
    library.report("swap2", "h8 h9 j10")  # The arbiter's moves stop before the choice.
    assert library.rows("swap2", "h8 h9 j10") == {"c3": (0, 0, 3)}
    assert library.rows("swap2", "h8 h9 j10 black") == {"c3": (0, 0, 3)}


def test_a_pass_is_a_move_and_gives_up_the_turn(library):
    opening = "h8 h9 h10 white a1 1 black b5 b5 o1"
    library.play("renju-soosyrv", f"{opening} pass pass")
    library.play("renju-soosyrv", f"{opening} pass c12")
    assert library.rows("renju-soosyrv", opening) == {"pass": (0, 1, 1)}
    assert library.rows("renju-soosyrv", f"{opening} pass") == {"pass": DRAW, "c12": WIN}
    ended = library.ask("renju-soosyrv", f"{opening} pass pass")
    assert (ended["total"]["games"], ended["ended"], ended["continuations"]) == (1, 1, [])


def test_three_seats_are_followed_until_one_leaves(library):
    ada, bob, cyd = (Actor(player.pk) for player in library.people)
    game = library.go_on(resign(library.start("trio", "a1 b1 c2 a2").id, bob), "d5 a3")
    for actor in (ada, cyd):
        offer_draw(game.id, actor)
    assert library.rows("trio", "a1") == {"a2": LOSS}
    assert library.rows("trio", "a1 b1") == {"c2": DRAW}
    assert library.rows("trio", "a1 b1 c2 a2") == {}
    assert library.ask("trio", "a1 b1 c2 a2")["ended"] == 1
    assert not library.ask("trio", "a1 b1 c2 a2 out2")["covered"]


def test_the_explorer_says_where_it_ends(library):
    names = [f"{letter}{row}" for row in (1, 4) for letter in "abcdefghijkl"]
    library.report("gomoku", " ".join(names))
    last = canonical.DEPTH - 1
    assert library.rows("gomoku", " ".join(names[:last])) == {names[last]: LOSS}
    beyond = library.ask("gomoku", " ".join(names[: last + 1]))
    assert (beyond["covered"], beyond["total"]["games"]) == (False, 0)


def test_the_keys_that_sites_have_stored_stay_the_same():
    node = canonical.Node(canonical.Board(2, rules.BUILT_IN["gomoku"])).after(112).after(98)
    assert (node.key, node.key_of(114)) == (-6941016350247865569, 110)


def turns_of(variant):
    bottom, right = variant.height - 1, variant.width - 1
    turns = [lambda r, c: (r, c), lambda r, c: (r, right - c)]
    if not variant.gravity:
        turns += [lambda r, c: (bottom - r, c), lambda r, c: (bottom - r, right - c)]
        if bottom == right:
            turns += [lambda r, c, turn=turn: turn(c, r) for turn in turns]
    return turns


def moves_from(stones, moves, variant):
    """By brute force: the cells that a game played next from these stones, None for no move."""
    ply, orders = len(stones), [moves]
    for first in (ply - 1, ply):
        pair = moves[first : first + 2] if first >= 0 else ()
        together = len(pair) == 2 and pair[0].seat == pair[1].seat
        if together and not (variant.gravity and pair[0].col == pair[1].col):
            orders.append((*moves[:first], *pair[::-1]))
    return {
        turn(*order[ply][1:]) if len(order) > ply else None
        for order in orders
        for turn in turns_of(variant)
        if {(seat, *turn(row, col)) for seat, row, col in order[:ply]} == set(stones)
    }


@pytest.mark.parametrize(
    "variant",
    [
        rules.Variant(3, 3, 3),
        rules.Variant(4, 3, 3),
        rules.Variant(4, 4, 4, gravity=True),
        rules.Variant(3, 3, 3, stones_per_turn=2),
        rules.Variant(4, 4, 4, stones_per_turn=2, gravity=True),
        rules.Variant(4, 3, 3, seats=3),
    ],
    ids=["square", "oblong", "gravity", "two stones", "two that fall", "three seats"],
)
def test_random_games_are_counted_as_brute_force_counts_them(library, variant):
    Variant.objects.create(slug="small", **asdict(variant))
    dice, games = random.Random(1), {}
    for number in range(25):
        game = rules.Game(variant)
        for _ in range(dice.randint(1, 7)):
            if not game.outcome:
                game.play(*dice.choice(game.legal_moves()))
        winner = game.outcome.winner if game.outcome else dice.choice([None, *range(variant.seats)])
        places = rules.places_for(variant.seats, winner, [])
        games[library.report("small", " ".join(step_names(game)), places)] = game.moves, winner
        if number % 4 == 0:
            library.sweep()
    library.sweep()

    for moves, _ in dice.sample(list(games.values()), 15):
        turn, cut = dice.choice(turns_of(variant)), dice.randint(0, min(len(moves), 4))
        position = rules.Game.replay(variant, [turn(*move[1:]) for move in moves[:cut]])
        answer = library.ask("small", " ".join(step_names(position)))
        wanted, reached = Counter(), []
        for game_id, (its_moves, winner) in games.items():
            result = {None: "draws", position.to_move: "wins"}.get(winner, "losses")
            if cells := moves_from(position.moves, its_moves, variant):
                wanted.update((cell, result) for cell in cells - {None})
                reached.append(game_id)
        found = {
            (tuple(cell), result): row[result]
            for row in answer["continuations"]
            for cell in row["cells"]
            for result in ("wins", "draws", "losses")
            if row[result]
        }
        assert found == wanted
        assert answer["total"]["games"] == len(reached)
        assert [each["id"] for each in answer["examples"]] == reached[::-1][:8]
        for row in answer["continuations"]:
            played = moves_from(position.moves, games[row["example"]][0], variant)
            assert tuple(row["cells"][0]) in played
