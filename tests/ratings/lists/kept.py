"""A rating list driven through the API."""

import io
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tests.tournaments.events import Event, ok
from web import time

FEDERATION = """Rating list of 1 January
Rank;Title;Name;Country;Club;RIF ID;Rating;Games
1;GM;Kaldmaa, Liis;EST;Tartu;101;2000;120
2;;Urmo Vesk;EST;Tallinn;102;1800;15
3;;Ōta Ken;JPN;;103;1700;
"""


class Kept:
    def __init__(self, api, settle, keeper, **settings):
        self.api, self.settle, self.keeper, self.client = api, settle, keeper, api(keeper)
        self.id = ok(self.client.post("/api/v1/rating-lists/", {"name": "Estonia"} | settings))[
            "id"
        ]
        self.url = f"/api/v1/rating-lists/{self.id}/"

    def set(self, **settings):
        return ok(self.client.patch(self.url, settings))

    def upload(self, text, **fields):
        body = {"file": SimpleUploadedFile("list.csv", text.encode()), **fields}
        return self.client.post(f"{self.url}starting-list/", body, format="multipart")

    def event(self, players=2, **options):
        event = Event(self.api, self.settle, self.keeper, players, "round_robin", **options)
        self.set(events=[*ok(self.client.get(self.url))["events"], event.id])
        return event

    def ask(self, days=0):
        date = str(time.now().date() + timedelta(days))
        return date, self.client.post(f"{self.url}publications/", {"date": date})

    def draft(self, days=0):
        date, answer = self.ask(days)
        assert ok(answer)["status"] == "preparing"
        self.settle()
        return date

    def publish(self, days=0):
        return ok(self.client.post(f"{self.url}publications/{self.draft(days)}/publish/"))

    def rows(self, fields, date="latest", client=None):
        rows = ok((client or self.client).get(f"{self.url}publications/{date}/ratings/"))["results"]
        return [tuple(row[field] for field in fields.split()) for row in rows]

    def members(self, query=""):
        return ok(self.client.get(f"{self.url}members/?{query}"))["results"]

    def edit(self, member, **changes):
        return self.client.patch(f"{self.url}members/{member['id']}/", changes)


def import_rif(tmp_path, games, start="2020-05-01"):
    """`games` are (round, black, white, Black's score)."""
    names = sorted({name for game in games for name in game[1:3]})
    players = "".join(
        '<player id="{}" name="{}" surname="{}"/>'.format(number, *name.split())
        for number, name in enumerate(names, 1)
    )
    records = "".join(
        f'<game id="{number}" tournament="1" round="{round}" black="{names.index(black) + 1}" '
        f'white="{names.index(white) + 1}" bresult="{score}"><move>h8 a{number}</move></game>'
        for number, (round, black, white, score) in enumerate(games, 1)
    )
    event = f'<tournament id="1" name="Open" start="{start}"/>'
    (tmp_path / "a.rif").write_text(
        f"<database><players>{players}</players><tournaments>{event}</tournaments>"
        f"<games>{records}</games></database>"
    )
    call_command("import_games", tmp_path / "a.rif", "--variant", "renju", stdout=io.StringIO())
