import re

from playwright.sync_api import expect

from tests.hosting.programs import needs_sandbox
from tests.hosting.site.hosted import BROKEN, FIRST, moving_second
from tests.system import hosted

CRASHING = moving_second(
    "print('<b>thinking</b> after', len(position.moves))\nassert len(position.moves) < 3, 'lost'"
)


def upload(page, source):
    file = {"name": "bot.py", "mimeType": "text/x-python", "buffer": source.encode()}
    page.get_by_label("Program").set_input_files(file)
    page.get_by_role("button", name="Upload and check").click()


def test_a_student_goes_from_upload_to_log_on_a_phone(site, visit, sign_in, check_page):
    needs_sandbox()
    rival = hosted.upload(site, "class-rival", "bot.py", FIRST)
    options = {"hosting": {"deadline": "2100-01-01T12:00"}, "admits": "bots"}
    event = hosted.create(site, ["class-rival"], {"format": "round_robin"}, **options)
    student = site.account("class-ada", kind="human")
    hosted.ok(student.post("players/", json={"name": "class-bot", "kind": "bot"}))
    hosted.ok(student.post(f"tournaments/{event}/entries/", json={"player": "class-bot"}))
    page = visit(site.url, width=360)
    sign_in(page, site, "class-ada")

    page.goto(f"/tournaments/{event}/")
    page.get_by_role("link", name="Upload its program").click()
    upload(page, CRASHING)
    expect(page.locator("#check")).to_contain_text("Passed a practice game of connect4")
    page.get_by_role("link", name="All submissions").click()
    upload(page, BROKEN)
    expect(page.locator("#check")).to_contain_text("SyntaxError")
    expect(page.locator("#check")).to_contain_text("goes on playing")
    check_page(page)
    page.get_by_role("link", name="All submissions").click()
    expect(page.locator("#history .badge")).to_have_text(["Failed", "Ready", "Current"])
    check_page(page)

    hosted.await_checks(site, [rival])
    hosted.start(site, event)
    hosted.finish(site, event)
    page.get_by_role("link", name="v1-").click()
    expect(page.get_by_text("Lost: crashed")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="bot.py").click()
    assert download.value.path().read_text() == CRASHING

    page.get_by_role("link", name="Connect Four").click()
    expect(page.locator("#status")).to_contain_text("program crashed")
    expect(page.get_by_role("link", name="Log of")).to_have_count(1)
    page.get_by_role("link", name="Log of class-bot").click()
    shown = page.locator(".log-parts [aria-current]")
    expect(shown).to_contain_text("AssertionError: lost")
    expect(shown.locator("pre")).to_have_css("font-family", re.compile("monospace"))
    expect(page.locator("#status")).to_have_text("After move 3 of 3")
    check_page(page)
    page.get_by_role("link", name="After move 1").click()
    expect(shown).to_contain_text("<b>thinking</b> after 1")
    expect(page.locator("#status")).to_have_text("After move 1 of 3")
