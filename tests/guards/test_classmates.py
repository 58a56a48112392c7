"""A student finds no classmate's name, grade, log or code on any page or route."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import resolve
from rest_framework.test import APIClient

from games.models import Game
from hosting.models import Submission
from tests.guards.matrix import LINES
from tests.tournaments.events import ok
from tests.tournaments.grading.classroom import FIRST_CELL, GIVES_WAY
from tests.tournaments.grading.conftest import contest  # noqa: F401

# test_permissions and test_juniors run the same routes' queries on both databases.
pytestmark = pytest.mark.first_pass_only

# Teo Varga is the classmate. 61.27 is his grade, and `sesame` is in his code and his log.
SECRETS = re.compile(r"varga|\bteo\b|\b0072\b|Games 2|61\.27|sesame", re.IGNORECASE)
CACHED_OR_PRIVATE = r"(/api/v1)?/(tournaments/\w|games/\w+/log)"
TALKS = b"import sys\nprint('sesame', file=sys.stderr)\n" + FIRST_CELL


def addresses(cup):
    """Each line of the matrix that reads, aimed at this contest and at the classmate's bot."""
    bot = cup.bots[1]
    game = Game.objects.filter(event=cup.id, seats__player__name=bot).last().pk
    entry = cup.model.entries.get(player__name=bot).pk
    submission = Submission.objects.get(player__name=bot).pk
    for line in LINES:
        if line.verb == "GET" and not re.search("/(manual|schema|docs|variants)/", line.address):
            address = re.sub(r"\b(ada|adabot)\b", bot, line.address)
            for pattern, value in (
                (r"(tournaments?[/=])\$\w+", cup.id),
                (r"(games?[/=]|q=)\$\w+", game),
                (r"(submissions/)\$\w+", submission),
                (r"(matches/)\$\w+", cup.between(bot, "weak")["id"]),
                (r"()\$\w+", entry),
            ):
                address = re.sub(pattern, rf"\g<1>{value}", address)
            yield address
    yield from (f"/api/v1/games/export.{kind}?tournament={cup.id}" for kind in ("jsonl", "pgn"))
    yield from (f"{cup.url}export/{name}.csv" for name in ("standings", "results", "grades"))
    yield f"/games/{game}/log/?player={bot}"
    yield f"/api/v1/games/{game}/log/?player={bot}"


def walk(client, queue):
    """The addresses that give a secret away, each with the text around it."""
    found = {}
    for address in dict.fromkeys(queue):
        response = client.get(address, follow=True)
        text = response.getvalue().decode(errors="replace") + str(response.headers)
        if hit := SECRETS.search(text):
            around = text[max(0, hit.start() - 80) : hit.end() + 80]
            found[resolve(urlsplit(address).path).url_name] = around
    return found


def test_a_student_learns_nothing_of_a_classmate(contest):  # noqa: F811
    stages = [{"format": "gauntlet", "references": ["weak"]}, {"format": "swiss", "rounds": 1}]
    cup = contest(stages)
    ok(cup.send({"oquill.py": GIVES_WAY, "tvarga.py": TALKS}))
    ok(cup.scheme(references={"weak": 61.27}))
    classmate = cup.student(1)
    # The hardest case: he has a public profile, and his own act is in the event's log.
    ok(cup.api(classmate).patch("/api/v1/me/", {"listed": True}))
    ok(cup.client.post(f"{cup.url}start/"))
    ok(cup.api(classmate).post(f"{cup.url}withdrawals/", {"player": cup.bots[1]}))
    cup.do("entries", player=cup.bots[1])
    assert cup.status == "finished"
    queue = list(addresses(cup))

    # The organiser goes first, so that whatever is cached for her would reach the student.
    teacher, student = APIClient(), APIClient()
    teacher.force_login(cup.organiser)
    student.force_login(cup.student(0))
    shown = walk(teacher, [each for each in queue if re.match(CACHED_OR_PRIVATE, each)])
    assert {"tournament-standings", "tournament-grade", "api-standings", "game-log"} <= set(shown)
    assert walk(student, queue) == {}

    assert cup.bots[1] not in student.get(f"/players/{classmate.name}/").text
    assert cup.bots[1] not in student.get("/api/v1/players/?search=Varga, Teo").text
    own = cup.model.entries.get(player__name=cup.bots[0]).pk
    assert " of 61.27</h3>" in student.get(f"/tournaments/{cup.id}/grades/{own}/").text
    ok(cup.scheme(show_grades=False))
    assert "61.27" not in student.get(f"/tournaments/{cup.id}/grades/{own}/").text

    for real_names in (True, False):
        ok(cup.client.patch(cup.url, {"real_names": real_names}))
        for page in (f"/tournaments/{cup.id}/standings/", f"/api/v1/games/?tournament={cup.id}"):
            assert ("Varga" in student.get(page).text) is real_names
