"""With every event private, an outsider learns nothing of them, not even that they exist."""

import html
import re
from itertools import product
from string import Template
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from django.urls import resolve
from rest_framework.test import APIClient

from tests.guards.matrix import LINES
from tests.guards.world import World

# Another organiser can do all that another player can, and more.
OUTSIDERS = "vR"


@pytest.fixture
def world(settle, now):
    return World(settle, access="private")


def leaked(world, answer, asked=""):
    """Names and ids in the answer that were not in the question."""
    secrets = ["zugzwang", *(value for value in world.events.values() if isinstance(value, str))]
    text = answer.text.lower()
    return [secret for secret in secrets if secret.lower() in text and secret not in asked]


def test_no_route_tells_an_outsider_of_a_private_event(world):
    client, faults = APIClient(), []
    # First, that the search does find them where they may be seen.
    seen = [world.ask(client, "p", "GET", f"/api/v1/{name}/") for name in ("games", "tournaments")]
    found = {secret for answer in seen for secret in leaked(world, answer)}
    not_listed = {world.events["match"], world.events["for_members"]}
    assert found == {"zugzwang", *world.events.values()} - not_listed

    hidden = [*world.events, "delivery", "change"]
    unknown = world.names | {name: type(world.names[name])("99999999") for name in hidden}
    for line, caller in product(LINES, OUTSIDERS):
        aimed = set(Template(str(line)).get_identifiers()) & set(hidden)
        if not (aimed or line.method == "GET"):
            continue
        answer = line.ask(world, client, caller)
        if found := leaked(world, answer, str(line.filled(world.names))):
            faults.append(f"{caller}: {line} shows {found}")
        if aimed:
            other = line.ask(world, client, caller, unknown)
            if answer.wrote or (answer.status, answer.refused) != (other.status, other.refused):
                faults.append(
                    f"{caller}: {line} gives {answer.status}, but {other.status} for an unknown id"
                )
    assert not faults, "\n".join(faults)


def crawl(world, caller, *starts):
    """Follow links, one for each route and set of query parameters."""
    client, queue, seen = APIClient(), list(starts), set()
    while queue:
        url = urlsplit(address := queue.pop(0))
        kind = resolve(url.path).route, *sorted(key for key, _ in parse_qsl(url.query))
        if kind not in seen:
            seen.add(kind)
            answer = world.ask(client, caller, "GET", address)
            yield address, answer
            links = re.findall(r'<a [^>]*href="([/?][^"#]*)', answer.text)
            queue += [urljoin(address, html.unescape(link)) for link in links]


def test_no_link_leads_an_outsider_to_a_private_event(world):
    pages = dict(crawl(world, "R", "/players/ada/", "/", "/admin/"))
    assert len(pages) > 30
    assert {
        address: leaked(world, page) for address, page in pages.items() if leaked(world, page)
    } == {}
