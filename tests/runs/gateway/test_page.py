import re

import pytest

from accounts.models import User
from runs.gateway.messages import Reset
from runs.gateway.refusals import UnknownUrl
from runs.gateway.secret_urls import Offer, issue, revoke_orphaned_urls
from runs.gateway.served_url import gateway_at
from runs.gateway.session import Session
from runs.models import GatewayUrl, Run
from scenarios.lookup import find_scenario, find_suite
from tests.support.browser import assert_accessible
from tests.support.gateway import DONE, action, http_client


def test_a_url_is_shown_once_listed_and_revoked(researcher_client, viewer_client):
    find_suite("starter")
    made = researcher_client.post(
        "/connect/", {"suite": "starter", "agent": "<b>mine</b>", "purpose": "ranked"}, follow=True
    )
    (secret,) = set(re.findall(r"rhg1_[\w-]+", made.text))
    assert "no-store" in made["Cache-Control"] and gateway_at(secret).is_ranked
    assert secret in researcher_client.get(made.redirect_chain[0][0]).text and Run.objects.count() == 1
    listed = viewer_client.get("/connect/?search=MINE").text
    assert "&lt;b&gt;mine" in listed and secret not in listed and "Make a URL" not in listed
    researcher_client.post(f"/connect/{GatewayUrl.objects.get().pk}/revoke/")
    with pytest.raises(UnknownUrl):
        gateway_at(secret)
    assert ["&lt;b&gt;mine" in viewer_client.get(f"/connect/?state={state}").text for state in ("", "revoked")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("change", "undoing"),
    [(("role", {"role": "viewer"}), ("role", {"role": "researcher"})), (["deactivate"], ["activate"])],
)
def test_a_url_and_its_run_end_for_good_with_its_makers_role(admin_client, researcher, change, undoing):
    issued = issue(Offer(find_suite("starter"), "mine", ranked=True), researcher)
    run = issued.url.run
    Session(gateway_at(issued.secret)).open().reset(Reset())
    for action_name, *data in (change, undoing):
        admin_client.post(f"/people/{researcher.pk}/{action_name}/", *data)
        with pytest.raises(UnknownUrl):
            gateway_at(issued.secret)
    run.episodes.filter(pk=run.episodes.filter(state="cancelled").first().pk).update(state="errored")
    for control in ("resume", "retry"):
        page = admin_client.post(f"/runs/{run.pk}/control/{control}/", follow=True).text
        assert "nothing can play run" in page and 'id="resume"' not in page
        assert (
            admin_client.post(f"/api/v1/runs/{run.pk}/{control}/", content_type="application/json").status_code == 400
        )
    run.refresh_from_db()
    assert (
        run.state == "cancelled" and not run.episodes.unfinished() and run.episodes.filter(outcome="fail").count() == 1
    )


def test_a_start_cancels_the_runs_that_an_earlier_release_left_with_nothing_to_play_them(researcher, admin):
    demoted, resumed, kept = (
        issue(Offer(find_suite("starter"), "mine", ranked=True), author) for author in (researcher, admin, None)
    )
    User.objects.filter(pk=researcher.pk).update(role="viewer")
    GatewayUrl.objects.filter(pk=resumed.url.pk).update(revoked_at=resumed.url.created_at)
    with pytest.raises(UnknownUrl):
        gateway_at(demoted.secret)
    revoke_orphaned_urls()
    assert list(Run.objects.exclude(state="cancelled")) == [kept.url.run]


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
    methods = []
    page.on("request", lambda request: methods.append(request.method))
    page.reload()
    assert page.locator(".notice.good code").inner_text() == url and "POST" not in methods
    with http_client() as client:
        reply = action("AgentUserInterface__send_message_to_user", DONE)
        page.goto(client.post(f"{url}/step", json={"action": reply}).json()["metadata"]["replay"])
    assert "outside agent" in page.locator("main").inner_text()


def test_reloading_a_page_that_answered_a_post_does_not_post_again(page):
    page.goto("/connect/")
    page.get_by_role("button", name="Make a URL").click()
    page.get_by_text("No URL was made").wait_for()
    assert page.reload().request.method == "GET"
