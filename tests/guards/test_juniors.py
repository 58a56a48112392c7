"""No route, page, socket or file shows an outsider a junior's name, account, address or school."""

import re

import pytest
from rest_framework.test import APIClient

from clubs.services.members import editing
from games.models import Seat
from games.sockets import admission, feeds
from players.models import Club, Player
from ratings.models.lists import ListRow
from tests.guards.matrix import LINES
from tests.guards.test_unlisted_accounts import text_of
from tests.guards.world import World
from tournaments.models import Entry, Tournament

SECRETS = re.compile(r"\b(?:ada|lovelace|larkhill)\b", re.IGNORECASE)
ALIAS = "Rocket Hare"


@pytest.fixture
def world(settle, now):
    """ada played in public before she was made a junior, which leaves the most traces.

    bob stands in for otto. Out of her club and her team, he is the outsider who sees the most:
    her opponent.
    """
    made, ada = World(settle), Player.objects.filter(name="ada")
    name = "Ada Lovelace"
    ada.update(club="Larkhill")
    Entry.objects.filter(player__in=ada).update(alias=name)
    Seat.objects.filter(player__in=ada).update(label=name)
    assert ListRow.objects.filter(player__in=ada).update(name=name, club="Larkhill")
    details = {"name": name, "email": "lovelace@example.org", "categories": {"School": "Larkhill"}}
    olga, club = Player.objects.get(name="olga"), Club.objects.get(slug=made.names["club"])
    editing.edit_member(olga, club, ada.get(), junior=True, **details)
    Tournament.objects.update(club=club)  # which lets their standings be cut by school
    # A page that was cached under the alias that the site gave must not outlast it.
    made.ask(APIClient(), "v", "GET", f"/tournaments/{made.names['swiss']}/standings/")
    editing.edit_member(olga, club, ada.get(), alias=ALIAS)
    club.memberships.filter(player__name="bob").delete()
    for entry in Entry.objects.filter(player__name="bob").exclude(team=None):
        entry.team = entry.tournament.entered_teams.get(name="South")
        entry.save()
    made.tokens["otto"], made.cookies["otto"] = made.tokens["bob"], made.cookies["bob"]
    return made


def test_an_outsider_meets_a_junior_only_under_the_alias(world):
    client, faults = APIClient(), []
    for line in LINES:
        # An answer may repeat the name that it was asked for. test_unlisted_accounts tries those,
        # and the lines that are refused to an outsider.
        allowed = "o" in line.who or re.search("games/|matches/", line.address)
        is_fixed_text = re.search("/(manual|schema|docs)/", line.address)
        if allowed and not is_fixed_text and not SECRETS.search(str(line).replace("$ada", "")):
            found = SECRETS.findall(line.ask(world, client, "o").text)
            faults += [f"{line} shows {set(found)}"] if found else []
    for address in ("/players/bob/", "/players/bob/games/", "/search/?q=love", "/notifications/"):
        faults += [address] if SECRETS.search(world.ask(client, "o", "GET", address).text) else []
    assert not faults, "\n".join(faults)

    names = world.names
    listed = f"rating-lists/{names['list']}/publications/latest/"
    results = [
        f"/tournaments/{names['swiss']}/standings/",
        f"/games/{names['game']}/",
        f"/rating-lists/{names['list']}/",
        f"/api/v1/games/{names['done']}/record.sgf",
        f"/api/v1/games/export.jsonl?tournament={names['past']}",
        f"/api/v1/tournaments/{names['past']}/export/results.xlsx",
        f"/api/v1/tournaments/{names['swiss']}/export/swiss.trf",
        f"/api/v1/{listed}ratings/",
        f"/api/v1/{listed}export.csv",
    ]
    for address in results:
        # A member asks first, so that a copy kept for her would reach the others.
        for caller in "jvo":
            text = text_of(APIClient().get(address, headers=world.headers(caller, by_token=False)))
            assert (bool(SECRETS.search(text)), ALIAS in text) == (caller == "j", caller != "j")
    assert not APIClient().get(f"/api/v1/{listed}ratings/?q=lovelace").json()["results"]

    game = names["game"]
    for caller in "jvo":
        scope = {"path": f"/api/v1/games/{game}/watch/", "query_string": b""}
        view = admission.admit(scope, world.headers(caller, by_token=False)).views[game]
        [text] = feeds._read_game(game, {view}).texts.values()
        assert (bool(SECRETS.search(text)), ALIAS in text) == (caller == "j", caller != "j")

    # The quick paths of a move and a poll, which the opponent's bot would use.
    world.api("ada", f"games/{game}/moves/", seq=2, row=2, col=2)
    polled = str(world.api("bob", "turns/", "get"))
    moved = str(world.api("bob", f"games/{game}/moves/", seq=3, row=1, col=1))
    assert all(ALIAS in text and not SECRETS.search(text) for text in (polled, moved))
