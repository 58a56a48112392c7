from playwright.sync_api import expect

LIST = """Name;Parent's email;Date of birth;School;Night;Rating
Mia Quill;home@example.org;2099;Oakfield Primary School;Tuesday;
Tom Quill;home@example.org;2099;Oakfield Primary School;Friday;900
Hubert Wolfeschlegelsteinhausenbergerdorff;;1970;;Friday;1700
"""


def test_a_secretary_keeps_the_members_list_on_a_phone(site, visit, sign_in, check_page):
    secretary = site.api(site.run("account", "list-secretary", "--organiser").stdout.strip())
    club = secretary.post("clubs/", json={"name": "Quayside"}).json()["slug"]
    cup = {"name": "Quay Cup", "variant": "gomoku", "club": club, "stages": [{"format": "swiss"}]}
    event = secretary.post("tournaments/", json=cup).json()["id"]
    page = visit(site.url, width=360)
    sign_in(page, site, "list-secretary")

    def follow(role, name):
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.click()
        check_page(page)

    page.goto(f"/admin/players/club/{club}/members/import/")
    page.get_by_label("Or paste lines").fill(LIST)
    follow("button", "Preview")
    page.get_by_text("Not used: Night").click()
    page.get_by_label("Night").select_option("category")
    follow("button", "Read it again")
    follow("button", "Import the list")
    expect(page.get_by_role("row", name="Tom Quill")).to_contain_text("Friday")

    follow("link", "Add a member")
    page.get_by_label("Name", exact=True).fill("Quil, Tom")
    follow("button", "Add, then another")
    follow("link", "Open this member")
    page.get_by_label("Alias").fill("Rocket")
    follow("button", "Save")
    found = secretary.get(f"clubs/{club}/members/?search=rocket").json()["results"]
    assert [(each["name"], each["junior"]) for each in found] == [("Tom Quill", True)]

    follow("link", "Sign-in links")
    follow("button", "Print links")
    expect(page.locator(".slip code")).to_have_count(3)

    page.goto(f"/admin/tournaments/tournament/{event}/entrants/")
    follow("link", "Tick members")
    page.get_by_label("Tom Quill").check()
    follow("button", "Enter the ticked")
    outsider = visit(site.url, width=360)
    outsider.goto(f"/tournaments/{event}/")
    expect(outsider.locator("main")).to_contain_text("Rocket")
    assert "quill" not in outsider.content().lower()
