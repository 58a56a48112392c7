"""No input gets a 500, and the API refuses only with problem documents.

FUZZ_ROUNDS=20 makes these tests search twenty times as long.
"""

import os
import random
import re
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rest_framework.test import APIClient
from schemathesis.specs.openapi import checks

from tests.guards.matrix import LINES
from tests.guards.world import World, rolled_back

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
TEXTS = [
    *("", " ", "0", "-1", "1.5", "1e999", "nan", "²", "٣", "9" * 19, "9" * 5000, "2147483648"),
    *("a\0b", "a\r\nb", "%", "<b>'\"\\", "😀" * 300, "0001-01-01 00:00", "9999-12-31 23:59"),
]
VALUES = [*TEXTS, None, True, -1, 2**31, 2**53, 1e300, [], {}, [None], [[]], [{}], {"a": None}]


@pytest.fixture
def world(settle, now, settings):
    settings.REQUESTS_PER_MINUTE = 10**9
    return World(settle)


@pytest.fixture
def schema(db):
    # The handler would otherwise close the connection that holds the test's transaction.
    ends = signals.request_started, signals.request_finished
    for signal in ends:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler())
    for signal in ends:
        signal.connect(close_old_connections)


def real_things(world, path):
    """Random ids would end every request at a 404."""
    by_collection = {
        "tournaments": ["open", "swiss", "ready", "past", "live", "ladder", "duel"],
        "games": ["game", "fresh", "done"],
        "challenges": ["challenge"],
        "seeks": ["seek"],
        "duels": ["duel"],
        "matches": ["match"],
    }
    ids = [world.names[name] for name in by_collection.get(path.split("/")[3], [])]
    names = ["ada", "adabot", "bob", "house-easy"]
    people = dict.fromkeys(("name", "player", "opponent", "candidate", "baseline"), names)
    return people | {"id": ids, "slug": ["five"], "variant": ["tictactoe", "trio", "connect4"]}


def fuzz(world, operation):
    things = real_things(world, operation.path)
    cases = st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode])

    @settings(max_examples=2 * ROUNDS, phases=[Phase.generate])
    @given(cases, st.randoms(use_true_random=True))
    def attempt(case, chance):
        for part in (case.path_parameters, case.query, case.body):
            for key in sorted(things.keys() & part.keys()) if isinstance(part, dict) else ():
                if things[key] and chance.random() < 0.9:
                    part[key] = chance.choice(things[key])
        with rolled_back():
            response = case.call(headers=world.headers(chance.choice("OOp"), by_token=True))
        case.validate_response(response, checks=CHECKS)

    attempt()


@pytest.mark.timeout(300 * ROUNDS)
def test_generated_requests_get_the_answers_that_the_schema_promises(world, schema):
    faults = []
    for operation in (result.ok() for result in schema.get_all_operations()):
        try:
            fuzz(world, operation)
        except BaseExceptionGroup as group:
            faults.append(f"{operation.label}: {group.exceptions[0]!s:.700}")
        except Exception as error:
            faults.append(f"{operation.label}: {error!r:.700}")
    assert not faults, "\n".join(faults)


def spoilt(world, client, line, caller):
    """The line's request, with one value at a time made bad."""
    address, body = line.filled(world.names)
    url, is_api = urlsplit(address), address.startswith("/api/")
    query = dict(parse_qsl(url.query))
    for name in sorted(body.keys() - {"file", "files"}):
        for value in VALUES if is_api else TEXTS:
            yield address, body | {name: value}
    for value in map(str, world.names.values()):
        if f"/{value}/" in url.path:
            for text in TEXTS:
                yield address.replace(f"/{value}/", f"/{quote(text)}/"), body
    if line.method == "GET":
        # A page's links and forms name the parameters that it takes.
        page = world.ask(client, caller, "GET", address).text
        offered = re.findall(r'(?:[?&;]|<(?:input|select) [^>]*name=")(\w+)[="]', page)
        for name in sorted({*query, *offered, "cursor" if is_api else "page"}):
            for text in TEXTS:
                yield f"{url.path}?{urlencode(query | {name: text})}", body


@pytest.mark.timeout(300 * ROUNDS)
def test_one_bad_value_in_a_good_request_is_no_server_error(world):
    client, chance, faults = APIClient(raise_request_exception=False), random.Random(0), {}
    for line in LINES:
        if line.verb == "SOCKET" or line.address in ("/readyz", "/api/v1/schema/"):
            continue
        if not line.body and chance.random() > ROUNDS / 4:
            continue
        caller = next((each for each in "OpoR" if each in line.who), "O")
        requests = list(spoilt(world, client, line, caller))
        for address, body in chance.sample(requests, min(len(requests), ROUNDS)):
            answer = world.ask(client, caller, line.method, address, body)
            refused_badly = address.startswith("/api/") and "problem+json" not in answer.text
            if answer.status >= 500 or (answer.status >= 400 and refused_badly):
                faults[line] = f"{answer.status} {line.method} {address:.150} {body!r:.200}"
    assert not faults, "\n".join(faults.values())


def test_an_admin_action_on_a_row_that_cannot_exist_is_refused(client, make_player):
    client.force_login(make_player(organiser=True))
    for ticked in ("", "x", "9" * 19):
        form = {"action": "hand_out", "_selected_action": ticked}
        assert client.post("/admin/players/player/", form).status_code == 400
