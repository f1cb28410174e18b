from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from accounts.models import ApiToken
from runs.agents.built_in import baseline
from runs.lifecycle.progress import Progress
from runs.lifecycle.recording import error_episode
from runs.models import Agent, Endpoint, Run
from tests.support.playing import launched, play_queued, played, saved_model, suite_of
from tests.support.small_scenarios import UNBOOK, answer, scenario, write

pytestmark = pytest.mark.django_db

KEY = "sk-secret-0123456789"
CANCEL = scenario(write("cancel", UNBOOK, event_id="e1"), answer(after="cancel"))


class Api:
    def __init__(self, user):
        self.client = APIClient(headers={"Authorization": f"Bearer {ApiToken.objects.issue(user, 'test')}"})

    def __call__(self, method, path, status=200, /, **body):
        response = getattr(self.client, method)(f"/api/v1/{path}", body or None)
        assert response.status_code == status, response.content
        assert KEY.encode() not in response.content
        return response.json() if response.content else None


@pytest.fixture
def api(researcher):
    return Api(researcher)


@pytest.mark.slow
def test_the_schema_is_made_without_a_warning():
    GENERATOR_STATS.reset()
    SchemaGenerator().get_schema(public=True)
    assert not GENERATOR_STATS


def test_a_run_from_launch_to_its_steps_and_verdicts(api):
    suite_of(CANCEL)
    run = api("post", "runs/", 201, suite="small", agents=["reference", "idle"], repeats=2, settings={"max_steps": 9})
    assert (run["counts"]["queued"], run["settings"]["max_steps"], run["author"]) == (4, 9, "rosa")
    assert (run["agents"], run["suite_version"], run["judge"]) == (["idle", "reference"], 1, None)
    play_queued()
    assert api("get", f"runs/{run['id']}/report/") == Progress(Run.objects.get()).to_dict()
    assert api("get", "runs/?agent=idle&state=finished")["results"][0]["counts"]["pass_rate"] == 0.5

    failed = api("get", f"episodes/?run={run['id']}&status=failed&page_size=1")
    assert (failed["count"], failed["results"][0]["agent"], bool(failed["next"])) == (2, "idle", True)
    [verdict] = api("get", f"verdicts/?episode={failed['results'][0]['id']}&is_current=true")["results"]
    assert verdict["findings"][0]["message"] == failed["results"][0]["finding_message"]
    passed = api("get", "episodes/?agent=reference")["results"][0]["id"]
    [step] = api("get", f"episodes/{passed}/steps/?tool={UNBOOK}&since=1")["results"]
    assert (step["changes"][0]["key"], step["changes"][0]["after"]) == ("e1", None)

    rows = api("get", "leaderboard/?suite=small")["rows"]
    assert [row["agent"]["name"] for row in rows] == ["reference", "idle"]
    compared = api("get", "compare/?" + urlencode({"suite": "small", "a": rows[0]["side"], "b": rows[1]["side"]}))
    assert len(compared["disagreements"]) == 1
    table = api.client.get(f"/api/v1/runs/{run['id']}/export/csv/?status=passed", headers={"Accept": "text/csv"})
    assert len(list(table.streaming_content)) == 3


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"suite": "none"}, "suite"),
        ({"agents": ["openai:a-model"]}, "agents"),
        ({"agents": ["idle", "idle"]}, "detail"),
        ({"settings": {"max_step": 3}}, "settings"),
        ({"judge": "idle"}, "detail"),
        ({"cost_cap": "NaN"}, "cost_cap"),
        ({"repeat": 3}, "repeat"),
    ],
)
def test_a_bad_launch_names_its_field(api, change, field):
    suite_of(CANCEL)
    assert list(api("post", "runs/", 400, **{"suite": "small", "agents": ["idle"]} | change)) == [field]
    assert not Run.objects.exists()


def test_an_id_that_is_none_is_not_found(api):
    for odd in ("x", "9" * 30, "-1", "%00"):
        for path in ("runs/{}/", "agents/{}/", "episodes/{}/steps/", "runs/{}/export/csv/", "trace-imports/{}/"):
            api("get", path.format(odd), 404)


def test_a_run_is_paused_resumed_cancelled_and_retried(api):
    run = launched(suite_of(CANCEL), baseline("idle"), repeats=2)
    path = f"runs/{run.pk}"
    assert api("post", f"{path}/pause/")["pause_reason"] == "Paused by rosa."
    assert "cost_cap" in api("post", f"{path}/resume/", 400, cost_cap=0)
    resumed = api("post", f"{path}/resume/", cost_cap=5)
    assert (resumed["state"], resumed["cost_cap"]) == ("running", 5)
    error_episode(run.episodes.first(), [], "provider", "It is down.")
    assert api("post", f"{path}/retry/")["counts"]["queued"] == 2
    error_episode(run.episodes.unfinished().first(), [], "provider", "It is down.")
    assert api("post", f"{path}/cancel/")["counts"]["cancelled"] == 1
    retried = api("post", f"{path}/retry/")
    assert (retried["state"], retried["counts"]["cancelled"]) == ("cancelled", 2)
    assert api("post", f"{path}/resume/")["counts"]["queued"] == 2


def test_a_new_cap_needs_a_price_as_a_launch_does(api, model_server):
    run = launched(suite_of(CANCEL), saved_model(model_server))
    assert "needs the price" in api("post", f"runs/{run.pk}/resume/", 400, cost_cap=5)["cost_cap"][0]


def test_only_admins_touch_endpoints_and_a_key_never_comes_out(api, admin):
    api("get", "endpoints/", 403)
    api("post", "endpoints/", 403, name="mine")
    as_admin = Api(admin)
    made = as_admin("post", "endpoints/", 201, name="local", base_url="http://127.0.0.1:1/v1", key=KEY)
    path = f"endpoints/{made['id']}/"
    assert as_admin("patch", path, concurrency=2)["has_key"]
    assert Endpoint.objects.get().read_key() == KEY
    assert "key" in as_admin("patch", path, 400, key=f"{KEY} é")
    assert "key_variable" in as_admin("patch", path, 400, key_variable="REHEARSAL_SECRET_KEY")
    assert not as_admin("patch", path, base_url="http://127.0.0.1:2/v1")["has_key"]
    agent = api("post", "agents/", 201, endpoint="local", model="m")
    as_admin("delete", path, 400)
    Agent.objects.filter(pk=agent["id"]).delete()
    as_admin("delete", path, 204)


def test_an_agent_keeps_the_pages_rules_and_gets_a_revision(api, model_server):
    model_server.solve(CANCEL)
    agent = saved_model(model_server, key=KEY)
    played(suite_of(CANCEL), agent)
    assert "name" in api("post", "agents/", 400, endpoint="scripted", model="m", name="reference")
    assert "temprature" in api("patch", f"agents/{agent.pk}/", 400, temprature=0)
    assert "options" in api("patch", f"agents/{agent.pk}/", 400, options={"messages": []})
    assert "model" in api("patch", f"agents/{baseline('idle').pk}/", 400, model="other")
    assert api("patch", f"agents/{agent.pk}/", name="renamed", tags=["small"])["id"] == agent.pk
    revised = api("patch", f"agents/{agent.pk}/", options={"temperature": 0})
    assert (revised["revision"], revised["name"], revised["tags"]) == (2, "renamed", ["small"])
    assert [row["id"] for row in api("get", "agents/?name=renamed&is_current=false")["results"]] == [agent.pk]
    api("patch", f"agents/{agent.pk}/", 400, provider="x")


def test_longer_lists_need_no_more_queries(api, model_server, researcher):
    suite = suite_of(CANCEL)
    model_server.solve(CANCEL)

    def queries(name):
        run = played(suite, baseline("reference"), saved_model(model_server, name, KEY, author=researcher))
        paths = ["agents/", "runs/", "episodes/", "verdicts/", f"episodes/{run.episodes.last().pk}/steps/"]
        api("get", "runs/")  # A token's first use is written down.
        with CaptureQueriesContext(connection) as made:
            for path in paths:
                api("get", path)
        return len(made)

    assert queries("one") == queries("two") < 25
