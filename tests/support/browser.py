"""Chromium on a running site."""

import pytest

from tests.support.programs import needs

CHROMIUM_NAMES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
STANDARDS = [*WCAG_AA, "best-practice"]
RUN_AXE = """async (runOnly) => (await axe.run({runOnly, resultTypes: ["violations"]})).violations.map(({id, nodes}) =>
    `${id} at ${nodes.slice(0, 3).map((node) => node.target).join(", ")}: ${nodes[0].failureSummary}`)"""


def accessibility_faults(page, rules=STANDARDS):
    """What axe-core finds. `rules` are its tags, or the ids of single rules."""
    from axe_playwright_python.sync_playwright import Axe

    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return [" ".join(fault.split()) for fault in page.evaluate(RUN_AXE, rules)]


def assert_accessible(page):
    faults = accessibility_faults(page)
    assert not faults, "\n".join([page.url, *faults])


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, which would trouble other modules' tests."""
    executable = needs(*CHROMIUM_NAMES)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu", "--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def console_errors():
    """Chromium reports policy violations and failed requests here too. A test that expects some clears the list."""
    return []


@pytest.fixture
def open_page(browser, console_errors):
    contexts = []

    def note(message):
        if message.type == "error":
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(site, signed_in=True, **options):
        context = browser.new_context(**{"base_url": site.url, "viewport": {"width": 1280, "height": 800}, **options})
        contexts.append(context)
        context.on("console", note)
        context.on("weberror", lambda failure: console_errors.append(str(failure.error)))
        if signed_in:
            assert context.request.get(site.link, max_redirects=0).status == 302
        return context.new_page()

    yield open_page
    seen = list(console_errors)
    for context in contexts:
        context.close()
    assert not seen, "The browser's console shows errors:\n" + "\n".join(seen)


@pytest.fixture
def page(open_page, site):
    return open_page(site)


@pytest.fixture
def anonymous_page(open_page, site):
    return open_page(site, signed_in=False)
