from playwright.sync_api import expect

from tests.harness.provider import PASSWORD, Provider
from tests.harness.site import Site

ROSTER = "Name,Email\nAda King,Ada.King@example.edu\nBob Stone,bob@example.edu\n"
BUTTON = "Sign in with Example University"


def private_event(organiser, name):
    event = {"name": name, "variant": "gomoku", "access": "private"}
    made = organiser.post("tournaments/", json=event | {"stages": [{"format": "swiss"}]}).json()
    sent = organiser.post(f"tournaments/{made['id']}/roster/", files={"file": ROSTER.encode()})
    assert sent.json()["entered"] == 2


def log_in(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()


def test_a_student_from_a_roster_signs_in_and_finds_their_event(visit, check_page, tmp_path):
    with Provider() as provider, Site(tmp_path, env=provider.env) as site:
        private_event(site.organiser, "Algorithms 101")
        page = visit(site.url, width=360)
        page.goto("/")
        expect(page.get_by_text("Algorithms 101")).to_have_count(0)
        page.goto("/signin/")
        check_page(page)
        page.get_by_role("button", name=BUTTON).click()
        log_in(page, provider.person("ada.king@example.edu"))
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("The sign-in was cancelled")).to_be_visible()
        check_page(page)

        page.get_by_role("button", name=BUTTON).click()
        page.get_by_role("button", name="Authorize").click()
        expect(page.get_by_text("You are signed in as ada-king-")).to_be_visible()
        check_page(page)
        page.get_by_role("link", name="Algorithms 101").first.click()
        expect(page.get_by_role("heading", name="Algorithms 101")).to_be_visible()
        page.goto("/account/")
        expect(page.get_by_text("connected to ada.king@example.edu")).to_be_visible()
        check_page(page)
        page.get_by_role("link", name="Disconnect").click()
        expect(page.get_by_text("Set a password first")).to_be_visible()
        check_page(page)

        # Another instructor cannot see her unlisted account, so their roster makes a second.
        token = site.run("account", "grace", "--organiser").stdout.strip()
        private_event(site.api(token), "Logic 202")
        page.goto("/signin/")
        page.get_by_role("button", name=BUTTON).click()
        page.get_by_role("button", name="Authorize").click()
        expect(page.get_by_text("Looked after by grace")).to_be_visible()
        check_page(page)
        page.get_by_role("button", name="Sign in as").last.click()
        expect(page.get_by_role("link", name="Logic 202").first).to_be_visible()

        stranger = visit(site.url, width=360)
        stranger.goto("/signup/")
        stranger.get_by_role("button", name=BUTTON).click()
        log_in(stranger, provider.person("cy@example.edu", name="Cy Young"))
        stranger.get_by_role("button", name="Authorize").click()
        stranger.get_by_label("Account name").fill("cy")
        check_page(stranger)
        stranger.get_by_role("button", name="Create account").click()
        expect(stranger.get_by_text("You are signed in as cy.")).to_be_visible()
        expect(stranger.get_by_text("Algorithms 101")).to_have_count(0)
