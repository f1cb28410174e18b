import pytest

from runs.agents.built_in import baseline
from runs.models import Regrade
from scenarios.models import ScenarioVersion, SplitContents
from tests.support.playing import played, suite_of
from tests.support.small_scenarios import answer, scenario

pytestmark = pytest.mark.django_db
STRICTER = answer(content="Toronto", checks={"content": {"answer": {"kind": "name", "value": "Toronto"}}})


@pytest.mark.parametrize(("changes", "version", "outcome"), [({}, 2, "fail"), ({"task": "Another task."}, 1, "pass")])
def test_a_run_is_regraded_onto_its_suites_new_version_unless_it_needs_a_rerun(
    researcher_client, changes, version, outcome
):
    old = suite_of(scenario(answer(checks={"content": "ignored"})))
    run = played(old, baseline("idle"))
    old.suite.publish([SplitContents("all", [ScenarioVersion.objects.store(scenario(STRICTER, **changes))[0].pk], {})])
    assert researcher_client.get("/leaderboard/").context["board"]["suite"]["version"] == 1
    assert "Regrade this run onto it" in researcher_client.get(run.get_absolute_url()).text

    researcher_client.post(f"/runs/{run.pk}/regrade/", {"checks": "suite"})
    page = researcher_client.post(Regrade.objects.get().get_absolute_url(), {"apply": ""}, follow=True)
    assert researcher_client.get("/leaderboard/").context["board"]["suite"]["version"] == version
    assert run.episodes.get().outcome == outcome
    assert ("so the run stays on version 1" in page.text) == (version == 1)
