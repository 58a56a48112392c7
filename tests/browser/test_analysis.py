"""The analysis board and the review's graph, on a phone."""

from playwright.sync_api import expect

from tests.browser.test_playing import await_game, button, cell, play, start


def tap(page, *names):
    for name in names:
        cell(page, name).tap()
        expect(page.locator("#tree [aria-current]")).to_contain_text(name)


def expect_lines(page, *lines):
    expect(page.locator("#tree li")).to_have_text(list(lines))


def test_an_analysis_is_shared_with_its_variations_and_its_move(site, visit, check_page):
    page = visit(site.url, width=360, touch=True)
    page.goto("/study/analysis/?variant=tictactoe")
    tap(page, "b2", "a1", "c3")
    page.locator("#tree").get_by_role("button", name="1 b2").tap()
    expect(page.locator("#status")).to_have_text("O to move")
    tap(page, "b1")
    lines = ("1 b22 a1", "Variation2 b1", "3 c3")
    expect_lines(page, *lines)
    button(page, "Share").tap()
    link = page.get_by_label("Link to this analysis").input_value()
    assert link.endswith("?variant=tictactoe&moves=b2,b1#b2.a1.c3-1.b1")

    friend = visit(site.url, width=360, touch=True)
    friend.goto(link)
    expect_lines(friend, *lines)
    expect(cell(friend, "b1")).to_have_attribute("aria-label", "b1, O")
    expect(friend.locator("#verdict")).to_have_text("X wins by force")
    expect(friend.locator(".board .suggested-number").first).to_have_text("1")
    check_page(friend)

    button(friend, "Promote").tap()
    expect_lines(friend, "1 b22 b1", "Variation2 a13 c3")
    friend.keyboard.press("ArrowDown")
    expect(friend.locator("#verdict")).to_have_text("A draw with best play")
    friend.keyboard.press("Delete")
    expect_lines(friend, "1 b22 b1")
    button(friend, "Undo").tap()
    expect(friend).to_have_url(link.partition("&")[0] + "&moves=b2,a1#b2.b1-1.a1.c3")
    friend.locator("#best button").first.tap()
    expect(friend.locator("#status")).to_have_text("O to move")


def test_a_procedure_is_played_on_the_board_and_the_referee_says_no(site, visit, check_page):
    page = visit(site.url, width=360, touch=True)
    page.goto("/study/analysis/")
    button(page, "House").tap()
    page.get_by_label("Variant").select_option("renju-soosyrv")
    page.get_by_label("Moves or a game record").fill("h8 h9 h10")
    button(page, "New analysis").tap()
    button(page, "Keep White").tap()
    tap(page, "i9")
    for choice in ("2", "Keep Black"):
        button(page, choice).tap()
    tap(page, "g9", "j9")
    cell(page, "a1").dispatch_event("click")
    expect(page.locator("#problem")).to_contain_text("a1, cannot be played")
    cell(page, "j9").tap()
    expect(page.locator("#tree")).to_contain_text("offer g9offer j95 j9")
    check_page(page)


def test_the_graph_moves_the_board_and_leads_to_the_analysis(site, visit, check_page):
    page = visit(site.url, width=360, touch=True)
    start(page, "device", variant="tictactoe")
    await_game(page)
    for name in ("b2", "b1", "a1", "c3", "a3", "a2", "c1"):
        play(page, name)
    button(page, "Review this game").tap()
    graph = page.get_by_role("slider", name="The estimate")
    expect(page.locator(".graph-mistake")).to_have_count(1)
    graph.tap(position={"x": graph.bounding_box()["width"] * 2 / 7, "y": 30})
    expect(page.locator("#status")).to_have_text("Move 2 of 7")
    expect(page.locator("#graph figcaption")).to_contain_text("2. b1??: lost for")
    expect(graph).to_have_attribute("aria-valuenow", "2")
    check_page(page)
    page.get_by_role("link", name="Analyse", exact=True).tap()
    expect(page.locator("#tree [aria-current]")).to_have_text("2 b1")
    expect(page.locator("#tree button")).to_have_count(7)
