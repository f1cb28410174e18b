import jsonschema
import pytest
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from accounts.models import ApiToken
from benchmark.scenario import Scenario
from scenarios.lookup import find_suite, find_world
from tests.support.library import WORLD, as_file, document, names_by_split, stored


@pytest.fixture(scope="module")
def schema():
    return with_null_types(SchemaGenerator().get_schema(public=True))


def with_null_types(node):
    """OpenAPI 3.0's `nullable` as JSON Schema says it."""
    if isinstance(node, list):
        return [with_null_types(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: with_null_types(value) for key, value in node.items()}
    return {"anyOf": [node, {"type": "null"}]} if node.pop("nullable", False) else node


@pytest.fixture
def api(researcher, schema):
    """Calls a route with a token, and holds the reply against the published schema."""
    client = APIClient(headers={"Authorization": f"Bearer {ApiToken.objects.issue(researcher, 'test')}"})

    def call(method, route, body=None, *, status=200, id=None, **options):
        reply = getattr(client, method)("/api/v1" + route.format(id=id), body, **options)
        assert reply.status_code == status, reply.text
        declared = schema["paths"]["/api/v1" + route][method]["responses"][str(status)]
        jsonschema.validate(reply.json(), declared["content"]["application/json"]["schema"] | schema)
        return reply.json()

    return call


@pytest.mark.slow
def test_importing_documents_and_files(api):
    report = api("post", "/scenarios/import/", {"documents": [document("a"), {"name": "bad"}], "suite": "mine"})
    assert (report["imported"], report["refusals"][0]["source"]) == (1, "documents.1")
    files = [as_file(document("a")), as_file(document("b", capability=None))]
    report = api("post", "/scenarios/import/", {"files": files, "suite": "mine"}, format="multipart")
    assert (report["imported"], report["unchanged"], report["splits"]) == (1, 1, {"execution": 1, "other": 1})
    refused = api("post", "/scenarios/import/", {"documents": [document()], "suite": "starter"}, status=400)
    assert "bundled" in refused["suite"][0]


def test_an_upload_has_the_pages_limit(api, monkeypatch):
    monkeypatch.setattr("scenarios.forms.scenarios.MAX_UPLOAD_BYTES", 10)
    refused = api("post", "/scenarios/import/", {"files": [as_file(document())]}, format="multipart", status=400)
    assert "An upload may have" in refused["files"][0]


@pytest.mark.parametrize(
    ("options", "field"), [({"suit": "mine"}, "suit"), ({"split": "all"}, "suite"), ({"start": "soon"}, "start")]
)
def test_an_option_that_would_do_nothing_is_refused(api, options, field):
    assert list(api("post", "/scenarios/import/", {"documents": [document()], **options}, status=400)) == [field]
    assert api("get", "/scenarios/")["count"] == 0


@pytest.mark.parametrize("body", ["[" * 500 + "]" * 500, "[" * 100_000, "null", '{"documents": [1]}', '"\\ud800"'])
def test_a_malformed_body_is_refused(api, body):
    assert api("post", "/scenarios/import/", body, content_type="application/json", status=400)


def test_scenarios_are_filtered_paged_and_archived(api):
    first = stored("a")
    stored("b", capability="time")
    page = api("get", "/scenarios/", {"page_size": 1})
    assert (page["count"], [row["name"] for row in page["results"]]) == (2, ["a"])
    assert api("get", "/scenarios/", {"capability": "time"})["count"] == 1
    assert api("get", "/scenarios/", {"proof_state": "proved"})["count"] == 0
    api("get", "/scenarios/", {"capability": "none"}, status=400)
    api("patch", "/scenarios/{id}/", {"archived": True, "name": "renamed"}, id=first.scenario_id)
    assert [row["name"] for row in api("get", "/scenarios/", {"archived": "true"})["results"]] == ["a"]


def test_a_version_gives_its_document_and_a_portable_file(api):
    first = stored()
    stored(title="New").record_proof({"trials": []}, proved=True)
    listed = api("get", "/scenario-versions/", {"scenario": "forget-ana"})["results"]
    assert [(row["number"], row["proof_state"]) for row in listed] == [(2, "proved"), (1, "unproved")]
    named = api("get", "/scenario-versions/{id}/", id=first.pk)["document"]
    whole = api("get", "/scenario-versions/{id}/file/", id=first.pk)
    assert Scenario.from_json(named, find_world).digest == Scenario.from_json(whole).digest == first.digest
    api("get", "/scenario-versions/{id}/", id="no.number", status=404)


def test_a_suite_is_made_and_changed(api):
    a, b, newer = stored("a").pk, stored("b").pk, stored("b", title="New").pk
    made = api(
        "post", "/suites/", {"name": "mine", "splits": [{"name": "all", "scenario_version_ids": [b, a]}]}, status=201
    )
    fast = {"name": "fast", "scenario_version_ids": [a], "settings": {"thinking": "measured"}}
    changed = api("put", "/suites/{id}/", {"splits": [*made["current"]["splits"], fast]}, id=made["id"])
    assert (changed["size"], changed["scenario_count"], changed["current"]["splits"][1]) == (3, 2, fast)
    wrong = {"settings": {"nois": {}}}, {"setings": {}}, {"scenario_version_ids": [b, newer]}
    for bad in *([fast | change] for change in wrong), [fast, fast], []:
        api("put", "/suites/{id}/", {"splits": bad}, id=made["id"], status=400)
    assert names_by_split(find_suite("mine")) == {"all": ["b v1", "a v1"], "fast": ["a v1"]}
    assert api("get", "/suites/")["count"] == 1
    oldest = api("get", "/suite-versions/", {"suite": "mine"})["results"][-1]
    assert api("get", "/suite-versions/{id}/", id=oldest["id"]) == made["current"]


def test_a_world_is_stored_and_read(api):
    made = api("post", "/worlds/", {"name": "office", "document": WORLD}, status=201)
    api("post", "/worlds/", {"name": "office", "document": WORLD}, status=409)
    api("post", "/worlds/", {"name": "other", "document": {"apps": {"Nothing": {}}}}, status=400)
    assert api("get", "/worlds/", {"origin": "edited"})["results"][0]["record_count"] == 2
    found = api("get", "/worlds/{id}/records/", {"app": "Contacts", "table": "contacts", "q": "baker"}, id=made["id"])
    assert [row["key"] for row in found["results"]] == ["ana"]
    assert list(api("get", "/worlds/{id}/file/", id=made["id"])["apps"]) == ["Contacts", "Calendar"]
