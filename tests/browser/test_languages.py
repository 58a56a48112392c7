"""The main pages on a phone, in the stand-in language and in Russian, whose words are longest.

LANGUAGES=ja,zh-hans takes others, and SCREENSHOTS=folder keeps a picture of each page.
"""

import os
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.overflow import overflow_in
from tests.browser.test_playing import await_game, cell
from tests.browser.test_tournament_pages import finish_round
from tests.harness import ROOT
from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.languages.english import english_in
from tests.languages.pseudo import PSEUDO, accented, write_catalogue

LANGUAGES = os.environ.get("LANGUAGES", f"{PSEUDO},ru").split(",")
SCREENSHOTS = os.environ.get("SCREENSHOTS")
PEOPLE = {"p1": "Αθηνά", "p2": "Βασίλης", "p3": "Γεωργία", "p4": "Δημήτρης"}
# The walk has these refused on purpose, which the browser logs as an error.
REFUSED = re.compile("/(no-such-page|signin|moves?)/$")
# The command would choose the product's settings, had none been loaded.
_INAROW = "from django.conf import settings as s; s.LANGUAGES; from config.cli import main; main()"


def ok(answer):
    assert answer.is_success, answer.text
    return answer.content and answer.json()


class World:
    """Four people who have played an event and belong to a club. They have Greek names."""

    def __init__(self, site):
        self.site, self.boss = site, site.organiser
        self.people = {name: site.account(name, "human") for name in PEOPLE}
        ok(self.boss.patch("me/", json={"display_name": "Ωρίων"}))
        club = {"name": "Λέσχη Αθηνών", "slug": "athens"}
        self.club = ok(self.boss.post("clubs/", json=club))["slug"]
        for name, person in self.people.items():
            ok(person.patch("me/", json={"display_name": PEOPLE[name]}))
            ok(person.post(f"clubs/{self.club}/membership/"))
            ok(self.boss.post(f"clubs/{self.club}/applications/", json={"player": name}))
        self.event = self._play_event()
        won = self.game("tictactoe", rated=True)
        for seq in range(5):
            self.move(f"p{seq % 2 + 1}", won, seq, seq % 2, seq // 2)
        wait_until(lambda: ok(self.boss.get("ratings/?player=p1"))["results"], "a rating")

    def _play_event(self):
        stages = [
            {"format": "swiss", "rounds": 2, "qualifiers": 4},
            {"format": "single_elimination"},
        ]
        body = {"name": "Κύπελλο", "variant": "tictactoe", "venue": "board", "stages": stages}
        event = ok(self.boss.post("tournaments/", json=body))["id"]
        for name in PEOPLE:
            ok(self.boss.post(f"tournaments/{event}/entries/", json={"player": name}))
        ok(self.boss.post(f"tournaments/{event}/start/"))
        for _ in range(3):
            finish_round(self.site, event)
        return event

    def own(self):
        return {"boss", *(game["id"] for game in ok(self.boss.get("games/"))["results"])}

    def game(self, variant, **options):
        body = {"variant": variant, "players": ["p1", "p2"], **options}
        return ok(self.boss.post("games/", json=body))["id"]

    def move(self, name, game, seq, row, col):
        body = {"seq": seq, "row": row, "col": col}
        ok(self.people[name].post(f"games/{game}/moves/", json=body))


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    write_catalogue(site.folder / "locale")
    site.command = (sys.executable, "-c", _INAROW)
    site.env |= {"DJANGO_SETTINGS_MODULE": "tests.languages.settings", "PYTHONPATH": str(ROOT)}
    with site:
        yield World(site)


class Reader:
    """Someone with a phone, who notes what is wrong with each page."""

    def __init__(self, page, language, world):
        self.page, self.language, self.world, self.faults = page, language, world, []
        page.on("console", self._note_error)

    def _note_error(self, message):
        url = message.location["url"]
        if message.type == "error" and not (REFUSED.search(url) and "status of 4" in message.text):
            self.faults.append(f"{url}: {message.text}")

    def look(self, name):
        expect(self.page.locator("html")).to_have_attribute(
            "lang", re.compile(f"^{self.language}$", re.IGNORECASE)
        )
        found = overflow_in(self.page, spills=True)
        if self.language == PSEUDO:
            found += english_in(self.page.content(), self.world.own())
        self.faults += [f"{name}: {fault}" for fault in found]
        if SCREENSHOTS:
            path = Path(SCREENSHOTS, self.language, f"{name}.png")
            self.page.screenshot(path=path, full_page=True)

    def open(self, name, path, status=200):
        assert self.page.goto(path).status == status, path
        self.look(name)

    def submit(self, name):
        with self.page.expect_navigation():
            self.page.locator("main form button.primary").first.click()
        self.look(name)


def read_public_pages(reader, world):
    page, event = reader.page, f"/tournaments/{world.event}"
    for name, path in {
        "home-signed-out": "/",
        "new-game": "/new/computer/",
        "events": "/tournaments/",
        "event": f"{event}/",
        "rounds": f"{event}/rounds/",
        "crosstable": f"{event}/crosstable/?stage=1",
        "bracket": f"{event}/bracket/",
        "standings": f"{event}/standings/?stage=1",
    }.items():
        reader.open(name, path)
    card = page.locator(f'tbody a[href^="{event}/standings/"]').first
    for name, path in {
        "card": card.get_attribute("href"),
        "leaderboard": "/leaderboard/?variant=tictactoe",
        "variant": "/variants/tictactoe/",
        "explorer": "/study/explorer/?variant=tictactoe",
        "puzzle": "/study/puzzles/daily/",
        "search": "/search/?q=p1",
        "about": "/about/",
        "language": "/language/",
        "sign-up": "/signup/",
    }.items():
        reader.open(name, path)
    reader.open("not-found", "/no-such-page/", status=404)

    page.goto("/study/analysis/?variant=tictactoe&moves=b2,b1")
    expect(page.locator("#best button").first).to_be_visible()
    reader.look("analysis")

    page.goto("/signin/")
    # A name of its own for each language, as failures lock a name out.
    page.locator('main [name="username"]').fill(f"p9-{reader.language}")
    page.locator('[name="password"]').fill("wrong")
    reader.submit("sign-in-refused")
    expect(page.get_by_role("alert")).to_be_visible()


def read_own_pages(reader, world):
    terms = {"variant": "renju", "opponent": "p1"}
    challenge = f"challenges/{ok(world.people['p2'].post('challenges/', json=terms))['id']}/"
    reader.page.goto(world.site.signin_link("p1"))
    reader.submit("signed-in")
    reader.open("home", "/")
    reader.page.locator(".menu summary").click()
    reader.look("menu")
    reader.open("challenge", f"/{challenge}")
    # Its alert would cover a part of each picture.
    ok(world.people["p2"].delete(challenge))
    for name, path in {
        "new-challenge": "/new/challenge/",
        "own-event": f"/tournaments/{world.event}/",
        "profile": "/players/p1/",
        "club": f"/clubs/{world.club}/",
        "account": "/account/",
        "notification-settings": "/account/notifications/",
        "notifications": "/notifications/",
    }.items():
        reader.open(name, path)


def play_a_game(reader, world):
    """p1 opens a Swap2, is asked for a colour, takes Black and makes five."""
    page, game = reader.page, world.game("swap2", clock={"initial_ms": 600_000})
    page.goto(f"/games/{game}/")
    await_game(page)

    def await_step(seq):
        expect(page.locator("#game")).to_have_attribute("data-seq", str(seq))

    for seq, place in enumerate([(7, 7), (6, 7), (7, 8)]):
        world.move("p1", game, seq, *place)
    ok(world.people["p2"].post(f"games/{game}/choices/", json={"seq": 3, "choice": "add"}))
    world.move("p2", game, 4, 6, 6)
    world.move("p2", game, 5, 7, 9)
    await_step(6)
    reader.look("game-choice")
    page.locator('#choices [value="black"]').click()
    await_step(7)
    world.move("p2", game, 7, 0, 0)
    await_step(8)
    cell(page, "k8").tap()
    expect(page.locator("#confirm-move")).to_be_visible()
    reader.look("game")
    page.locator("#confirm-move").tap()
    await_step(9)
    world.move("p2", game, 9, 0, 2)
    await_step(10)
    page.locator(".typed-move [name=cell]").fill("h8")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_be_visible()
    reader.look("game-refusal")

    reader.open("wall", "/watch/")
    page.goto(f"/games/{game}/")
    await_game(page)
    world.move("p1", game, 10, 7, 11)
    expect(page.locator(".review-button button")).to_be_visible()
    reader.look("game-over")


def review_a_game(reader, world):
    """Of tic-tac-toe, which takes no thought."""
    page, game = reader.page, world.game("tictactoe")
    for seq in range(5):
        world.move(f"p{seq % 2 + 1}", game, seq, seq % 2, seq // 2)
    page.goto(f"/games/{game}/")
    page.locator(".review-button button").tap()
    expect(page.locator("#review li").first).to_be_visible()
    reader.look("review")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_main_pages_are_translated_and_fit_a_phone(world, visit, language):
    page = visit(world.site.url, width=360, touch=True, language=language)
    reader = Reader(page, language, world)
    for walk in (read_public_pages, read_own_pages, play_a_game, review_a_game):
        walk(reader, world)
    assert not reader.faults, "\n".join(reader.faults)


@pytest.mark.parametrize(
    ("markup", "style", "fault"),
    [
        ("Resign", "", "'Resign' in"),
        ('<img alt="A board">', "", "'A board' in"),
        ("Ω", "width: 361px", "scrolls sideways"),
        ("ΩΩΩΩ", "width: 1em; white-space: nowrap; overflow: hidden", "is cut off by p"),
        ("ΩΩΩΩ", "width: 1em; white-space: nowrap", "spills out of p"),
        ("Ω Ω Ω", "width: 1em; height: 1em", "spills out of p"),
    ],
)
def test_a_fault_in_a_page_is_found(world, visit, markup, style, fault):
    page = visit(world.site.url, width=360, language=PSEUDO)
    page.goto("/language/")
    spoil = "(p, [markup, style]) => { p.innerHTML = markup; p.style.cssText = style; }"
    page.locator("main p").last.evaluate(spoil, [markup, style])
    assert fault in "".join(english_in(page.content()) + overflow_in(page, spills=True))


def test_the_browsers_language_is_followed_until_another_is_chosen(world, visit):
    page = visit(world.site.url, width=360, language="ja-JP")
    page.goto("/about/")
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    assert "inarow_language" not in {cookie["name"] for cookie in page.context.cookies()}

    page.locator('footer a[href^="/language/"]').click()
    page.locator(f'button[lang="{PSEUDO}"]').click()
    expect(page).to_have_url("/about/")
    later = page.context.new_page()
    later.goto("/clubs/")
    for each in (page, later):
        expect(each.locator("footer")).to_contain_text(accented("About and rules"))
