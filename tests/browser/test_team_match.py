from playwright.sync_api import expect


def test_a_captain_sets_a_line_up_and_reports_and_the_other_confirms(
    site, visit, sign_in, check_page
):
    body = {"name": "Schools League", "variant": "gomoku", "venue": "board"}
    body |= {"stages": [{"format": "round_robin"}], "teams": {"boards": 2, "reserves": 1}}
    event = site.organiser.post("tournaments/", json=body).json()["id"]
    squads = {
        "Hillside Primary School": (["hill-ada", "hill-bo", "hill-cy"], "ms-okafor"),
        "Lakeview": (["lake-dee", "lake-eli"], "lake-dee"),
    }
    for seed, (name, (players, captain)) in enumerate(squads.items(), 1):
        for account in {*players, captain}:
            site.account(account, "human")
        team = {"name": name, "players": players, "captain": captain, "seed": seed}
        site.organiser.post(f"tournaments/{event}/teams/", json=team).raise_for_status()
    site.organiser.post(f"tournaments/{event}/start/")
    home, away = (visit(site.url, width=360, touch=True) for _ in range(2))
    sign_in(home, site, "ms-okafor")
    sign_in(away, site, "lake-dee")

    home.goto(f"/tournaments/{event}/")
    check_page(home)
    home.get_by_role("link", name="Line-up for round 1").tap()
    home.get_by_label("hill-bo").uncheck()
    home.get_by_label("hill-cy").check()
    check_page(home)
    home.get_by_role("button", name="Save the line-up").tap()
    home.get_by_role("group", name="Board 1").get_by_label("draw").check()
    home.get_by_label("1–0 hill-cy wins").check()
    check_page(home)
    home.get_by_role("button", name="Send the report").tap()
    expect(home.get_by_role("heading", name="Waiting for the other captain")).to_be_visible()

    away.get_by_role("link", name="Check it").tap()
    expect(away.get_by_role("columnheader", name="1½ : ½")).to_be_visible()
    check_page(away)
    away.get_by_role("button", name="Confirm the results").tap()
    expect(home.get_by_role("heading", name="Waiting for the other captain")).to_be_hidden()

    table = site.organiser.get(f"tournaments/{event}/team-standings/").json()["results"]
    assert [(row["game_points"], row["match_points"]) for row in table] == [(1.5, 2), (0.5, 0)]
    for tab in ("standings/", f"teams/{table[0]['id']}/", "players/", "rounds/cards/"):
        away.goto(f"/tournaments/{event}/{tab}")
        check_page(away)
