import pytest
from playwright.sync_api import expect

from tests.harness.servers import wait_until

PAGES = [
    *("/players/stats-ada/", "/players/stats-ada/games/", "/leaderboard/?variant=stats"),
    *("/variants/", "/variants/stats/", "/variants/stats/strength/"),
    "/head-to-head/?player=stats-ada&opponent=stats-bob",
]


@pytest.fixture(scope="module")
def played(site):
    """Three bots with a few rated games in a variant of their own."""
    boss = site.organiser
    boss.post("variants/", json={"slug": "stats", "width": 3, "height": 3, "k": 3})
    ada, bob, cyd = (site.account(f"stats-{name}") for name in ("ada", "bob", "cyd"))
    ada.patch("me/", json={"version": "2.0"})
    win, draw = [4, 0, 3, 1, 5], [0, 1, 2, 4, 3, 5, 7, 6, 8]
    for *seats, cells in [(ada, bob, win), (bob, ada, draw), (ada, cyd, win)]:
        terms = {"variant": "stats", "players": [seat.name for seat in seats], "rated": True}
        game = boss.post("games/", json=terms).json()["id"]
        for seq, cell in enumerate(cells):
            move = {"seq": seq, "row": cell // 3, "col": cell % 3}
            seats[seq % 2].post(f"games/{game}/moves/", json=move).raise_for_status()
    wait_until(lambda: len(boss.get("ratings/ledger/?variant=stats").json()["results"]) == 6)


def test_the_pages_are_accessible_and_fit_a_phone(site, played, visit, check_page):
    page = visit(site.url, width=360)
    for path in PAGES:
        assert page.goto(path).ok
        page.evaluate("document.querySelectorAll('.figures').forEach(each => each.open = true)")
        check_page(page)


def test_from_the_leaderboard_to_two_players_games_without_javascript(site, played, visit):
    page = visit(site.url, javascript=False)
    page.goto("/leaderboard/?variant=stats")
    page.get_by_role("link", name="Strength").click()
    page.get_by_label("Anchor the scale on").fill("stats-bob")
    page.get_by_label("At rating").fill("2000")
    page.get_by_role("button", name="Anchor").click()
    expect(page.get_by_role("row", name="stats-bob")).to_contain_text("2000")
    page.get_by_role("link", name="stats-ada").click()
    page.locator(".rivals").get_by_role("link", name="stats-bob").click()
    expect(page.get_by_text("Too close to call")).to_be_visible()
    page.get_by_role("link", name="Their games").click()
    page.get_by_label("Result").select_option("draw")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".history tbody tr")).to_have_count(1)
