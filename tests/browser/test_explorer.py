"""The opening explorer on a phone."""

import re

from playwright.sync_api import expect

from tests.browser.test_playing import cell
from tests.harness.servers import wait_until

GAMES = """
[Black "Zoë"] [White "Yixin"] e5 f6 g5 1-0
[Black "Zoë"] [White "Rapfi"] d4 c3 d2 0-1
[Black "Yixin"] [White "Zoë"] e5 e6 f6 1-0
[Black "Rapfi"] [White "Zoë"] a1 b2 1/2-1/2
"""


def test_a_visitor_explores_an_opening_on_a_phone(site, visit, check_page, tmp_path):
    variant = {"slug": "explored", "width": 8, "height": 8, "k": 5}
    site.organiser.post("variants/", json=variant).raise_for_status()
    (tmp_path / "games.txt").write_text(GAMES, "utf-8")
    site.run("import-games", tmp_path / "games.txt", "--variant", "explored")
    api = site.api()
    wait_until(lambda: api.get("explorer/?variant=explored").json()["total"]["games"] == 4)

    page = visit(site.url, width=360, touch=True)
    page.goto("/study/explorer/?variant=explored")
    caption, rows = page.locator("#explorer caption"), page.locator("#explorer tbody tr")
    expect(caption).to_have_text("4 games. X scored 62%.")
    expect(page.locator(".board .best-mark-number")).to_have_text("75")
    check_page(page)

    rows.first.tap()
    expect(page).to_have_url(re.compile(r"moves=e5$"))
    expect(cell(page, "e5")).to_have_attribute("aria-label", "e5, X")
    expect(rows).to_have_text([re.compile(r"f6\s+2\s+50%"), re.compile(r"e6 ×2\s+1\s+0%")])

    page.get_by_label("Imported").uncheck()
    expect(page.locator("#explorer")).to_contain_text("None of these games has reached")
    page.go_back()
    expect(caption).to_have_text("3 games. O scored 33%.")

    # No game played f5 itself, but one played its mirror image.
    cell(page, "f5").click()
    expect(rows).to_have_text([re.compile(r"f6\s+1\s+100%")])
    analyse = page.get_by_role("link", name="Analyse")
    expect(analyse).to_have_attribute("href", "/study/analysis/?variant=explored&moves=e5,f5")

    page.get_by_role("link", name="Yixin – Zoë").tap()
    expect(page).to_have_url(re.compile(r"/games/\w+/\?move=2$"))
    page.get_by_role("link", name="Explore this opening").tap()
    expect(page).to_have_url(re.compile(r"/study/explorer/\?variant=explored&moves=e5$"))
