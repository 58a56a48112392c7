"""A puzzle at phone width."""

from playwright.sync_api import expect

from games.rules import BUILT_IN, Game, cell_name
from study.puzzles import starter
from study.puzzles.judging import at_a_glance


def shown_puzzle(page, site):
    """The starter puzzle that the page shows, and its variant."""
    number = page.url.split("/puzzles/")[1].split("/")[0]
    shown = page.request.get(f"{site.url}/api/v1/puzzles/{number}/").json()
    moves = [tuple(move) for move in shown["moves"]]
    return next((f, BUILT_IN[slug]) for slug, f in starter.read() if f.moves == moves)


def tap(page, cell, variant):
    name = cell_name(*cell, variant)
    page.locator(f'.cells button[value="{name}"]').tap()
    if not variant.gravity:
        page.get_by_role("button", name=f"Play {name}").tap()
    return name


def losing_move(found, variant):
    """One that needs no child process, which the other tests could starve."""
    game = Game.replay(variant, found.moves)
    for move in game.legal_moves():
        game.play(*move)
        if (judgement := at_a_glance(game)) and judgement.verdict == "wrong":
            return move
        game.undo()


def test_a_player_solves_one_puzzle_and_fails_the_next(site, visit, sign_in, check_page):
    site.run("account", "puzzler")
    page = visit(site.url, width=360, touch=True)
    sign_in(page, site, "puzzler")
    page.goto("/")
    page.locator("a.daily-puzzle").tap()
    expect(page.get_by_role("heading", name="Daily puzzle")).to_be_visible()
    page.get_by_role("link", name="Renju", exact=True).tap()
    page.wait_for_url("**/?variant=renju")
    found, variant = shown_puzzle(page, site)
    for played, move in enumerate(found.solution[::2]):
        expect(page.locator("#status")).to_contain_text(f"win in {found.length - played}")
        expect(page.locator("#solution")).to_have_count(0)
        tap(page, move, variant)
    expect(page.locator("#status")).to_have_text("Solved")
    expect(page.locator("#puzzle-rating")).to_contain_text("took it from 1500 to 15")
    check_page(page)

    with page.expect_navigation():
        page.get_by_role("link", name="Next puzzle").tap()
    following, variant = shown_puzzle(page, site)
    assert following != found and variant == BUILT_IN["renju"]
    name = tap(page, losing_move(following, variant), variant)
    expect(page.locator("#verdict")).to_contain_text(f"{name} loses")
    expect(page.locator(".board .suggested")).to_have_count(len(following.solution))
    check_page(page)
    page.reload()
    expect(page.locator(".board .suggested")).to_have_count(len(following.solution))
    page.get_by_role("button", name="Try again").tap()
    expect(page.locator("#status")).to_contain_text(f"win in {following.length}")
    expect(page.locator(".board .suggested")).to_have_count(0)
    page.goto("/players/puzzler/")
    expect(page.get_by_text("1 of 2")).to_be_visible()
