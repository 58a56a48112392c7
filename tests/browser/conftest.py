"""Real Chromium, driven by Playwright, against a real site."""

import shutil

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

from tests.browser.overflow import overflow_in
from tests.harness import missing

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE_MS = 30_000
# A rule's findings all have its impact, so the others would only be run to be thrown away.
ONLY_SERIOUS_RULES = """() => axe.configure({
  rules: axe._audit.rules
    .filter((rule) => ["minor", "moderate"].includes(rule.impact))
    .map((rule) => ({id: rule.id, enabled: false})),
})"""


# Not for the whole session: Playwright's event loop would be in the way of Django and asyncio.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None) or missing("chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """`visit(url)` is a new visitor's blank page. Script errors and CSP faults fail the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(
        url, width=1280, height=None, dark=False, javascript=True, touch=False, language=None
    ):
        context = browser.new_context(
            base_url=url,
            viewport={"width": width, "height": height or (640 if width < 600 else 800)},
            color_scheme="dark" if dark else "light",
            java_script_enabled=javascript,
            has_touch=touch,
            locale=language,
            reduced_motion="reduce",
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", note)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def sign_in():
    """`sign_in(page, site, name)` for an account that exists."""

    def sign(page, site, name):
        page.goto(site.signin_link(name))
        with page.expect_navigation():
            page.get_by_role("button", name="Sign in as").click()

    return sign


@pytest.fixture
def check_page():
    """`check_page(page)`: nothing is cut off or scrolls sideways, and axe finds nothing serious."""

    def check(page):
        assert not (faults := overflow_in(page)), f"{page.url}: {faults}"
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE_SCRIPT)  # evaluated through the debugger, which the CSP does not bind
            page.evaluate(ONLY_SERIOUS_RULES)
        was_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
        # Only the colours differ between the schemes.
        for scheme, rules in (
            ("light", {}),
            ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
        ):
            page.emulate_media(color_scheme=scheme)
            options = {"resultTypes": ["violations"], "preload": False, **rules}
            found = page.evaluate("o => axe.run(o).then(result => result.violations)", options)
            serious = [
                (violation["id"], node["html"][:200], node["failureSummary"])
                for violation in found
                if violation["impact"] in ("serious", "critical")
                for node in violation["nodes"]
            ]
            assert not serious, f"{page.url}, {scheme}: {serious[:5]}"
        page.emulate_media(color_scheme="dark" if was_dark else "light")

    return check
