"""A run's page refreshes itself, and must not take anything from the person who is using it."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def test_a_press_and_a_typed_cap_outlast_refreshes(page, site, model_server, tmp_path):
    model_server.respond = lambda received: "hang"
    (agent := tmp_path / "slow-server.yaml").write_text("model: openai:m\nprices: {input: 1, output: 1}")
    options = ["--agent", str(agent), "--base-url", model_server.url, "--cost-cap", "5", "--no-wait"]
    run = site.installation.json("evaluate", "--suite", "starter", *options)["run"]
    page.goto(f"/runs/{run}/")
    expect(page.locator("#left strong")).not_to_have_text("0")

    def refresh_twice():
        for _ in range(2):
            page.wait_for_event("requestfinished", lambda request: request.url == page.url)

    page.get_by_role("button", name="Pause").hover()
    page.mouse.down()
    refresh_twice()
    page.mouse.up()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Paused")

    cap = page.get_by_label("Cost cap")
    cap.fill("1")
    refresh_twice()
    page.keyboard.type("2")
    expect(cap).to_have_value("12")
    assert_accessible(page)
