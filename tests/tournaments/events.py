"""An event driven through the API, with entrants p1, p2, ... seeded in that order."""

from functools import cached_property

from config.discovery import audits
from games.models import Game
from games.models.actor import Actor
from games.services.play.leaving import resign
from games.services.play.moves import play_move
from games.storage import store
from players import presence
from players.models import Player
from ratings.queries.ledger import ratings_of
from tournaments import audit
from tournaments.models import Tournament
from tournaments.tasks.scheduling import sweep

# 3x3 cells, row by row.
FIRST_WINS = (0, 3, 1, 4, 2)
SECOND_WINS = (0, 3, 1, 4, 8, 5)
DRAW = (0, 1, 2, 4, 3, 5, 7, 6, 8)


def ok(response):
    assert response.status_code < 300, response.content
    return response.json() if response.content else None


def refusal(response):
    return response.status_code, response.json()["code"]


def assert_verifies():
    faults = [fault for app in audits() for fault in app.differences()]
    assert not faults, faults


class Event:
    def __init__(self, api, settle, organiser, players, stages, kind="human", **options):
        self.api, self.settle, self.organiser, self.kind = api, settle, organiser, kind
        self.client = api(organiser)
        stages = [{"format": stages}] if isinstance(stages, str) else stages
        body = {"name": "Cup", "variant": "tictactoe", "venue": "board", "stages": stages}
        self.id = ok(self.client.post("/api/v1/tournaments/", body | options))["id"]
        self.url = f"/api/v1/tournaments/{self.id}/"
        for seed in range(1, players + 1):
            self.do("entries", player=self.player(f"p{seed}").name, seed=seed)

    def player(self, name):
        return Player.objects.get_or_create(name=name, defaults={"kind": self.kind})[0]

    def as_(self, name):
        return self.api(self.player(name))

    @cached_property
    def _variant_id(self):
        return self.model.variant_id

    @property
    def model(self):
        return Tournament.objects.get(pk=self.id)

    @property
    def status(self):
        return ok(self.client.get(self.url))["status"]

    def post(self, route, **body):
        response = self.client.post(f"{self.url}{route}/", body)
        self.settle()
        return response

    def do(self, route, **body):
        return ok(self.post(route, **body))

    def start(self):
        self.do("start")
        return self

    def rows(self, route, **query):
        return ok(self.client.get(f"{self.url}{route}/", {"page_size": 1000, **query}))["results"]

    def matches(self, **query):
        return self.rows("matches", **query)

    def between(self, *names):
        """Their latest match."""
        return [m for m in self.matches() if set(m["players"]) == set(names)][-1]

    def standings(self, field="points", **query):
        return {row["player"]: row[field] for row in self.rows("standings", **query)}

    def put(self, match, *results, **more):
        url = f"/api/v1/matches/{match['id']}/results/"
        response = self.client.put(url, {"results": list(results), **more})
        self.settle()
        return response

    def beat(self, winner, loser, **more):
        match = self.between(winner, loser)
        return self.put(match, "1-0" if match["players"][0] == winner else "0-1", **more)

    def play_out(self, rounds=None, **query):
        """The better seed wins every match that is ready, until none is or `rounds` are over."""
        while rounds != 0 and (ready := self.matches(status="ready", **query)):
            for match in ready:
                first, second = (int(name[1:]) for name in match["players"])
                ok(self.put(match, "1-0" if first < second else "0-1"))
            rounds = rounds and rounds - 1

    def ratings(self):
        players = Player.objects.filter(entries__tournament=self.id)
        rated = ratings_of(self._variant_id, [player.pk for player in players])
        return {player.name: round(rated[player.pk], 2) for player in players}

    def connect(self, *names):
        for player in Player.objects.filter(name__in=names) if names else self._entrants():
            presence.touch(player.pk, player.present_until_ms)
        self.settle()

    def _entrants(self):
        return Player.objects.filter(entries__tournament=self.id)

    def running(self):
        games = Game.objects.filter(event=self.id, status="playing").order_by("match_game__match")
        return store.load_many(list(games.values_list("pk", flat=True)))

    def play(self, game, cells):
        for cell in cells:
            game = store.load(game.id)
            play_move(game.id, Actor(game.mover.player_id), game.seq, *divmod(cell, 3))
        self.settle()

    def resign(self, game, name=None):
        resign(game.id, Actor(self.player(name).pk if name else game.seats[1].player_id))
        self.settle()

    def sweep(self):
        sweep()
        self.settle()

    def assert_sound(self):
        self.settle()
        assert list(audit.differences()) == []
