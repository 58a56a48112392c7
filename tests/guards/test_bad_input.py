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

from config.discovery import audits
from games.models import Delivery
from players.models import Player
from tests.guards.matrix import LINES
from tests.guards.world import World, rolled_back
from tests.tournaments.events import Event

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
        "tournaments": [
            "open",
            "swiss",
            "ready",
            "past",
            "live",
            "ladder",
            "arena",
            "duel",
            "class",
        ],
        "games": ["game", "fresh", "done"],
        "challenges": ["challenge"],
        "seeks": ["seek"],
        "duels": ["duel"],
        "clubs": ["recorded", "reported"],
        "matches": ["match"],
        "series": ["series"],
        "rating-lists": ["list", "new_list"],
    }
    ids = [world.names[name] for name in by_collection.get(path.split("/")[3], [])]
    names = ["ada", "adabot", "bob", "house-easy"]
    people = dict.fromkeys(("name", "player", "opponent", "candidate", "baseline"), names)
    people["club"] = [world.names["club"]]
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
    uploads = body.keys() & {"file", "files", "zip"}
    for name in sorted(body.keys() - uploads):
        # A form, which is how a file is sent, can hold only text.
        for value in VALUES if is_api and not uploads else TEXTS:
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


SETTINGS = (
    *("name", "clock", "grace_seconds", "ends_at", "starts_at", "time_zone", "max_entries"),
    *("rated", "access", "games_per_match", "tiebreaks", "openings", "points", "stages"),
)
STAGE_OPTIONS = ("rounds", "qualifiers", "games_per_match", "elo1", "alpha", "max_pairs")
ADMIN_PAGES = (
    *("", "settings/", "entrants/", "results/", "pairings/", "pairings/1/", "timetable/"),
    *("standings/", "start/", "finish/", "cancel/", "copy/", "clear/", "delete/"),
)


def open_ended_requests(cup, format):
    """Each request that an organiser can aim at a ladder or a duel, and then each made bad."""
    admin = f"/admin/tournaments/tournament/{cup.id}/"
    good = [
        *(("post", f"{cup.url}{step}/", {}) for step in ("start", "pause", "finish", "cancel")),
        ("post", f"{cup.url}copy/", {"name": "Copy", "with_entries": True}),
        ("post", f"{cup.url}entries/", {"player": "late", "seed": 1}),
        ("post", f"{cup.url}withdrawals/", {"player": "p1", "disqualify": True, "reason": "x"}),
        ("post", f"{cup.url}absences/", {"player": "p1", "round": 1}),
        ("post", f"{cup.url}rounds/", {"round": 1, "pairs": [["p1", "p2"]]}),
        ("post", f"{cup.url}swaps/", {"round": 1, "players": ["p1", "p2"]}),
        ("post", f"{cup.url}times/", {"round": 1, "due_at": "2099-01-01T12:00"}),
        ("get", f"/api/v1/duels/{cup.id}/", {}),
        ("post", f"/duels/{cup.id}/stop/", {}),
        *((method, admin + page, {}) for page in ADMIN_PAGES for method in ("get", "post")),
    ]
    for match in cup.matches():
        url = f"/api/v1/matches/{match['id']}/"
        good += [("patch", url, {"venue": "board"}), ("get", f"{admin}matches/{match['id']}/", {})]
        for results in (["0-1", "draw"], [None], ["0-0 forfeit"]):
            good.append(("put", f"{url}results/", {"results": results, "confirm": [match["id"]]}))
    bad = [
        (method, url, body | {name: value})
        for method, url, body in good
        for name in body
        for value in VALUES
    ]
    bad += [("patch", cup.url, {name: value}) for name in SETTINGS for value in VALUES]
    for name in STAGE_OPTIONS:
        bad += [("patch", cup.url, {"stages": [{"format": format, name: v}]}) for v in VALUES]
    return good, bad


@pytest.mark.timeout(300 * ROUNDS)
@pytest.mark.parametrize("format", ["ladder", "duel"])
def test_no_request_harms_a_ladder_or_a_duel_whose_results_are_still_queued(
    api, settle, make_player, now, settings, caplog, format
):
    settings.REQUESTS_PER_MINUTE = 10**9
    organiser, _ = make_player(organiser=True), make_player("late", kind="bot")
    options = {"kind": "bot", "venue": "online", "openings": ["a1", "b1"], "games_per_match": 2}
    cup = Event(api, settle, organiser, 2 if format == "duel" else 4, format, **options).start()
    Player.objects.filter(kind="bot").update(max_games=2)
    cup.connect()
    for _ in range(2):
        cup.resign(cup.running()[0])
    cup.settle = lambda: None  # From here on, the result of a game stays in the queue.
    cup.resign(cup.running()[0])
    assert Delivery.objects.exists()
    assert cup.running()
    cup.client.force_login(organiser)
    cup.client.raise_request_exception = False
    chance = random.Random(0)
    requests = [
        request
        for some in open_ended_requests(cup, format)
        for request in chance.sample(some, min(len(some), 8 * ROUNDS))
    ]
    for seed, (method, url, body) in enumerate(requests):
        is_api = url.startswith("/api/")
        with rolled_back():
            send = getattr(cup.client, method)
            answer = send(url, body, **{} if is_api else {"format": "multipart"})
            settle.disorder(seed)
            settle()
            cup.sweep()
            settle.catch_up()
            faults = [fault for app in audits() for fault in app.differences()]
        faults += [record.getMessage() for record in caplog.records if record.exc_info]
        refused_badly = is_api and "problem+json" not in answer.get("Content-Type", "")
        if answer.status_code >= 500 or (answer.status_code >= 400 and refused_badly):
            faults.append(answer.status_code)
        assert not faults, f"{method} {url} {body!r:.200}"


def test_an_admin_action_on_a_row_that_cannot_exist_is_refused(client, make_player):
    client.force_login(make_player(organiser=True))
    for ticked in ("", "x", "9" * 19):
        form = {"action": "hand_out", "_selected_action": ticked}
        assert client.post("/admin/players/player/", form).status_code == 400
