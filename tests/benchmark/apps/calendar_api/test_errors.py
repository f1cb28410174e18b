import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmark.apps.calendar_api import CalendarApi
from benchmark.simulation import InputError
from tests.support.calendar import ALICE, BOB, CAROL, HOOK, TEAM, Office, furnished, hour

EVENT = {"calendarId": TEAM, **hour()}
TEXTS = {
    "calendarId destination id": ["primary", TEAM, ALICE, BOB, "design@example.com"],
    "eventId": ["event1", "series", "series_20270302T150000Z", "series_20270302", "series_00010101T000000Z"],
    "dateTime timeMin timeMax updatedMin originalStart": [
        *("2027-03-01T10:00:00-05:00", "2027-03-02T15:00:00Z", "2027-03-14T02:30:00", "2027-03-01T10:00:00.5+23:59"),
        *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "1900-01-01T00:00:00Z", "2999-12-31T23:59:59Z"),
    ],
    "date": ["2027-03-01", "2027-03-02", "2999-12-31", "0000-00-00"],
    "start end": ["2027-03-01T10:00:00Z", "2027-03-02T10:00:00", "2027-03-01", "2027-03-03"],
    "timeZone": ["UTC", "Pacific/Apia", "Australia/Lord_Howe", "America", "../etc", "Etc/Nowhere/A"],
    "email value grantee attendee attendees user": [ALICE, BOB, CAROL, "example.com", "default"],
    "ruleId": [f"user:{BOB}", f"user:{ALICE}"],
    "recurrence": [
        *("RRULE:FREQ=SECONDLY", "RRULE:FREQ=YEARLY;BYDAY=53MO,-53SU", "RRULE:FREQ=DAILY;UNTIL=99991231T235959Z"),
        *("RRULE:FREQ=WEEKLY;INTERVAL=2147483648", "RRULE:FREQ=DAILY;UNTIL=00010101", "RDATE:19000101", "EXDATE:"),
    ],
    "text": ["A 31 February", "B 25:61", "C 12/31/9999 11pm-1am", "D 0001-01-01", "E at 99", "F for 0 m", "noon"],
    "address url": ["https://example.com"],
    "backgroundColor foregroundColor": ["#0088aa"],
    "colorId ttl": ["1", "24"],
    "settingId": ["timezone", "locale"],
}
TEXTS_FOR = {name: texts for names, texts in TEXTS.items() for name in names.split()}


def value_for(schema, random, name=""):
    """Mostly a value that gets past the schema, and now and then any at all."""
    if random.random() < 0.02:
        return random.choice([None, "", "\0", "é" * 3000, -1, 2**70, 0.5, [], {}, [None], True])
    if "anyOf" in schema:
        return value_for(random.choice([*schema["anyOf"], schema["anyOf"][0]]), random, name)
    if "enum" in schema or "const" in schema:
        return random.choice(schema.get("enum") or [schema["const"]])
    if "x-example" in schema and random.random() < 0.5:
        return schema["x-example"]
    match schema["type"]:
        case "object":
            fields, required = schema.get("properties", {"a": {"type": "string"}}), schema.get("required", ())
            chance = min(0.5, 3 / (len(fields) + 1))
            return {k: value_for(v, random, k) for k, v in fields.items() if k in required or random.random() < chance}
        case "array":
            return [value_for(schema["items"], random, name) for _ in range(random.randrange(3))]
        case "string":
            return random.choice(TEXTS_FOR.get(name, ["a", "a=a", " "]))
    return {"integer": random.randrange(4), "boolean": random.random() < 0.5, "null": None}[schema["type"]]


@settings(max_examples=25, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True), st.text())
@pytest.mark.slow
def test_any_calls_give_results_or_tool_errors_and_leave_a_world_that_loads(random, text):
    times = {"start": "2027-03-01T10:00:00-05:00", "end": "2027-03-01T11:00:00-05:00", "attendees": [{"email": BOB}]}
    series = {"id": "series", "calendar_id": ALICE, "recurrence": ["RRULE:FREQ=DAILY;COUNT=5"], **times}
    office = furnished(events=[series, {"id": "event1", "calendar_id": ALICE, **times}])
    changes = []
    names = [name for name in CalendarApi.tools if name != "expire_token"]
    for name in random.choices(names, [4 if "event" in name else 1 for name in names], k=50):
        tool = CalendarApi.tools[name]
        args = value_for(tool.schema, random)
        if isinstance(args, dict):
            if args and random.random() < 0.1:
                args[random.choice(list(args))] = text
            if "maxResults" in tool.arguments:
                args["maxResults"] = 5
            changes += office.call(name, random.choice([ALICE, ALICE, BOB]), **args).changes
            for argument, value in office.world.open("CalendarApi").comparable(args).items():
                if argument in tool.arguments and (normal := tool.arguments[argument].normal):
                    normal(value)
    assert office.world.after(changes).open("CalendarApi").query("SELECT count(*) AS n FROM users")[0]["n"] >= 3


@pytest.mark.parametrize("tool", CalendarApi.tools)
def test_the_example_in_a_validation_error_is_a_call_that_works(tool):
    office = furnished()
    example = office.error(tool, nonsense=1)["details"]["example"]
    office.ok(example["tool"], **example["args"])
    assert all(argument.description for argument in CalendarApi.tools[tool].arguments.values())


@pytest.mark.parametrize(
    ("tool", "args", "field"),
    [
        ("create_event", {**EVENT, "start": {}}, "start.dateTime"),
        ("create_event", {**EVENT, "start": {"date": "2027-03-01"}, "end": {"date": "2027-03-01"}}, "end"),
        ("create_event", {**EVENT, "start": {"date": "2027-03-01", "dateTime": "2027-03-01T10:00:00Z"}}, "start"),
        ("create_event", {**EVENT, "colorId": "12"}, "colorId"),
        ("create_event", {**EVENT, "eventType": "focusTime"}, "eventType"),
        ("create_event", {**EVENT, "attendees": [{"email": BOB, "answer": "yes"}]}, "attendees.0.answer"),
        (
            "create_event",
            {**EVENT, "reminders": {"useDefault": True, "overrides": [{"method": "popup", "minutes": 1}]}},
            "reminders",
        ),
        ("patch_event", {"calendarId": "primary", "eventId": "event1", "eventType": "focusTime"}, "eventType"),
        (
            "patch_event",
            {"calendarId": "primary", "eventId": "event1", "recurrence": ["RRULE:FREQ=DAILY"]},
            "start.timeZone",
        ),
        ("list_events", {"calendarId": TEAM, "orderBy": "startTime"}, "orderBy"),
        ("insert_acl_rule", {"calendarId": TEAM, "role": "reader", "scope": {"type": "user"}}, "scope.value"),
        ("update_calendar_in_list", {"calendarId": TEAM, "backgroundColor": "#000000"}, "colorRgbFormat"),
        ("delete_calendar", {"calendarId": "primary"}, "calendarId"),
    ],
)
def test_a_validation_error_names_the_field_and_shows_a_correct_call(tool, args, field):
    office = furnished()
    error = office.error(tool, **args)
    details = error["details"]
    assert (error["error_type"], error["status"]) == ("validation_error", 400)
    assert [*details["missing"], *(fault["field"] for fault in details["invalid"])] == [field]
    office.ok(tool, **details["example"]["args"])


@pytest.mark.parametrize(
    ("tool", "received", "call"),
    [
        ("create_event", "2027-03-01T10:00:00", lambda text: {**EVENT, "start": {"dateTime": text}}),
        ("create_event", "2027-03-01 10:00", lambda text: {**EVENT, "start": {"dateTime": text, "timeZone": "UTC"}}),
        ("create_event", "2027-02-30", lambda text: {**EVENT, "start": {"date": text}, "end": {"date": "2027-03-09"}}),
        ("create_event", "bob", lambda text: {**EVENT, "attendees": [{"email": text}]}),
        ("create_event", "weekly", lambda text: {**EVENT, "recurrence": [text]}),
        ("create_calendar", "Eastern", lambda text: {"summary": "A", "timeZone": text}),
        ("list_events", "2027-03-01", lambda text: {"calendarId": TEAM, "timeMin": text}),
        ("watch_settings", "http://example.com", lambda text: {**HOOK, "address": text}),
    ],
)
def test_a_format_error_shows_what_was_received_and_a_value_that_works(tool, received, call):
    error = Office().error(tool, **call(received))
    assert (error["error_type"], error["details"]["received"]) == ("format_error", received)
    Office().ok(tool, **call(error["details"]["example"]))


@pytest.mark.parametrize(
    "fault", [{"start": "2027-03-01T10:00:00"}, {"end": "2027-02-01"}, {"time_zone": "Mars"}, {"recurrence": ["daily"]}]
)
def test_a_world_with_an_impossible_event_is_refused(fault):
    with pytest.raises(InputError, match=r"events\.0"):
        Office(events=[{"id": "a", "calendar_id": TEAM, "start": "2027-03-01", "end": "2027-03-02", **fault}])
