import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from clubs.services import founding


class Secretary:
    """A club's secretary, with a token and a browser."""

    def __init__(self, player, client):
        self.player, self.api, self.browser = player, client, Client()
        self.club = founding.create_club(player, "Riverside")
        self.url, self.pages = "/api/v1/clubs/riverside/", "/admin/players/club/riverside/"
        self.browser.force_login(player)

    def upload(self, content, to=None, **options):
        file = SimpleUploadedFile("list", content.encode() if isinstance(content, str) else content)
        body = {k: json.dumps(v) if isinstance(v, dict) else v for k, v in options.items()}
        return self.api.post(f"{to or self.url}roster/", {"file": file, **body}, "multipart").json()

    def add(self, **body):
        return self.api.post(f"{self.url}members/", body)

    def members(self):
        """All but herself."""
        rows = self.api.get(f"{self.url}members/").json()["results"]
        return [row for row in rows if row["player"] != self.player.name]

    def table(self, *fields):
        return [tuple(row[field] for field in fields) for row in self.members()]

    def event(self):
        cup = {"name": "Cup", "variant": "tictactoe", "stages": [{"format": "swiss"}]}
        made = self.api.post("/api/v1/tournaments/", cup).json()["id"]
        self.player.tournaments.update(club=self.club)
        return made


@pytest.fixture
def olga(make_player, api):
    player = make_player("olga", organiser=True)
    return Secretary(player, api(player))
