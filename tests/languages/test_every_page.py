"""Each route of tests/guards/matrix.txt, and each notification and letter, in other languages."""

import json
import re
from collections import Counter
from html.parser import HTMLParser

import pytest
from django.middleware import csrf
from django.utils import translation
from rest_framework.test import APIClient

from games.models import Game
from players.models import Letter, Link, Player
from players.notifications import preferences
from players.services import letters
from tests.guards.matrix import LINES
from tests.guards.world import World
from tests.languages.english import READ_OUT, english_in, english_in_text
from tests.languages.pseudo import ACCENTED, PSEUDO

pytestmark = pytest.mark.first_pass_only

REQUESTS = [line for line in LINES if line.verb != "SOCKET"]
ALWAYS_ENGLISH = [line for line in REQUESTS if line.address.startswith(("/api/", "/admin/"))]
# A file of data is English too.
PAGES = [
    line
    for line in REQUESTS
    if line not in ALWAYS_ENGLISH and line.address != "/account/data/export/"
]
# The manual is English, which cannot be said of one part of a page's title.
TITLES = {"/manual/": {"Manual"}, "/manual/bots/": {"Writing a bot"}}
# What the world and the matrix typed in, apart from the names of accounts.
TYPED = {
    *("Zugzwang Cup", "Zugzwang practice", "North", "South", "Riverside", "Winter"),
    *("Juniors", "Club", "five", "new", "v1", "bot.py", "home@example.org"),
}
DEFAULT_DATE = re.compile(r"[a-z.] \d{1,2}, \d{4}")


@pytest.fixture
def world(pseudo, settle, now, monkeypatch):
    monkeypatch.setattr(csrf, "_get_new_csrf_string", lambda: "a" * csrf.CSRF_SECRET_LENGTH)
    return World(settle)


@pytest.fixture
def own(world):
    names = Player.objects.values_list("name", flat=True)
    return {*TYPED, *names, *Game.objects.values_list("pk", flat=True)}


def reader_of(line):
    """Someone for whom it works, and if possible ada, who is shown the most."""
    return next((caller for caller in "pOoc" if caller in line.expected), "p")


def asker(world, language):
    client = APIClient(headers={"Accept-Language": language})
    return lambda line, caller=None: line.ask(world, client, caller or reader_of(line))


def prose_in(value):
    """The strings of a script's answer that are meant for people."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from prose_in(each)
    elif isinstance(value, str) and re.search(r"^[A-Z][a-z]+\b|\w \w", value):
        yield value


def markup_of(answer):
    if answer.content_type.startswith("application/json"):
        return "<br>".join(prose_in(json.loads(answer.body)))
    return answer.body if answer.content_type.startswith(("text/html", "image/svg")) else ""


def report(faults):
    """Each fault once, with the first place that has it."""
    first = {fault: place for place, fault in reversed(faults)}
    return "\n".join(f"{place}: {fault}" for fault, place in reversed(first.items()))


class Tags(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.found = []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        # English has no note on its translation, and a form's key is new each time.
        named = dict(attrs)
        if "language-note" not in (named.get("class") or "") and named.get("name") != "key":
            self.found.append((tag, [(name, value or "") for name, value in attrs]))


def for_machines(markup, worded):
    """A sentence may have its tags in another order."""
    return Counter(
        (tag, *(pair for pair in attrs if pair[0] not in worded))
        for tag, attrs in Tags(markup).found
        if tag != "br"  # It parts a script's sentences, which are recognised best in English.
    )


def differences(english, russian, stand_in):
    worded = {"lang", *READ_OUT} | {
        name
        for _, attrs in Tags(stand_in).found
        for name, value in attrs
        if name.startswith("data-") and ACCENTED.search(value)
    }
    wanted, found = for_machines(english, worded), for_machines(russian, worded)
    if wanted != found:
        yield f"{list(wanted - found)[:2]} became {list(found - wanted)[:2]}"
    # Its month is translated, so it would pass for a sentence.
    for _, attrs in Tags(english).found:
        yield from (f"{name} has a date" for name, value in attrs if DEFAULT_DATE.search(value))


def test_no_page_has_english_and_machines_read_the_same_in_russian(world, own):
    """Each is read by someone who may, and by a stranger, who is often refused."""
    english, russian, stand_in = (asker(world, language) for language in ("en", "ru", PSEUDO))
    faults, translated = [], 0
    for line in PAGES:
        answers = stand_in(line), stand_in(line, "v" if "v" in line.expected else "R")
        allowed = own | TITLES.get(line.address, set())
        for answer in answers:
            markup = "<br>".join([markup_of(answer), *answer.notes])
            translated += bool(ACCENTED.search(markup))
            faults += [(line, fault) for fault in english_in(markup, allowed)]
        if line.verb == "GET":
            pages = map(markup_of, (english(line), russian(line), answers[0]))
            faults += [(line, fault) for fault in differences(*pages)]
    assert not faults, report(faults)
    assert translated > len(PAGES)


@pytest.mark.parametrize(
    "pages",
    [
        ('<circle r="1.5">', '<circle r="1,5">', '<circle r="1.5">'),
        ('<p data-day="May 1, 2030">', '<p data-day="1 мая 2030">', '<p data-day="Ṁáýý 1, 2030">'),
        ("<p><b>", "<p>", "<p><b>"),
    ],
)
def test_a_difference_for_machines_is_found(pages):
    assert len(list(differences(*pages))) == 1


@pytest.mark.parametrize("message", ["Nobody marked this", "Q", "<b lang='en'>This</b> not"])
def test_what_no_catalogue_has_is_found(pseudo, message):
    with translation.override(PSEUDO):
        assert english_in(translation.gettext(message))
        assert not english_in(translation.gettext("This field is required."))


def test_the_api_and_the_admin_answer_alike_in_russian(world):
    english, russian = asker(world, "en"), asker(world, "ru")
    reading = [line for line in ALWAYS_ENGLISH if line.verb == "GET"]
    assert [str(line) for line in reading if english(line).body != russian(line).body] == []


def test_no_notification_or_letter_has_english(world, own, monkeypatch):
    monkeypatch.setattr(preferences, "wants_mail", lambda *_: True)
    Player.objects.update(language=PSEUDO)
    readers = list(Player.objects.filter(notifications__isnull=False).distinct())
    written = [letters.add(player, Letter.NOTIFICATIONS) for player in readers]
    for letter in written:
        letter.player.notifications.update(letter=letter, read_at=None)
    written += [letters.add(Player.objects.named("ada"), kind) for kind in Link.Purpose.values]
    sent = {letter: message for letter in written if (message := letters._message(letter))}
    client, faults = APIClient(), []
    for player in readers:
        client.force_login(player)
        faults += [(player, each) for each in english_in(client.get("/notifications/").text, own)]
    for letter, message in sent.items():
        lines = [message.subject, *message.body.splitlines()]
        faults += [(letter.kind, line) for line in lines if english_in_text(line, own)]
    assert not faults, report(faults)
    assert {letter.kind for letter in sent} == {Letter.NOTIFICATIONS, *Link.Purpose.values}
