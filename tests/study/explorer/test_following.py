"""The index follows the games, and shows nothing that is not public."""

import pytest
from django.core.management import call_command
from django.db.models import F

from games.models import Game, Viewer
from games.models.actor import Actor
from games.services.imports import import_jobs
from games.services.play.leaving import resign
from games.services.play.offers import offer_undo
from games.services.play.rulings import amend_game, attach_steps
from games.services.reassigning import own_games, reassign
from players.aliases import alias_of
from players.models import Player
from ratings.services.results import reconcile
from study.audit import explorer as audit
from study.models import Backlog, IndexedGame, Visit, VisitTotal
from study.services import explorer
from tests.releases.test_data_migrations import migrate
from tests.tournaments.events import Event

WON = "a1 b1 a2 b2 a3"


def test_sources_are_told_apart(library, make_player):
    ada, bot = library.people[0], make_player(kind="bot")
    library.play("tictactoe", WON)
    library.play("tictactoe", "b2 a1", [ada, bot])
    library.play("tictactoe", "b2 a2", [Player.objects.get(name="house-easy"), ada])
    library.import_lines("tictactoe", "b1 b2 1/2-1/2", "b1 a1 c1")  # The second has no result.
    rows = {"people": {"c3": (1, 0, 0)}, "bots": {"b2": (0, 0, 2)}, "imported": {"b3": (0, 1, 0)}}
    for source, wanted in rows.items():
        assert library.rows("tictactoe", sources=source) == wanted
    answer = library.ask("tictactoe", sources="imported,people")
    assert [game["moves"][0] for game in answer["examples"]] == [[2, 0], [2, 1]]
    assert answer["games_by_source"] == {"people": 1, "bots": 2, "imported": 1}
    assert library.ask("tictactoe")["total"]["games"] == 4


def test_only_finished_games_that_were_really_played_count(library, make_player):
    bots = [make_player(kind="bot") for _ in range(2)]
    library.start("tictactoe", "b2 a1")
    library.play("tictactoe", "b2")  # The second seat never moved.
    library.play("tictactoe", "b2 a1", [library.people[0]] * 2)
    first, repeat = (library.play("tictactoe", WON, bots) for _ in range(2))
    assert library.rows("tictactoe") == {"c3": (1, 0, 0)}
    amend_game(first, None)
    library.sweep()
    assert [game["id"] for game in library.ask("tictactoe")["examples"]] == [repeat]


def test_a_private_game_is_in_no_count_even_for_its_players(library):
    ada = library.people[0]
    Viewer.objects.create(audience="class", player=ada)
    for audience in ("class", "shared-device"):
        library.play("tictactoe", WON, audience=audience)
    library.settle()
    assert not Backlog.objects.exists()
    explorer.start_afresh()
    library.sweep()
    answer = library.ask("tictactoe", viewer=ada)
    assert (answer["examples"], set(answer["games_by_source"].values())) == ([], {0})


@pytest.mark.parametrize(("before", "after"), [("open", "private"), ("private", "open")])
def test_an_event_counts_by_the_access_that_it_started_with(
    library, api, settle, make_player, before, after
):
    olga = make_player(organiser=True)
    event = Event(api, settle, olga, 2, "round_robin", access=before)
    address = f"/api/v1/tournaments/{event.id}/"
    assert event.client.patch(address, {"access": after}).status_code == 200
    event.do("start")
    [match] = event.client.get(f"{address}matches/").json()["results"]
    event.client.put(f"/api/v1/matches/{match['id']}/results/", {"results": ["1-0"]})
    attach_steps(Game.objects.get().pk, [(1, 1), (0, 0)])
    assert event.client.patch(address, {"access": before}).status_code == 409
    assert library.rows("tictactoe") == ({"b2": (1, 0, 0)} if after == "open" else {})


def test_an_import_that_is_taken_back_leaves_at_once_and_can_come_again(library):
    lines = [f"b2 {answer} 1-0" for answer in ("a1", "a2", "a3", "b1")]
    kept = library.play("tictactoe", "b2 a1 c1")
    job = library.import_lines("tictactoe", *lines)
    assert library.rows("tictactoe") == {"b2": (5, 0, 0)}
    import_jobs.take_back(job, by=None)
    import_jobs.finish_taking_back(job.pk)
    [row] = library.ask("tictactoe")["continuations"]  # No sweep has run.
    assert (row["games"], row["example"]) == (1, kept)
    library.import_lines("tictactoe", *lines)
    assert library.rows("tictactoe") == {"b2": (5, 0, 0)}


def test_an_import_that_is_taken_back_before_the_sweep_never_shows(library):
    job = library.import_lines("tictactoe", "b2 a1 1-0")
    import_jobs.take_back(job, by=None)
    import_jobs.finish_taking_back(job.pk)
    assert library.rows("tictactoe") == {}


def test_examples_name_players_as_the_rest_of_the_site_does(library, make_player):
    hidden, junior = make_player("hidden", listed=False), make_player("kid", listed=False)
    Player.objects.filter(pk=junior.pk).update(is_junior=True)
    library.play("tictactoe", WON, [hidden, junior])
    library.sweep()

    def names(viewer):
        [game] = library.ask("tictactoe", viewer=viewer)["examples"]
        return [(seat["player"], seat["label"]) for seat in game["seats"]]

    alias = (None, alias_of(junior.pk))
    assert (
        names(None) == names(library.people[0]) == [(None, f"Unlisted player {hidden.pk}"), alias]
    )
    assert names(hidden) == [("hidden", "hidden"), alias]


def test_an_undone_move_was_never_played(library):
    game = library.start("tictactoe", "b2 a1")
    for player in reversed(library.people[:2]):
        game = offer_undo(game.id, Actor(player.pk))
    resign(library.go_on(game, "a2").id, Actor(library.people[0].pk))
    assert library.rows("tictactoe", "b2") == {"b3": (1, 0, 0)}


@pytest.mark.parametrize("seed", range(3))
def test_corrections_are_followed_however_the_messages_come(library, settle, seed):
    settle.disorder(seed)
    games = [library.report("tictactoe", "b2 a1") for _ in range(5)]
    for change in (
        lambda: amend_game(games[0], (2, 1)),
        lambda: amend_game(games[1], None),
        lambda: amend_game(games[2], (1, 2), forfeit=True),
        lambda: attach_steps(games[3], [(0, 0), (1, 1)]),
        lambda: amend_game(games[1], (1, 1)),
        lambda: reconcile(games),
    ):
        library.sweep()
        change()
        assert list(audit.differences()) == []
    settle.catch_up()
    assert library.rows("tictactoe") == {"b2": (1, 1, 1), "c3": (1, 0, 0)}


def test_a_game_between_two_accounts_leaves_when_they_are_merged(library):
    ada, bob, cyd = library.people
    games = [library.play("tictactoe", WON, pair) for pair in ([ada, bob], [cyd, bob])]
    assert library.rows("tictactoe") == {"c3": (2, 0, 0)}
    reassign(games, ada, bob, own_games(ada, bob))
    library.sweep()
    assert [game["id"] for game in library.ask("tictactoe")["examples"]] == games[1:]


def test_games_from_before_the_explorer_are_indexed_a_batch_at_a_time(library, monkeypatch):
    cells = [f"{letter}{row}" for letter in "abcdefgh" for row in range(1, 8)]
    library.import_lines("gomoku", *(f"{cell} o15 1-0" for cell in cells))
    Backlog.objects.all().delete()
    migrate("study.migrations.0001_explorer", "fill_backlog")
    monkeypatch.setattr("study.queries.explorer.exploration._LONG_BACKLOG", 1)
    assert library.ask("gomoku")["catching_up"]
    monkeypatch.setattr(explorer, "BATCH", 50)  # as in the rows that the migration leaves
    sizes, index = [], explorer.index
    monkeypatch.setattr(explorer, "index", lambda ids: (sizes.append(len(ids)), index(ids)))
    library.sweep()
    answer = library.ask("gomoku")
    assert (sizes, answer["total"]["games"], answer["catching_up"]) == ([50, 6], 56, False)


def test_a_damaged_game_holds_up_no_other(library):
    damaged, sound = (library.play("tictactoe", WON) for _ in range(2))
    library.settle()
    Game.objects.filter(pk=damaged).update(moves=[[7, 7], 3])
    library.sweep()
    assert [game["id"] for game in library.ask("tictactoe")["examples"]] == [sound]


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda: VisitTotal.objects.update(games=F("games") + 1), "the totals of position"),
        (lambda: Visit.objects.filter(move=-2).delete(), "just the positions that it reached"),
        (lambda: IndexedGame.objects.all().delete(), "which is no game's"),
        (lambda: IndexedGame.objects.all().delete(), "is missing"),
        (lambda: Game.objects.update(audience="class"), "is not held as it stands"),
    ],
)
def test_damage_is_named_and_a_rebuild_mends_it(library, damage, named):
    library.import_lines("tictactoe", "b2 a1 1-0", "b2 a2 0-1", "a1 b2 1-0")
    library.sweep()
    damage()
    assert any(named in difference for difference in audit.differences())
    call_command("rebuild_explorer")
    public = Game.objects.filter(audience="").count()
    assert library.ask("tictactoe")["total"]["games"] == public
