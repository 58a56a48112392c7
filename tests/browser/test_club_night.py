"""A club's helper runs the night from a phone, with a walk-in and a recorded game."""

from playwright.sync_api import expect

MEMBERS = {"cn-zoe": "Zoë Müller", "cn-sam": "Sam Lee", "cn-ivo": "Ivo Tamm", "cn-hana": "Hana Kim"}


def test_a_helper_runs_a_club_night_on_a_phone(site, visit, sign_in, check_page):
    secretary = site.api(site.run("account", "cn-secretary", "--organiser").stdout.strip())

    def post(path, **body):
        return secretary.post(path, json=body).raise_for_status().json()

    post("clubs/", name="Lantern Club", slug="lantern")
    for name, label in MEMBERS.items():
        post("players/", name=name, kind="human", display_name=label)
        post("clubs/lantern/applications/", player=name)
    post("clubs/lantern/staff/", player="cn-hana", role="helper")
    settings = {"variant": "gomoku", "venue": "board", "check_in": True, "club": "lantern"}
    stages = [{"format": "swiss", "rounds": 2}]
    event = f"tournaments/{post('tournaments/', name='Tuesday', stages=stages, **settings)['id']}/"
    for name in ("cn-zoe", "cn-sam"):
        post(f"{event}entries/", player=name)

    phone = visit(site.url, width=360, touch=True)

    def tap(name, role="button"):
        with phone.expect_navigation():
            phone.get_by_role(role, name=name).first.tap()

    def walk_in(name):
        phone.get_by_label("Who has come?").fill(name)
        tap("Add and check in")

    def enter_round(number):
        expect(phone.get_by_role("heading", name=f"Round {number}")).to_be_visible()
        expect(phone.get_by_role("radiogroup")).to_have_count(2)
        for board in phone.get_by_role("radiogroup").all():
            board.get_by_label("1–0 first player wins").tap()
        check_page(phone)
        tap("Save the results")

    sign_in(phone, site, "cn-hana")
    phone.goto("/")
    check_page(phone)
    tap("Tuesday", "link")
    for name in ("Zoë Müller", "Sam Lee"):
        phone.get_by_role("button", name=f"Check in : {name}").tap()
        expect(phone.get_by_role("button", name=f"Here : {name}")).to_be_visible()
    walk_in("Ivo Tam")
    check_page(phone)
    tap("Yes , Ivo Tamm")
    walk_in("Noor Aziz")
    expect(phone.get_by_text("Noor Aziz is checked in.")).to_be_visible()
    check_page(phone)

    post(f"{event}start/")
    tap("Results", "link")
    enter_round(1)
    enter_round(2)
    phone.get_by_placeholder("Find a player's matches").fill("aziz")
    tap("Find")
    expect(phone.get_by_role("heading", name="2 matches found")).to_be_visible()
    check_page(phone)

    tap("Record a game", "link")
    phone.get_by_label("First player", exact=True).select_option(label="Noor Aziz")
    phone.get_by_label("Second player", exact=True).select_option(label="Zoë Müller")
    phone.get_by_label("Draw").tap()
    tap("Record the game")

    phone.get_by_label("Search the site").tap()
    with phone.expect_navigation():
        phone.keyboard.type("noor\n")
    expect(phone.get_by_role("link", name="Noor Aziz", exact=True)).to_be_visible()
    check_page(phone)

    assert secretary.get(event).json()["status"] == "finished"
    standings = secretary.get(f"{event}standings/").json()["results"]
    assert {row["player"] for row in standings} == {"cn-zoe", "cn-sam", "cn-ivo", "noor-aziz"}
    [game] = secretary.get("clubs/lantern/games/").json()["results"]
    assert (game["players"], game["status"]) == (["noor-aziz", "cn-zoe"], "counted")
    assert "Hana Kim" in secretary.get(f"{site.url}/{event}log/").text
