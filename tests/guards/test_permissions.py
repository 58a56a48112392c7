"""matrix.txt is true, and leaves nothing out."""

from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from django.contrib import admin
from django.urls import get_resolver, resolve
from rest_framework.test import APIClient

from tests.guards.matrix import LINES
from tests.guards.world import CALLERS, World


def outcome(line, answer, caller):
    if answer.refused:
        return "!" if answer.wrote else "."
    if answer.status >= 500 and line.address != "/readyz":
        return f"({answer.status})"
    return "." if line.must_write() and not answer.wrote else caller


@pytest.mark.timeout(1200)
def test_each_caller_may_do_just_what_the_matrix_says(settle, now):
    world, client, wrong = World(settle), APIClient(raise_request_exception=False), []
    for line in LINES:
        found = "".join(outcome(line, line.ask(world, client, c), c) for c in CALLERS)
        if found != line.expected:
            wrong.append(f"expected {line.expected}, found {found}: {line}")
    assert not wrong, "\n".join(["(! is a refusal that changed something)", *wrong])


def routes(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern).removeprefix("^"), pattern.callback


def lines_by_route():
    found, anything = defaultdict(list), defaultdict(lambda: "1")
    for line in LINES:
        if line.verb != "SOCKET":
            address, _ = line._replace(body="").filled(anything)
            found[resolve(urlsplit(address).path).route].append(line)
    return found


def test_every_route_is_in_the_matrix():
    listed, missing = lines_by_route(), []
    for route, view in routes(get_resolver().url_patterns):
        methods = {line.method for line in listed[route]}
        if api_view := getattr(view, "cls", None):
            offered = set(api_view().allowed_methods) - {"HEAD", "OPTIONS"}
            missing += [f"{method} {route}" for method in offered - methods]
        elif not methods:
            missing.append(route)
    assert not missing, f"add these to tests/guards/matrix.txt: {missing}"


def test_every_admin_action_is_in_the_matrix(rf, make_player):
    request, listed = rf.get("/"), lines_by_route()
    request.user = make_player(organiser=True, is_superuser=True)
    missing = [
        (model, action)
        for model, model_admin in admin.site._registry.items()
        for route in [f"admin/{model._meta.app_label}/{model._meta.model_name}/"]
        # A list page of our own making takes no actions.
        if resolve(f"/{route}").func.__name__ == "changelist_view"
        for action in model_admin.get_actions(request)
        if not any(f"action: {action}," in line.body for line in listed[route])
    ]
    assert not missing


def test_no_post_works_on_a_page_listed_for_reading_or_from_another_site(settle, now):
    world, client = World(settle), APIClient()
    for lines in lines_by_route().values():
        if {line.method for line in lines} == {"GET"} and not lines[0].address.startswith("/api"):
            caller = lines[0].who.strip(".")[-1:] or "O"
            assert not lines[0]._replace(verb="POST").ask(world, client, caller).wrote, lines[0]

    client = APIClient(enforce_csrf_checks=True)
    for line in LINES:
        if line.must_write() and line.verb == "POST" and (caller := line.who.strip(".")[-1:]):
            answer = line.ask(world, client, caller)
            assert (answer.status, answer.wrote) == (403, False), line
