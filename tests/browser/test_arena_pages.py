import re

from playwright.sync_api import expect

from tests.harness.servers import wait_until


def test_three_people_play_a_short_arena_on_phones(site, visit, sign_in, check_page):
    body = {"name": "Friday arena", "variant": "tictactoe", "stages": [{"format": "arena"}]}
    event = site.organiser.post("tournaments/", json=body).json()["id"]
    route, phones = f"tournaments/{event}/", {}
    for name in ("arena-ada", "arena-bob", "arena-cy"):
        site.account(name, "human")
        phone = phones[name] = visit(site.url, width=360, touch=True)
        sign_in(phone, site, name)
        phone.goto(f"/{route}")
    ada, bob, cy = phones.values()

    def rows(what, **query):
        return site.organiser.get(f"{route}{what}/", params=query).json()["results"]

    def next_game(number):
        """The phones of its first and second mover, once both have been taken to it."""
        wait_until(lambda: len(rows("matches")) == number, f"game {number}")
        match = rows("matches")[-1]
        seated = [phones[name] for name in match["players"]]
        for phone in seated:
            expect(phone).to_have_url(re.compile(f"/games/{match['games'][0]}/"))
        return seated

    def win(first, second, winner):
        cells = ["a1", "a2", "b1", "b2", *(["c1"] if winner is first else ["c3", "c2"])]
        for number, cell in enumerate(cells):
            phone = (first, second)[number % 2]
            expect(phone.locator("#status")).to_have_text("Your turn")
            phone.locator(f'.cells button[value="{cell}"]').tap()
            expect(phone.locator("#game")).not_to_have_attribute("data-seq", str(number))

    for phone in (ada, bob):
        phone.get_by_role("button", name="Join").tap()
        expect(phone.get_by_text("your first game opens here")).to_be_visible()
    site.organiser.post(f"{route}start/")
    seated = next_game(1)
    cy.get_by_role("button", name="Join").tap()
    expect(cy.get_by_text("Finding you an opponent")).to_be_visible()
    clock = cy.get_by_role("region", name="Arena").get_by_role("timer")
    expect(clock).not_to_have_text(clock.inner_text())
    check_page(cy)

    bob.get_by_role("button", name="Pause").tap()
    expect(bob.get_by_text("You sit out after this game")).to_be_visible()
    win(*seated, winner=ada)
    seated = next_game(2)
    assert set(seated) == {ada, cy}
    expect(ada.get_by_role("link", name="#1 of 3")).to_be_visible()
    check_page(ada)

    bob.get_by_role("button", name="Join again").tap()
    cy.get_by_role("button", name="Pause").tap()
    win(*seated, winner=ada)
    seated = next_game(3)
    expect(ada.get_by_text("Streak ×2")).to_be_visible()
    cy.goto(f"/{route}")
    ada.get_by_role("button", name="Pause").tap()
    win(*seated, winner=ada)
    expect(cy.locator(".arena-sheet").first).to_contain_text("224Streak")
    check_page(cy)

    # However slow the machine has been, the time is up a few seconds from now.
    shown = cy.get_by_role("region", name="Arena").get_by_role("timer").inner_text()
    minutes, seconds = map(int, shown.split(":"))
    stages = [{"format": "arena", "minutes": 30 - minutes - (seconds - 6) / 60}]
    assert site.organiser.patch(route, json={"stages": stages}).status_code == 200
    bob.get_by_role("link", name="See the podium").tap()
    for phone in (bob, cy):
        expect(phone.get_by_role("list", name="Podium").locator(".place-1")).to_contain_text("ada")
    check_page(bob)
    assert [row["points"] for row in rows("standings")] == [8, 0, 0]
