"""A club's season as its secretary runs it, from the members list to prizes and a successor."""

import re
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.harness.servers import free_port, wait_until
from tests.harness.site import Site
from tests.system.contest import everything

MEMBERS = """Name,Email,Junior,School
Ada King,ada@example.org,no,
Sam Lee,lee@example.org,no,
Mia Novak,novak@example.org,yes,Oakfield
Tom Novak,novak@example.org,yes,Oakfield
"""
# Each night's finishing order: whoever stands earlier wins. On the second, Sam enters himself.
NIGHTS = [
    ["Ada King", "Sam Lee", "Mia Novak", "Tom Novak"],
    ["sammy", "Mia Novak", "Ada King", "Tom Novak"],
    ["Sam Lee", "Tom Novak", "Ada King", "Mia Novak"],
]


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def to(self, address):
        return [letter for letter in self if address in letter["To"]]


@pytest.fixture
def inbox():
    server = Controller(Inbox(), "127.0.0.1", free_port())
    server.start()
    server.handler.port = server.port
    yield server.handler
    server.stop()


@pytest.fixture
def mailing_site(tmp_path, inbox):
    mail = {"HOST": "127.0.0.1", "PORT": str(inbox.port), "TLS": "false", "FROM": "oak@example.org"}
    with Site(tmp_path, env={f"INAROW_EMAIL_{key}": mail[key] for key in mail}) as site:
        yield site


def ok(response):
    assert response.is_success, response.text
    return response.json()


class Visitor:
    """A browser without scripts."""

    def __init__(self, site):
        self.site, self.client = site, site.api()

    def open(self, path):
        self.page = self.client.get(self.site.url + path, follow_redirects=True)
        assert self.page.status_code == 200, self.page.text
        return self.page.text

    def submit(self, path, **fields):
        """Post to a page, with the token and the confirmation that it holds."""
        hidden = re.findall(r'name="(csrfmiddlewaretoken|confirm)" value="(\w+)"', self.open(path))
        self.page = self.client.post(
            self.page.url, data=dict(hidden) | fields, follow_redirects=True
        )
        assert self.page.history and self.page.is_success, self.page.text
        return self.page.text


def play(api, event, order):
    ok(api.post(f"tournaments/{event}/start/"))
    for match in everything(api, f"tournaments/{event}/matches/"):
        first, second = map(order.index, match["players"])
        result = "1-0" if first < second else "0-1"
        ok(api.put(f"matches/{match['id']}/results/", json={"results": [result]}))
    assert ok(api.get(f"tournaments/{event}/"))["status"] == "finished"


def test_a_season_of_three_nights_ends_in_one_table_with_a_junior_prize(mailing_site, inbox):
    site = mailing_site
    api, secretary, sam, public = site.organiser, Visitor(site), Visitor(site), site.api()
    club = ok(api.post("clubs/", json={"name": "Oak Club"}))["slug"]

    def import_members():
        return ok(api.post(f"clubs/{club}/roster/", files={"file": ("members.csv", MEMBERS)}))

    assert import_members()["added"] == 4
    members = {row["name"]: row for row in everything(api, f"clubs/{club}/members/")}
    accounts = {name: row["player"] for name, row in members.items()}
    sam.submit("/signup/", name="sammy", password="three plain words")

    events, orders = [], [[accounts.get(name, name) for name in night] for night in NIGHTS]
    for number, order in enumerate(orders, 1):
        night = {"name": f"Night {number}", "club": club, "variant": "tictactoe", "venue": "board"}
        if number == 3:
            night["starts_at"] = (datetime.now(UTC) + timedelta(hours=2)).isoformat()
        night["stages"] = [{"format": "round_robin"}]
        events.append(ok(api.post("tournaments/", json=night))["id"])
        for name in order:
            ok(api.post(f"tournaments/{events[-1]}/entries/", json={"player": name}))
    season = {"name": "Autumn", "club": club, "tournaments": events, "best": 2}
    series = f"series/{ok(api.post('series/', json=season))['id']}"

    def table(client=api):
        return [(row["label"], row["points"]) for row in everything(client, f"{series}/standings/")]

    play(api, events[0], orders[0])
    play(api, events[1], orders[1])
    assert {("Sam Lee", 2), ("sammy", 3)} < set(table())

    # The secretary asks for the merge in the admin, and Sam finds the request in his alerts.
    secretary.submit(site.run("signin", "boss").stdout.strip().removeprefix(site.url))
    pair = {"duplicate": accounts["Sam Lee"], "keep": "sammy"}
    preview = "/admin/merge/?duplicate={duplicate}&keep={keep}".format(**pair)
    assert "Waiting for an answer" in secretary.submit(preview, action="merge", **pair)
    request = re.search(r"/account/merges/\w+/", sam.open("/"))[0]

    wait_until(lambda: len(inbox) >= 4, "the reminders")
    [letter] = inbox.to("ada@example.org")
    assert "Reminder: Night 3" in letter["Subject"] and events[2] in letter.get_content()
    assert len(inbox.to("novak@example.org")) == 2, "the guardian hears of each child"

    sam.submit(request, action="accept", current_password="three plain words")
    wait_until(lambda: "<h1>Merged</h1>" in sam.open(request), "the merge")
    again = import_members()
    assert (again["added"], again["invited"], again["skipped"]) == (0, 0, [])
    play(api, events[2], ["sammy", *orders[2][1:]])

    assert table() == [("Sam Lee", 6), ("Ada King", 4), ("Mia Novak", 3), ("Tom Novak", 2)]
    prizes = {row["category"]: row for row in everything(public, f"{series}/prizes/", places=1)}
    [winner] = prizes["junior"]["winners"]
    assert (winner["label"], winner["rank"]) == (members["Mia Novak"]["alias"], 3)
    assert "Novak" not in Visitor(site).open(f"/{series}/")

    # Sam succeeds the secretary, who leaves.
    secretary.submit(f"/admin/players/club/{club}/staff/", action="hand_over", player="sammy")
    assert api.delete(f"clubs/{club}/membership/").is_success
    assert api.patch(f"{series}/", json={"best": 3}).status_code == 403
    assert api.get(f"players/{accounts['Mia Novak']}/").status_code == 404
    assert "Mia Novak" in sam.open(f"/admin/players/club/{club}/members/")
    assert "Night 3" in sam.open(f"/admin/tournaments/series/{series.partition('/')[2]}/")

    def rated_games():
        return [row["games"] for row in everything(public, "ratings/", player="sammy")]

    wait_until(lambda: rated_games() == [9], "the ratings")
    assert "Differences: 0." in site.run("verify").stdout
    assert "Traceback" not in site.log
