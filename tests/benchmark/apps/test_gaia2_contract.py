"""What holds for every tool of Gaia2's apps."""

import string

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmark.apps.system import SystemApp
from benchmark.apps.user_interface import AgentUserInterface
from benchmark.formats.gaia2 import read_scenario
from benchmark.scenario import WorldDocument
from tests.support import gaia2

SCENARIO = read_scenario(gaia2.sample("search", scale=0.02))
WORLD = SCENARIO.world
APPS = [name for name, data in WORLD.apps.items() if data.app_type not in (SystemApp, AgentUserInterface)]
TOOLS = {name: found for name, found in WORLD.tools.items() if found.app in APPS}

AWKWARD = [
    *("", " ", "\0", "..", "../../etc/passwd", "/", "~", "a/" * 500, "é" * 300, "{0}{x}", "(a+)+$", "x{99999999}"),
    *("0001-01-01 00:00:00", "9999-12-31 23:59:59", "2024-02-30 00:00:00", "2024-10-15 09:00:00", "ſent"),
]
KNOWN = {
    "path": ["Documents", "Documents/f1.txt", "Downloads", "New/Sub"],
    "id": ["c1", "e1", "a1", "p1", "i0_0", "conv1", "INBOX1", "uc1", *gaia2.PHONES],
    "folder_name": ["INBOX", "trash"],
    "service_type": ["Van"],
    "mode": ["w", "a", "x"],
}
NUMBERS = st.sampled_from([0, 1, 2, -1, 100, 2**63 - 1, 2**64 - 1, -(2**63)])
ANYTHING = st.recursive(st.none() | st.booleans() | NUMBERS | st.sampled_from(AWKWARD), st.lists, max_leaves=3)


def values(name, schema):
    if "anyOf" in schema:
        return st.one_of([values(name, member) for member in schema["anyOf"]])
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    match schema["type"]:
        case "string":
            known = [value for part, listed in KNOWN.items() if part in name for value in listed] or ["p1@example.com"]
            return st.sampled_from(known) | st.sampled_from(AWKWARD) | st.text(string.printable, max_size=8)
        case "array":
            return st.lists(values(name, schema["items"]), max_size=3)
        case "object":
            return st.dictionaries(st.sampled_from(["age", "gender", "first_name", "phone", "x"]), ANYTHING, max_size=2)
    return {"integer": NUMBERS, "number": st.sampled_from([0, 1.5, -1e308, 1e308]), "boolean": st.booleans()}.get(
        schema["type"], st.none()
    )


def calls_of(app):
    def call(name):
        schema = TOOLS[name].tool.schema
        every = {argument: values(argument, spec) for argument, spec in schema["properties"].items()}
        required = {argument: every.pop(argument) for argument in schema.get("required", [])}
        return st.tuples(st.just(name), st.fixed_dictionaries(required, optional=every))

    return st.lists(st.one_of([call(name) for name in TOOLS if TOOLS[name].app == app]), min_size=6, max_size=12)


@pytest.mark.parametrize("app", sorted(set(APPS) - {"InternalContacts", "Chats"}))
def test_any_call_gives_a_result_or_a_tool_error_and_its_changes_replay(app):
    @settings(max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(calls_of(app))
    def check(calls):
        simulator, changes = SCENARIO.simulator(0), []
        for name, args in calls:
            outcome = simulator.call(name, args)
            assert outcome.error is None or (outcome.error["remediation"] and not outcome.changes)
            changes += outcome.changes
        assert WORLD.after(changes).tables == simulator.store.tables

    check()


@pytest.mark.parametrize("app", APPS)
def test_tools_describe_themselves_for_models_forms_and_findings(app):
    opened = WORLD.open(app)
    for tool in opened.tools.values():
        assert tool.description
        assert bool(tool.sentence) == tool.writes
        tool.validate(tool.correct_arguments, tool.name)
        blanks = dict.fromkeys([*tool.arguments, "app"], "")
        for text in (tool.sentence, tool.notice.text if tool.notice else ""):
            text.format_map(blanks)
        if tool.notice:
            assert tool.notice.text.startswith("{app}")
            assert "{content}" not in tool.notice.text
        for argument in tool.arguments.values():
            assert argument.description
            if argument.refers:
                assert all(isinstance(label, str) for _, label in opened.choices(argument.refers))


def test_cached_search_text_stays_out_of_the_stored_world():
    before = WorldDocument.of(WORLD).to_json()
    simulator = SCENARIO.simulator(0)
    for tool in ("Contacts__search_contacts", "Emails__search_emails", "Calendar__search_events", "Chats__search"):
        assert simulator.call(tool, {"query": "plan" if "Contacts" not in tool else "first"}).result
    assert simulator.call("Shopping__get_product_details", {"product_id": "p0"}).result
    assert WorldDocument.of(WORLD).to_json() == before
    assert WorldDocument.from_json(before).build().digest == WORLD.digest


def test_a_result_can_be_altered_without_touching_the_world():
    def search():
        return SCENARIO.simulator(0).call("Contacts__search_contacts", {"query": "first1"}).result

    search()[0]["age"] = -1
    assert search()[0]["age"] == 21


def test_internal_contacts_are_offered_to_no_agent():
    assert "InternalContacts__get_contacts" in WORLD.tools
    assert not [name for name in SCENARIO.tools if name.startswith("InternalContacts")]
