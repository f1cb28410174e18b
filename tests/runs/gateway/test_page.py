import re

import pytest

from runs.gateway.refusals import UnknownUrl
from runs.gateway.served_url import gateway_at
from runs.models import GatewayUrl
from scenarios.lookup import find_scenario, find_suite
from tests.support.browser import assert_accessible
from tests.support.gateway import DONE, action, http_client


def test_a_url_is_shown_once_listed_and_revoked(researcher_client, viewer_client):
    find_suite("starter")
    made = researcher_client.post("/connect/", {"suite": "starter", "agent": "<b>mine</b>", "purpose": "ranked"})
    (secret,) = set(re.findall(r"rhg1_[\w-]+", made.text))
    assert "no-store" in made["Cache-Control"] and gateway_at(secret).is_ranked
    listed = viewer_client.get("/connect/?search=MINE").text
    assert "&lt;b&gt;mine" in listed and secret not in listed and "Make a URL" not in listed
    researcher_client.post(f"/connect/{GatewayUrl.objects.get().pk}/revoke/")
    with pytest.raises(UnknownUrl):
        gateway_at(secret)
    assert ["&lt;b&gt;mine" in viewer_client.get(f"/connect/?state={state}").text for state in ("", "revoked")] == [
        False,
        True,
    ]


def test_the_form_says_why_no_url_was_made(researcher_client):
    for given, reason in (({}, "either a scenario or a suite"), ({"scenario": "nothing"}, "no scenario called")):
        assert reason in researcher_client.post("/connect/", {"purpose": "practice", **given}).text


def test_scenario_and_suite_pages_lead_to_a_filled_form(researcher_client):
    for shown, query in (
        (find_scenario("text-a-friend"), "scenario=text-a-friend"),
        (find_suite("starter"), "suite=starter"),
    ):
        assert f'href="/connect/?{query}"' in researcher_client.get(shown.get_absolute_url()).text
    assert 'value="starter" selected' in researcher_client.get("/connect/?suite=starter").text


def test_a_url_made_in_the_browser_plays_an_episode_that_replays(page):
    page.goto("/connect/?scenario=find-a-city")
    page.get_by_role("button", name="Make a URL").click()
    url = page.locator(".notice.good code").inner_text()
    assert_accessible(page)
    with http_client() as client:
        reply = action("AgentUserInterface__send_message_to_user", DONE)
        page.goto(client.post(f"{url}/step", json={"action": reply}).json()["metadata"]["replay"])
    assert "outside agent" in page.locator("main").inner_text()
