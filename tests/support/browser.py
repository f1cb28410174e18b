"""Chromium on a running site."""

import pytest

from tests.support.programs import needs

CHROMIUM_NAMES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}


def assert_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    results = Axe().run(page, options=WCAG_AA)
    assert not results.violations_count, f"{page.url}\n{results.generate_report()}"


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
