import threading
from datetime import datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

ROSTER = """name,club
Liis Kaldmaa,Tartu
Hubert Wolfeschlegelsteinhausenbergerdorff,Tallinn
Nia Newcomer,Tartu
"""


@pytest.fixture
def club_site(tmp_path):
    """`club_site(html)` is the address of that page on another origin."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def publish(html):
            (tmp_path / "index.html").write_text(html)
            return f"http://localhost:{server.server_port}/"

        yield publish
        server.shutdown()


def test_a_secretary_sets_up_a_season_and_embeds_it(site, visit, sign_in, check_page, club_site):
    api = site.api(site.run("account", "season-keeper", "--organiser").stdout.strip())
    terms = {"name": "Club night", "variant": "gomoku", "venue": "board"}
    event = api.post("tournaments/", json=terms | {"stages": [{"format": "round_robin"}]}).json()
    route = f"tournaments/{event['id']}/"
    api.post(f"{route}roster/", files={"file": ROSTER.encode()}).raise_for_status()
    started = datetime.fromisoformat(api.post(f"{route}start/").json()["started_at"])
    for match in api.get(f"{route}matches/").json()["results"]:
        if len(match["players"]) == 2:
            api.put(f"matches/{match['id']}/results/", json={"results": ["1-0"]}).raise_for_status()

    page = visit(site.url, width=360)
    sign_in(page, site, "season-keeper")

    def follow(role, name):
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.click()
        check_page(page)

    season = f"/admin/tournaments/tournament/{event['id']}/season/"
    page.goto(season)
    follow("link", "New series with this event")
    page.get_by_label("Name").fill("Winter league")
    page.get_by_label("Points for the place in each event").check()
    follow("button", "Set up the series")
    code = page.get_by_label("Code to embed the table").inner_text()

    page.goto(season)
    follow("button", "Repeat it")
    follow("link", "Skip…")
    follow("button", "Cancel it and skip")
    follow("link", "Winter league")
    later = started + timedelta(weeks=2)
    expect(page.get_by_role("link", name=f"Club night, {later.day} {later:%b %Y}")).to_be_visible()
    expect(page.get_by_role("row", name="Kaldmaa")).to_contain_text("19.33")
    follow("link", "Categories and prizes")
    follow("link", "Table of 2")
    expect(page.get_by_role("row")).to_have_count(3)
    follow("link", "Print")
    expect(page.get_by_role("heading", name="Club: Tartu")).to_be_visible()

    ordinary = f'<iframe id="ordinary" src="{site.url}/{route}standings/"></iframe>'
    # Not from `visit`, for which the browser's refusal to frame that page would be a fault.
    with page.context.browser.new_context() as context:
        visitor = context.new_page()
        visitor.goto(club_site(code + ordinary))
        table = visitor.frame_locator("[title='Winter league']")
        expect(table.get_by_role("row", name="Kaldmaa")).to_contain_text("19.33")
        expect(table.get_by_role("table")).to_have_css("border-collapse", "collapse")
        expect(visitor.frame_locator("#ordinary").get_by_text("Club night")).to_have_count(0)
        assert context.cookies() == []
        with context.expect_page() as opened:
            table.get_by_role("link", name="Club night", exact=True).click()
        expect(opened.value.get_by_role("heading", name="Club night")).to_be_visible()
