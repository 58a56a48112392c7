import json
import os
import shlex
import subprocess
import sys

from playwright.sync_api import expect


def test_from_sign_up_to_a_bots_first_game_to_closing(site, visit, check_page, tmp_path):
    page = visit(site.url, width=360)
    for path in ("/signin/", "/password-reset/", "/link/spent/", "/signup/"):
        page.goto(path)
        check_page(page)
    page.get_by_label("Account name").fill("newcomer")
    page.get_by_label("Password").fill("correct horse")
    page.get_by_label("Display name").fill("Новичок")
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_text("Welcome, Новичок.")).to_be_visible()
    for path in ("", "password/", "tokens/", "data/", "bots/"):
        page.goto(f"/account/{path}")
        check_page(page)

    page.get_by_label("Account name").fill("newcomer-bot")
    page.get_by_role("button", name="Create bot").click()
    expect(page.locator("#new-token")).to_be_visible()
    check_page(page)
    *settings, _, script = shlex.split(page.locator("#example-command").inner_text())
    (tmp_path / script).write_text(page.locator("#example").inner_text())
    env = os.environ | {"no_proxy": "127.0.0.1"} | dict(each.split("=", 1) for each in settings)
    said = subprocess.check_output([sys.executable, script], cwd=tmp_path, env=env, timeout=60)
    assert b"'reason': 'line'" in said or b"'reason': 'full_board'" in said

    page.get_by_role("link", name="My data").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    assert len(json.loads(download.value.path().read_bytes())["accounts"][1]["games"]) == 1

    page.get_by_role("link", name="Close my account").click()
    page.get_by_label("Current password").fill("correct horse")
    page.get_by_label("Type the account's name").fill("newcomer")
    check_page(page)
    page.get_by_role("button", name="Close for good").click()
    expect(page.get_by_text("The account newcomer is closed.")).to_be_visible()


def test_an_organiser_adds_a_person_who_signs_in_by_the_link(site, visit, sign_in, check_page):
    page, name = visit(site.url), site.organiser.get("me/").json()["name"]
    sign_in(page, site, name)
    page.goto("/admin/players/player/add/")
    page.get_by_label("Name:", exact=True).fill("added-by-hand")
    check_page(page)
    page.get_by_role("button", name="Save", exact=True).click()
    link = page.locator("td code").inner_text()
    check_page(page)
    page.get_by_role("link", name="Back to the accounts").click()
    expect(page.get_by_role("link", name="added-by-hand")).to_be_visible()
    check_page(page)

    theirs = visit(site.url, width=360, javascript=False)
    theirs.goto(link)
    theirs.get_by_role("button", name="Sign in as added-by-hand").click()
    expect(theirs.get_by_role("heading", name="Set a password")).to_be_visible()
