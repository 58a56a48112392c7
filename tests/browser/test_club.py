"""A member records a game on a phone, and the opponent confirms it."""

from playwright.sync_api import expect

CLUB = "clubs/riverside-renju/"


def test_a_players_report_is_confirmed_from_the_alerts_bar(site, visit, sign_in, check_page):
    staff = site.organiser
    staff.post("clubs/", json={"name": "Riverside Renju"}).raise_for_status()
    phones = []
    for name, label in ("river-ada", "Ada Lovelace"), ("river-bob", "Robert Featherstonehaugh"):
        staff.post("players/", json={"name": name, "kind": "human", "display_name": label})
        staff.post(f"{CLUB}applications/", json={"player": name}).raise_for_status()
        phones.append(visit(site.url, width=360, touch=True))
        sign_in(phones[-1], site, name)
    ada, bob = phones

    ada.goto(f"/{CLUB}")
    ada.get_by_role("link", name="Record a game").click()
    ada.get_by_label("Second player", exact=True).select_option("river-bob")
    ada.get_by_label("Second player won").check()
    check_page(ada)
    ada.get_by_role("button", name="Record the game").click()
    expect(ada.get_by_role("status")).to_contain_text("once Robert Featherstonehaugh confirms")

    expect(bob.locator("#alerts")).to_contain_text("Ada Lovelace says that you won")
    bob.locator("#alerts").get_by_role("link", name="Answer").click()
    bob.get_by_role("button", name="Confirm").click()
    expect(bob.get_by_role("status")).to_contain_text("The game counts now")
    bob.get_by_role("navigation", name="This club").get_by_role("link", name="Club").click()
    expect(bob.locator(".ranks li").first).to_contain_text("Robert Featherstonehaugh")
    check_page(bob)
