"""The pages for playing and watching, on a phone, with a name that looks like markup."""

import pytest
from playwright.sync_api import expect

NAME = "<b>x</b>"


def test_pages_are_accessible_and_show_names_as_text(site, visit, sign_in, check_page):
    me, other = site.account("pages-me", "human"), site.account("pages-other")
    other.patch("me/", json={"display_name": NAME})

    def game(variant, cells):
        asked = {"variant": variant, "players": [me.name, other.name], "rated": True}
        made = site.organiser.post("games/", json=asked | {"clock": {"initial_ms": 3_600_000}})
        path = f"games/{made.json()['id']}/"
        for seq, (row, col) in enumerate(cells):
            (me, other)[seq % 2].post(f"{path}moves/", json={"seq": seq, "row": row, "col": col})
        return path

    running = game("connect4", [(5, 3), (4, 3)])
    other.post(f"{running}draw/")
    finished = game("tictactoe", [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)])
    third = site.account("pages-third-with-a-long-name")
    asked = {"variant": "trio", "players": [me.name, other.name, third.name], "rated": True}
    made = site.organiser.post("games/", json=asked | {"clock": {"initial_ms": 3_600_000}})
    crowded = f"games/{made.json()['id']}/"
    third.post(f"{crowded}resign/")
    other.post("seeks/", json={"variant": "caro"})
    asked = other.post("challenges/", json={"variant": "renju", "opponent": me.name}).json()["id"]
    page = visit(site.url, width=360)
    sign_in(page, site, me.name)

    page.goto(f"/{finished}")
    expect(page.locator('.seat[data-seat="0"]')).to_contain_text("+16")
    for path in (
        finished,
        running,
        crowded,
        "",
        "watch/",
        "new/challenge/",
        f"challenges/{asked}/",
    ):
        page.goto(f"/{path}")
        expect(page.get_by_text(NAME).first).to_be_visible()
        check_page(page)
    page.goto("/new/invite/")
    page.get_by_role("button", name="Get the link").click()
    expect(page.locator("#invite-link")).to_be_visible()
    check_page(page)
    for path in ("new/device/", "about/", "no-such-page/", "admin/", "api/v1/docs/"):
        page.goto(f"/{path}")
        check_page(page)


def test_the_check_of_pages_finds_text_that_is_cut(visit, check_page):
    page = visit("about:blank")
    box = "width: 3em; overflow: hidden; text-overflow: ellipsis"
    page.set_content(f'<p style="{box}">Gomoku</p><p style="{box}">Go</p>')
    with pytest.raises(AssertionError, match=r"\['Gomoku is cut off by p'\]"):
        check_page(page)
