import pytest
from django.contrib.auth.models import AnonymousUser

from games.models import Variant
from games.models.actor import Actor
from games.rules import BUILT_IN, Game
from games.services.play.leaving import resign
from games.services.play.start import start_game
from players.models import Player
from study.queries.fair_play import why_no_help
from study.queries.positions import read_moves
from tests.games.rules.variants import named

RUNNING = "h8 i9 g7 i7 i8 g8 j9 f9"
VISITOR = AnonymousUser()


@pytest.fixture
def ada(make_player):
    return make_player("ada")


@pytest.fixture
def running(make_player):
    def start(player, moves=RUNNING, slug="gomoku", rated=True, **options):
        variant, other = Variant.objects.named(slug), make_player(kind=player.kind)
        opening = named(moves, variant.rules)
        return start_game(variant, [player, other], rated=rated, opening=opening, **options)

    return start


def helped(viewer, moves=RUNNING, slug="gomoku"):
    return why_no_help(viewer, read_moves(moves, BUILT_IN[slug])) is None


DISGUISES = {
    "as it is": (RUNNING, "gomoku"),
    "mirrored": ("h8 g9 i7 g7 g8 i8 f9 j9", "gomoku"),
    "rotated": ("h8 i7 g9 g7 h7 h9 i6 i10", "gomoku"),
    "in another order": ("j9 f9 i8 g8 g7 i7 h8 i9", "gomoku"),
    "two moves on": (f"{RUNNING} k10 l11", "gomoku"),
    "padded far away": (f"{RUNNING} a1 a15 o1 o15 a3 a13 o3 o13", "gomoku"),
    "two moves back": ("h8 i9 g7 i7 i8 g8", "gomoku"),
    "with a stone moved": ("h8 i9 g7 i7 i8 g8 j9 a1", "gomoku"),
    "shifted": ("i7 j8 h6 j6 j7 h7 k8 g8", "gomoku"),
    "recoloured": ("a1 h8 i9 g7 i7 i8 g8 j9 f9", "gomoku"),
    "under another rule": (RUNNING, "standard"),
    "on another board": (RUNNING, "gomoku-20"),
}


def test_no_disguise_gets_a_player_help_signed_in_or_out(running, ada):
    running(ada)
    for viewer in (ada, VISITOR):
        assert [name for name, asked in DISGUISES.items() if helped(viewer, *asked)] == []


def test_other_positions_other_people_and_ended_games_get_help(running, ada, make_player):
    game = running(ada)
    for moves in ("", "h8 h9 h10", "h8 h9 i8 g8 i10 j7 g6 i9"):
        assert helped(ada, moves)
    assert helped(ada, slug="connect6") and helped(make_player())
    resign(game.id, Actor(ada.pk))
    assert helped(ada) and helped(VISITOR)


def test_the_opening_is_closed_to_its_player_and_open_to_visitors(running, ada):
    running(ada, "h8 i9")
    assert not any(helped(ada, moves) for moves in ("h8", "h8 g7", "h8 i9 g7 i7"))
    assert helped(VISITOR, "h8 i9") and helped(VISITOR)


def test_a_person_and_their_bots_are_one(running, ada, make_player):
    bot, sibling = (make_player(kind="bot", owner=ada) for _ in range(2))
    running(bot)
    assert not any(map(helped, (ada, bot, sibling)))


def test_an_event_counts_though_unrated_and_a_casual_game_does_not(running, ada):
    running(ada, rated=False)
    assert helped(ada)
    running(ada, rated=False, event="cup")
    assert not helped(ada)


def test_a_private_game_changes_nobody_elses_answer(running, ada, make_player):
    running(ada, audience="secret")
    superuser = Player.objects.create(name="root", is_superuser=True)
    assert not helped(ada)
    assert all(map(helped, (VISITOR, make_player(), superuser)))


def test_under_gravity_a_mirror_is_the_same_game(running, ada):
    running(ada, "a1 b1 a2", "connect4")
    assert not helped(ada, "767", "connect4")
    assert helped(ada, "454", "connect4")


def test_a_crowded_board_is_recognised_when_shifted(running, ada):
    # Runs of two, which make no line.
    stones = [(row, col) for row in range(12) for col in range(12)]
    black, white = ([s for s in stones if (s[0] + s[1] // 2) % 2 == seat] for seat in (0, 1))
    moves = [cell for pair in zip(black, white, strict=True) for cell in pair]
    start_game(
        Variant.objects.named("gomoku"),
        [ada, Player.objects.create(name="bob")],
        rated=True,
        opening=moves,
    )
    shifted = Game.replay(BUILT_IN["gomoku"], [(row + 1, col + 2) for row, col in moves])
    assert why_no_help(ada, shifted)


def test_a_casual_copy_of_a_running_game_is_not_reviewed(running, ada, api):
    game, copy = running(ada), running(ada, rated=False)
    resign(copy.id, Actor(ada.pk))
    url = f"/api/v1/games/{copy.id}/review/"
    assert api(ada).post(url).json()["code"] == "fair_play"
    resign(game.id, Actor(ada.pk))
    assert api(ada).post(url).status_code == 202
