from pathlib import Path

import pytest
from django.core.management import call_command

from games.models import Variant
from games.models.actor import Actor
from games.models.imported import GameImport
from games.rules import parse_cell
from games.services.play.leaving import resign
from games.services.play.moves import make_choice, play_move
from games.services.play.rulings import attach_steps, report_game
from games.services.play.start import start_game
from study.audit import explorer as audit
from study.queries.positions import replay
from study.tasks.explorer import index_games


class Library:
    """Games for the explorer, by each way in which they come to the site. Moves are by name."""

    def __init__(self, make_player, api, settle, folder):
        self.people = [make_player(name) for name in ("ada", "bob", "cyd")]
        self.api, self.settle, self.folder = api, settle, folder

    def start(self, slug, moves, players=None, **options):
        variant = Variant.objects.named(slug)
        game = start_game(variant, players or self.people[: variant.seats], **options)
        return self.go_on(game, moves)

    def go_on(self, game, moves):
        for name in moves.split():
            step = name if name in game.choices else parse_cell(name, game.variant)
            actor = Actor(game.mover.player_id)
            if isinstance(step, str):
                game = make_choice(game.id, actor, game.seq, step)
            else:
                game = play_move(game.id, actor, game.seq, *step)
        return game

    def play(self, slug, moves, players=None, **options):
        """Unless the moves end the game, whoever is on turn then resigns."""
        game = self.start(slug, moves, players, **options)
        while game.playing:
            game = resign(game.id, Actor(game.mover.player_id))
        return game.id

    def report(self, slug, moves, places=(1, 2), **options):
        variant = Variant.objects.named(slug)
        game = report_game(variant, self.people[: variant.seats], places, **options)
        attach_steps(game.id, replay(moves.split(), variant.rules).steps)
        return game.id

    def import_lines(self, slug, *lines):
        path = Path(self.folder, "games.txt")
        path.write_text("\n".join(lines))
        call_command("import_games", path, variant=slug)
        return GameImport.objects.latest("pk")

    def sweep(self):
        self.settle()
        index_games()

    def ask(self, slug, moves="", viewer=None, **more):
        asked = {"variant": slug, "moves": ",".join(moves.split()), **more}
        answer = self.api(viewer).get("/api/v1/explorer/", asked)
        assert answer.status_code == 200, answer.json()
        return answer.json()

    def rows(self, slug, moves="", **more):
        """After a sweep: by move, its wins, draws and losses."""
        self.sweep()
        rows = self.ask(slug, moves, **more)["continuations"]
        return {row["move"]: (row["wins"], row["draws"], row["losses"]) for row in rows}


@pytest.fixture
def library(make_player, api, settle, tmp_path, monkeypatch):
    """Positions get their totals after three games. The audit must be clean at the end."""
    monkeypatch.setattr("study.storage.explorer.POPULAR", 3)
    monkeypatch.setattr("study.tasks.explorer._PERIOD", 600)
    library = Library(make_player, api, settle, tmp_path)
    yield library
    assert list(audit.differences()) == []
    library.sweep()
    assert list(audit.differences()) == []
