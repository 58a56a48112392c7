"""The hint button and the review, in a real browser."""

from playwright.sync_api import expect

from tests.browser.test_playing import await_game, button, play, start


def test_a_guest_is_given_a_hint_against_the_house(site, visit, check_page):
    page = visit(site.url, width=360)
    start(page, "computer", variant="tictactoe", side="0")
    await_game(page)
    button(page, "Hint").click()
    note = page.locator("[data-answer]")
    expect(note).to_contain_text("Try ")
    check_page(page)
    play(page, note.inner_text().removeprefix("Try ").rstrip("."))
    expect(note).to_be_empty()


def test_a_review_appears_without_a_reload_and_its_line_can_be_played(site, visit, check_page):
    page = visit(site.url)
    start(page, "device", variant="tictactoe")
    await_game(page)
    for name in ("b2", "b1", "a1", "c3", "a3", "a2", "c1"):
        play(page, name)
    button(page, "Review this game").click()
    expect(page.locator("#review li")).to_contain_text("turned a draw into a loss")
    expect(page.locator('#moves a[data-move="2"]')).to_have_attribute("data-sign", "??")
    check_page(page)
    page.get_by_role("link", name="draws").click()
    expect(page.locator("#status")).to_contain_text("after move 1")
