"""An outsider finds an unlisted account's name on no page and in no answer."""

import io
import re
import zipfile
from itertools import product

import pytest
from rest_framework.test import APIClient

from players.models import Player
from players.services import accounts
from tests.guards.matrix import LINES
from tests.guards.test_private_events import crawl
from tests.guards.world import World
from tournaments.models import Entry

# test_permissions and test_juniors run the same routes' queries on both databases.
pytestmark = pytest.mark.first_pass_only

OUTSIDERS = "vR"
UNLISTED = ("ada", "adabot", "olga")
ASKED = ("address", "body")
NAMES = re.compile(r"\b(?:ada|adabot|olga|lovelace)\b", re.IGNORECASE)


def unlist(*names):
    for player in Player.objects.filter(name__in=names):
        accounts.update_profile(player, listed=False)


@pytest.fixture(params=["open", "private"])
def world(request, settle, now):
    """They have played in public before they are unlisted, which leaves the most traces."""
    made = World(settle, access=request.param)
    Entry.objects.filter(player__name="ada").update(alias="A. Lovelace")
    unlist(*UNLISTED)
    return made


def test_no_route_or_page_names_an_unlisted_account_to_an_outsider(world):
    client, faults = APIClient(), []
    for line, caller in product(LINES, OUTSIDERS):
        if NAMES.search(str(line).replace("$ada", "")):
            answer = line.ask(world, client, caller)
            renamed = line._replace(
                **{f: re.sub(r"(?<!\$)\bada(bot)?\b", "nobody", getattr(line, f)) for f in ASKED}
            )
            other = renamed.ask(world, client, caller)
            if (answer.status, answer.wrote) != (other.status, other.wrote):
                faults.append(f"{caller}: {line} gives {answer.status}, not {other.status}")
        elif found := NAMES.findall(line.ask(world, client, caller).text):
            faults.append(f"{caller}: {line} shows {set(found)}")
    pages = dict(crawl(world, "R", "/players/bob/", "/", "/admin/"))
    assert len(pages) > 30
    faults += [f"{address} names one" for address, page in pages.items() if NAMES.search(page.text)]
    assert not faults, "\n".join(faults)

    # The same walk does find them for those who may see them, and leaves them no pseudonym.
    for caller in "pO":
        seen = world.ask(client, caller, "GET", f"/tournaments/{world.names['swiss']}/standings/")
        assert "A. Lovelace" in seen.text
        assert "Unlisted player" not in seen.text


def test_files_give_an_outsider_pseudonyms(settle, now):
    world = World(settle)
    unlist(*UNLISTED)
    event, ada = world.names["past"], world.names["ada"]
    paths = [f"games/export.{kind}?tournament={event}" for kind in ("jsonl", "pgn")]
    paths += [f"tournaments/{event}/export/{name}" for name in ("results.xlsx", "standings.csv")]
    for path in paths:
        # The organiser asks first, so that a copy kept for her would reach the outsider.
        organiser = APIClient(HTTP_AUTHORIZATION=f"Bearer {world.tokens['olga']}")
        assert NAMES.search(text_of(organiser.get(f"/api/v1/{path}"))), path
        shown = text_of(APIClient().get(f"/api/v1/{path}"))
        assert not NAMES.search(shown), path
        assert f"Unlisted player {ada}" in shown or path.startswith("games/export.pgn"), path


def text_of(response):
    assert response.status_code == 200
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode()
