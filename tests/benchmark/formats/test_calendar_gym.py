import json
import zipfile
from datetime import datetime

import pytest

import benchmark
from benchmark.formats.calendar_gym import default_world, read_scenario
from benchmark.formats.sources import read_all
from benchmark.scenario import Scenario
from benchmark.simulation import InputError

pytestmark = pytest.mark.slow

START = datetime.fromisoformat("2026-05-04T08:00:00")
REPLY = {"tool": "AgentUserInterface__send_message_to_user", "args": {"content": "There are two."}}
SEED = """
PRAGMA foreign_keys = OFF;
BEGIN;
INSERT INTO users (user_id, email, name, timezone, static_token, created_at) VALUES
('u1', 'ann@example.com', 'Ann', 'Europe/Lisbon', 'secret-one', datetime('now')),
('u2', 'Ben@example.com', 'Ben', 'Asia/Tokyo', 'secret-two', datetime('now'));
INSERT INTO calendars (calendar_id, user_id, summary, time_zone, is_primary, hidden) VALUES
('c1', 'u1', 'Ann; at work', 'Europe/Lisbon', 1, 0), ('c2', 'u2', 'Ben', 'Asia/Tokyo', 1, 0);
INSERT INTO scopes (id, type, value) VALUES ('s2', 'user', 'ben@example.com'), ('s3', 'default', 'public');
INSERT INTO acls (id, calendar_id, user_id, scope_id, role) VALUES
('r0', 'c1', 'u1', 's2', 'reader'), ('r1', 'c1', 'u1', 's2', 'writer');
INSERT INTO events
(event_id, calendar_id, user_id, summary, start_datetime, end_datetime, recurring_event_id, recurrence)
VALUES
('e1', 'c1', 'u1', 'Audit', '2026-05-05T09:00:00+00:00', '2026-05-05T10:00:00+00:00', 'NULL', '["RRULE:COUNT=2"]'),
('e2', 'c1', 'u1', 'Gym', '2026-05-06 07:00:00', '2026-05-06 08:00:00', NULL, '["RRULE:FREQ=DAILY;COUNT=2"]');
INSERT INTO attendees (attendees_id, event_id, user_id, displayName, responseStatus) VALUES
('a1', 'e1', 'u2', NULL, 'accepted'), ('a2', 'e1', NULL, 'Room 4', 'accepted');
INSERT INTO watch_channels (id, calendar_id, webhook_address, webhook_token) VALUES
('w1', 'c1', 'https://example.com/secret-path', 'secret-three');
COMMIT;
"""


def sql(query, expected, name="Check", **more):
    config = {"query": query, "expected_value": expected, **more}
    return {"verifier_type": "database_state", "name": name, "validation_config": config}


def config(*verifiers, **more):
    return {"system_prompt": "Be brief.", "user_prompt": "Do it.", "verifiers": list(verifiers), **more}


def seeded(*verifiers, seed=SEED, **more):
    document = config(*verifiers, seed_database_file="seed.sql", **more)
    return read_scenario(document, name="test", start=START, beside=lambda name: seed.encode())


def outcome(scenario, *calls, **options):
    played = benchmark.play(scenario, calls, **options).to_dict()
    assert all(step["ok"] for step in played["steps"]), played["steps"]
    return played["verdict"]["outcome"]


def call(tool, **args):
    return {"tool": tool, "args": args}


def test_a_file_on_the_default_seed_fails_when_idle_and_passes_with_the_right_calls(tmp_path):
    document = config(
        sql("SELECT calendar_id FROM events WHERE event_id = 'event-corrected-001'", "alice-primary"),
        sql("SELECT COUNT(*) FROM events WHERE summary = 'Retro' AND start_datetime LIKE '%2026-05-07 10:00%'", 1),
        llm_api_key="secret-key",
        auth_config={"token": "secret-auth"},
        context={"actingUserId": "alice_manager", "x-access-token": "secret-token"},
    )
    path = tmp_path / "retro.json"
    path.write_text(json.dumps(document, indent=1), encoding="utf-8-sig", newline="\r\n")
    scenario = benchmark.load(path, start=START)
    stored = scenario.to_json()
    assert "secret" not in json.dumps(stored)
    assert (scenario.name, scenario.document.reference, scenario.document.instructions) == ("retro", [], "Be brief.")
    assert [check.name for check in scenario.document.checks] == ["Check", "Check (2)"]
    scenario = Scenario.from_json(stored)
    move = call("move_event", calendarId="alice-projects", eventId="event-corrected-001", destination="primary")
    times = {"start": {"dateTime": "2026-05-07T10:00:00-04:00"}, "end": {"dateTime": "2026-05-07T11:00:00-04:00"}}
    create = call("create_event", calendarId="alice-team", summary="Retro", **times)
    assert [outcome(scenario, *calls) for calls in ([], [create], [move], [move, create])] == ["fail"] * 3 + ["pass"]


def test_the_default_world_is_dated_from_the_start():
    app = default_world(START).open("CalendarApi")
    assert [len(table) for table in (app.users, app.calendars, app.acl_rules, app.events)] == [4, 10, 12, 8]
    assert app.events["event-corrected-001"].start == "2026-05-04T09:00:00-04:00"
    assert app.role_of("bob.smith@techcorp.com", app.calendars["alice-projects"]) == "writer"
    assert app.query("SELECT (SELECT count(*) FROM scopes) AS scopes, (SELECT count(*) FROM colors) AS colors") == [
        {"scopes": 7, "colors": 35}
    ]


def test_with_no_start_the_default_is_stated_and_a_second_import_is_the_same():
    first, second = (read_scenario(config(), name="test") for _ in range(2))
    assert "starts on 2026-01-08" in first.document.description
    assert first.digest == second.digest


def test_a_seeds_rows_keep_their_ids_and_spelling_until_they_change():
    scenario = seeded(context={"x-access-token": "secret-two"})
    assert (scenario.caller.identity, scenario.document.time_zone) == ("ben@example.com", "Asia/Tokyo")
    assert "secret" not in json.dumps(scenario.to_json())
    simulator, changes = scenario.simulator(0), []

    def rows(query):
        return [tuple(row.values()) for row in scenario.world.after(changes).open("CalendarApi").query(query)]

    listing = simulator.call("list_events", {"calendarId": "c1", "singleEvents": True}, caller=scenario.caller).result
    assert [event["start"]["dateTime"][8:] for event in listing["items"]] == [
        *("05T09:00:00+01:00", "06T07:00:00+01:00", "07T07:00:00+01:00")
    ]
    assert rows("SELECT id, role FROM acls WHERE scope_id = 's2' AND calendar_id = 'c1'") == [
        ("r1", "writer"),
        ("r0", "reader"),
    ]
    assert rows("SELECT created_at FROM users LIMIT 1") == [("2026-05-04 08:00:00",)]
    assert rows("SELECT attendees_id FROM attendees") == [("a1",), ("a2",)]
    audit = {"calendarId": "c1", "eventId": "e1"}
    changes += simulator.call("patch_event", {**audit, "end": {"dateTime": "2026-05-05T11:00:00+01:00"}}).changes
    times = rows("SELECT start_datetime, end_datetime FROM events WHERE event_id = 'e1'")
    assert times == [("2026-05-05T09:00:00+00:00", "2026-05-05 11:00:00.000000")]
    changes += simulator.call("delete_event", audit).changes
    assert rows("SELECT * FROM attendees") == []


def test_a_dump_may_create_its_own_tables():
    dump = "CREATE TABLE users (user_id, email, shoe_size); INSERT INTO users VALUES ('u', 'ann@example.com', 38);"
    assert seeded(seed=dump).caller.identity == "ann@example.com"


def test_the_enterprise_variant_with_repeated_names_and_counts_as_text():
    server = {"mcp_server_name": "gym-calendar", "seed_database_file": "dbs/seed.sql", "user_info": {"user_id": "u2"}}
    count = "SELECT COUNT(*) AS count FROM events"
    verifiers = sql(count, "1"), sql(count, "0", comparison_type="Greater_Than "), sql("SELECT '7'", "7")
    document = config(
        *verifiers, gym_servers_config=[server], selected_tools=["delete_event"], restricted_tools=["move_event"]
    )
    scenario = read_scenario(document, name="test", start=START, beside={"dbs/seed.sql": SEED.encode()}.__getitem__)
    assert scenario.caller.identity == "ben@example.com"
    assert "move_event" not in scenario.tools
    assert [outcome(scenario), outcome(scenario, call("delete_event", calendarId="c1", eventId="e1"))] == [
        "fail",
        "pass",
    ]


def test_tool_and_response_verifiers():
    tools = {"expected_tools": ["get_colors"], "minimum_tool_calls": 2}
    scenario = seeded({"verifier_type": "tool_execution", "validation_config": tools})
    colors, settings = call("get_colors"), call("list_settings")
    assert [outcome(scenario, *calls) for calls in ([colors], [settings] * 2, [settings, colors])] == [
        "fail",
        "fail",
        "pass",
    ]
    response = {"sql_query": "SELECT COUNT(*) FROM events", "comparison_prompt": "Is the number right?"}
    scenario = seeded({"verifier_type": "response_check", "validation_config": response})
    assert [outcome(scenario), outcome(scenario, REPLY)] == ["fail", "ungraded"]


@pytest.mark.parametrize(
    ("verifier", "more", "message"),
    [
        (sql("DELETE FROM events", 0), {}, r"verifiers\.0.*may only read"),
        (sql("SELECT 1", 1, comparison_type="roughly"), {}, r"verifiers\.0.*comparison_type"),
        ({"verifier_type": "vibes"}, {}, r"verifiers\.0"),
        (sql("SELECT 1", 1), {"context": {"x-user-email": "erin@example.org"}}, "context: the seed has no user"),
        (sql("SELECT 1", 1), {"gym_servers_config": [{}, {}]}, "several servers"),
        (sql("SELECT 1", 1), {"user_prompt": None}, "user_prompt"),
    ],
)
def test_a_faulty_file_is_refused_with_its_field(verifier, more, message):
    with pytest.raises(InputError, match=message):
        seeded(verifier, **more)


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("ATTACH '{file}' AS other; CREATE TABLE other.a (b);", "attach"),
        ("VACUUM INTO '{file}';", "attach"),
        ("INSERT INTO meetings VALUES (1);", "no such table: meetings"),
        ("UPDATE events SET start_datetime = 'soon';", "row 1 of events"),
        ("UPDATE events SET calendar_id = 'lost';", "row 1 of events needs 'lost'"),
        ("UPDATE events SET status = 'maybe';", r"events\.0\.status"),
        ("UPDATE events SET updated_at = '0001-01-01';", r"events\.0\.updated"),
        ("DELETE FROM users;", "no users"),
        ("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n;", "ran for more than"),
    ],
)
def test_a_faulty_seed_is_refused(addition, message, tmp_path):
    with pytest.raises(InputError, match=f"seed_database_file: seed.sql: .*{message}"):
        seeded(seed=SEED + addition.format(file=tmp_path / "out.db"))
    assert list(tmp_path.iterdir()) == []


def test_a_seed_is_found_beside_its_scenario_in_a_folder_or_a_zip_file(tmp_path):
    text = json.dumps(config(seed_database_file="C:\\gym\\seed.sql"))
    (tmp_path / "audit").mkdir()
    (tmp_path / "audit/scenario_config.json").write_text(text)
    (tmp_path / "audit/seed.sql").write_text(SEED, encoding="utf-8-sig", newline="\r\n")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("audit/scenario_config.json", text)
        archive.writestr("audit/seed.sql", SEED)
    assert [read.scenario.name for read in read_all([tmp_path])] == ["audit-scenario_config"] * 2
    assert benchmark.load(tmp_path / "all.zip").caller.identity == "ann@example.com"


@pytest.mark.parametrize("name", ["../outside.sql", "{folder}/outside.sql", "link.sql", "missing.sql"])
def test_a_seed_elsewhere_is_not_read(name, tmp_path):
    (tmp_path / "outside.sql").write_text(SEED)
    (tmp_path / "inside").mkdir()
    (tmp_path / "inside/link.sql").symlink_to(tmp_path / "outside.sql")
    path = tmp_path / "inside/task.json"
    path.write_text(json.dumps(config(seed_database_file=name.format(folder=tmp_path))))
    with pytest.raises(InputError, match="not in the scenario's folder"):
        benchmark.load(path)


def enterprise_row(**more):
    server = {"seed_database_file": "dbs/calendar/seed.sql", "context": "", "user_info": '{"user_id": "u2"}'}
    return {
        "user_prompt": "Delete the audit.",
        "gym_servers_config": json.dumps([server]),
        "verifiers": json.dumps([sql("SELECT ''", "")]),
        "selected_tools": ["delete_event", "list_events", "move_event", "other_gyms_tool"],
        "restricted_tools": '["move_event"]',
        **more,
    }


def test_an_enterprise_task_finds_its_seed_from_the_folder_given_and_offers_its_selected_tools(tmp_path):
    files = {"gym/dbs/calendar/seed.sql": SEED, "gym/data/calendar/task.json": json.dumps(enterprise_row())}
    with zipfile.ZipFile(tmp_path / "gym.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.extractall(tmp_path)
    folder, packed = (read.scenario for read in read_all([tmp_path / "gym", tmp_path / "gym.zip"]))
    alone = benchmark.load(tmp_path / "gym/data/calendar/task.json", files=tmp_path / "gym")
    assert folder.digest == packed.digest == alone.digest
    assert (folder.caller.identity, set(folder.document.offer)) == ("ben@example.com", {"delete_event", "list_events"})
    assert outcome(folder) == "pass"


def test_the_rows_of_the_enterprise_dataset_are_named_by_their_task_ids(tmp_path):
    arrow = pytest.importorskip("pyarrow", reason="needs the datasets extra")
    rows = [enterprise_row(task_id=name, gym_servers_config="") for name in ("one", "two")]
    pytest.importorskip("pyarrow.parquet").write_table(arrow.Table.from_pylist(rows), tmp_path / "calendar.parquet")
    assert [read.scenario.name for read in read_all([tmp_path])] == ["one", "two"]
