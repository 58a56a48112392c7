"""The organiser `olga` made the account `sam-lee`, and Sam signed up as `sam` too."""

from players.models import Player
from players.services import accounts
from tests.tournaments.events import Event, ok

MERGES = "/api/v1/merges/"


class Office:
    def __init__(self, api, settle, club):
        self.api, self.settle, self.club = api, settle, club
        self.olga = self.add("olga", organiser=True)
        self.admin = club.add("root", organiser=True, is_superuser=True)
        imported = {"display_name": "Sam Lee", "email": "lee@example.org", "email_vouched": True}
        self.duplicate = self.add("sam-lee", created_by=self.olga, **imported)
        self.sam = self.add("sam", email="sam@example.org")

    def add(self, name, **details):
        self.club.players[name] = accounts.create_player(name, **details)
        return self.club[name]

    def post(self, by=None, keep="sam", duplicate="sam-lee", **more):
        body = {"keep": keep, "duplicate": duplicate, **more}
        return self.api(by or self.olga).post(MERGES, body)

    def preview(self, by=None, **pair):
        return ok(self.post(by, dry_run=True, **pair))

    def ask(self, by=None, **pair):
        return ok(self.post(by, confirm=self.preview(by, **pair)["fingerprint"], **pair))

    def accept(self, merge, by=None):
        client, url = self.api(by or self.sam), f"{MERGES}{merge['id']}/consent/"
        return client.post(url, {"confirm": ok(client.get(url))["fingerprint"]})

    def merge(self, by=None, keep="sam", **pair):
        """All the way, with the holder's consent if it is needed. Gives the kept account."""
        merge = self.ask(by, keep=keep, **pair)
        if merge["status"] == "asked":
            ok(self.accept(merge, Player.objects.get(name=keep)))
        self.settle()
        assert ok(self.api(self.admin).get(f"{MERGES}{merge['id']}/"))["status"] == "done"
        return Player.objects.get(name=keep)

    def obstacles(self, by=None, **pair):
        return [obstacle["code"] for obstacle in self.preview(by, **pair)["obstacles"]]

    def event(self, names, stages="round_robin", by=None, **options):
        event = Event(self.api, self.settle, by or self.olga, 0, stages, **options)
        for seed, name in enumerate(names.split(), 1):
            event.do("entries", player=self.club[name].name, seed=seed)
        return event
