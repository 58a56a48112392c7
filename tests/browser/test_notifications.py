"""An announcement, from the organiser's phone to a player's."""

from playwright.sync_api import expect

from tests.browser.test_tournament_pages import create


def test_a_player_sees_the_count_rise_and_reads_the_list(site, visit, sign_in, check_page):
    names = ["bell0", "bell1"]
    event = create(site, names, [{"format": "round_robin"}], venue="board")
    site.organiser.post(f"tournaments/{event}/times/", json={"round": 1, "due_at": "2099-01-01"})
    player, organiser = (visit(site.url, width=360, height=720) for _ in range(2))
    sign_in(player, site, names[0])
    sign_in(organiser, site, site.organiser.get("me/").json()["name"])
    player.goto("/about/")

    site.organiser.post(f"tournaments/{event}/start/")
    organiser.goto(f"/admin/tournaments/tournament/{event}/announce/")
    organiser.get_by_label("Announcement").fill(
        "We play upstairs.\nhttps://example.org/" + "x" * 60
    )
    organiser.get_by_role("button", name="Announce").click()
    expect(organiser.get_by_role("button", name="Take back")).to_be_visible()
    check_page(organiser)

    player.get_by_role("link", name="Notifications 2").click()
    expect(player.get_by_text("New", exact=True)).to_have_count(2)
    check_page(player)
    player.get_by_role("link", name="We play upstairs.").click()
    expect(player.get_by_role("heading", name="Announcements")).to_be_visible()
    expect(player.locator("#unread")).to_be_hidden()
    check_page(player)

    player.get_by_role("link", name="Copy its address").click()
    player.get_by_label("I have a new pairing").select_option("Off")
    player.get_by_role("button", name="Save").click()
    expect(player.get_by_label("I have a new pairing")).to_have_value("off")
    check_page(player)
