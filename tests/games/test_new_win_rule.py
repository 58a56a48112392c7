"""A win rule needs its own class and an entry in the registry, and nothing else."""

from io import StringIO

import pytest
from django.core.management import call_command

from games import audit
from games.house import LEVELS, Budget, choose_move
from games.house.review import review
from games.records.formats.sgf import read_sgf
from games.records.record import RecordError
from games.records.replay import replay
from games.rules import Game, IllegalMove, Variant
from games.rules.lines import WinRule
from games.rules.registry import WIN_RULES
from tests.games.rules.variants import named

# Black has three on a diagonal, which d4 would make four, and three in column g, which g4 would.
THREATS = "a1 i1 b2 i9 c3 a9 g1 e9 g2 c7 g3 i6"
G4 = (5, 6)


class Rook(WinRule):
    name = "rook"
    goal = "A line of {k} wins, but not on a diagonal. Black may not take the centre."
    gist = "no diagonals"
    has_fouls = True

    def wins(self, run, seat):
        return run.step in self.grid.steps[:2]

    def foul(self, index):
        centre = self.grid.index(self.grid.height // 2, self.grid.width // 2)
        return "{cell} is forbidden: it would make a centre stone." if index == centre else None


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(WIN_RULES, Rook.name, Rook)


def after(names):
    rook = Variant(9, 9, 4, "rook")
    return Game.replay(rook, named(names, rook))


def test_the_referee_asks_the_rule():
    assert after(f"{THREATS} d4").outcome is None
    assert after(f"{THREATS} g4").outcome[:2] == (0, "line")
    assert (after("").forbidden(), after("a1").forbidden()) == ([(4, 4)], [])
    with pytest.raises(IllegalMove, match="e5 is forbidden: it would make a centre stone"):
        after("e5")


@pytest.mark.parametrize("level", LEVELS)
def test_the_house_plays_whole_games_legally(level):
    for size in (3, 5):
        game = Game(Variant(size, size, 3, "rook"))
        while not game.outcome:
            cell = choose_move(level, game, size, Budget(300))
            assert cell in game.legal_moves()
            game.play(*cell)


@pytest.mark.parametrize("level", [level for level in LEVELS if level != "house-random"])
def test_the_house_takes_the_win_that_the_rule_allows(level):
    assert choose_move(level, after(THREATS), 0, Budget(300)) == G4


@pytest.mark.parametrize("level", ["house-medium", "house-strong"])
def test_the_house_blocks_the_threat_that_the_rule_allows(level):
    game = after(THREATS.removesuffix(" i6"))
    assert choose_move(level, game, 0, Budget(300)) == G4


def test_a_review_claims_no_proof_from_the_lines_of_another_rule():
    game = after("a1 i1 b2 i9 c3 a9 h7")
    remarks = review(game, nodes=300)
    assert {(remark.before, remark.after) for remark in remarks} == {("unknown", "unknown")}


def test_a_site_stores_shows_and_exports_its_games(make_player, api, client):
    organiser = api(make_player("ada", organiser=True))
    variant = {"slug": "rooks", "width": 9, "height": 9, "k": 4, "rule": "rook"}
    assert organiser.post("/api/v1/variants/", variant).status_code == 201
    game = organiser.post("/api/v1/games/", {"variant": "rooks", "players": ["ada", "ada"]}).json()
    page = f"/games/{game['id']}/"
    assert 'aria-label="e5, forbidden"' in client.get(page).text
    assert "A line of 4 wins, but not on a diagonal." in client.get("/about/").text
    assert "9×9, no diagonals" in client.get("/new/computer/").text

    for seq, (_, row, col) in enumerate(after(f"{THREATS} g4").moves):
        organiser.post(f"/api/v1{page}moves/", {"seq": seq, "row": row, "col": col})
    assert "won with 4 in a row" in client.get(page).text
    assert list(audit.differences()) == []

    rook, freestyle = Variant(9, 9, 4, "rook"), Variant(9, 9, 4)
    record = read_sgf(client.get(f"/api/v1{page}record.sgf").text, rook)
    assert replay(record, rook)[1].outcome.winner == 0
    with pytest.raises(RecordError, match=r"gives its rule as RU\[rook\]"):
        replay(record, freestyle)


def test_it_needs_no_migration(db, settings):
    settings.MIGRATION_MODULES, said = {}, StringIO()
    call_command("makemigrations", "games", check=True, dry_run=True, stdout=said)
    assert "No changes" in said.getvalue()
