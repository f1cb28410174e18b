import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_the_frame_is_accessible_and_fits(open_page, site, scheme, width):
    page = open_page(site, color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto("/people/")
    page.locator(".top-bar summary").click()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_policy_stops_inline_script_and_lets_plotly_draw(page, console_errors):
    page.goto("/people/")
    page.add_script_tag(url="/static/plotly/plotly.min.js")
    page.evaluate("Plotly.newPlot('main', [{type: 'bar', y: [1, 2]}]).then(() => null)")
    expect(page.locator(".bars .point")).to_have_count(2)
    assert not console_errors

    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert page.evaluate("window.ran") is None
    console_errors.clear()


def test_htmx_sends_the_csrf_token_and_shows_a_failure(page, console_errors):
    page.goto("/people/")
    page.evaluate("htmx.ajax('POST', '/people/987654/link/', {source: '#main', target: '#main'})")
    expect(page.get_by_role("alert")).to_contain_text("There is nothing at this address")
    console_errors.clear()


def test_the_api_docs_load_from_this_server_alone(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with page.expect_response("**/api/v1/schema/*") as schema:
        page.goto("/api/v1/docs/")
    assert schema.value.json()["info"]["title"] == "Rehearsal"
    expect(page.locator(".swagger-ui .wrapper").last).to_be_attached()
    assert all(url.startswith((site.url, "data:")) for url in asked)
