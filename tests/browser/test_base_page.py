from playwright.sync_api import expect


def test_a_menu_fits_a_phone_and_closes_from_the_keyboard(open_page, site):
    page = open_page(site, color_scheme="dark", viewport={"width": 390, "height": 800})
    page.goto("/runs/1/")
    for menu in (page.locator(".top-bar .menu"), page.locator("#export")):
        menu.locator("summary").press("Enter")
        expect(menu.locator(".menu-items")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Tab")
        page.keyboard.press("Escape")
        expect(menu.locator(".menu-items")).to_be_hidden()
        expect(menu.locator("summary")).to_be_focused()


def test_a_filter_keeps_the_focus(page):
    page.goto("/worlds/")
    with page.expect_navigation():
        page.get_by_label("Origin").press("ArrowDown")
    expect(page.get_by_label("Origin")).to_be_focused()


def test_a_double_click_posts_once(page):
    posts = []

    def answer_without_leaving(route):
        posts.append(route.request.method)
        route.fulfill(status=204)

    page.goto("/account/tokens/")
    page.route("**/account/tokens/", answer_without_leaving)
    page.get_by_label("Name").fill("once")
    with page.expect_response("**/account/tokens/"):
        page.get_by_role("button", name="Make a token").click()
    page.get_by_role("button", name="Make a token").click()
    page.goto("/people/")
    assert posts == ["POST"]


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
