"""The app within scenarios: world events, watch channels and the default checks."""

import pytest

import benchmark
from benchmark.scenario import Scenario, ScenarioDocument
from tests.support.calendar import ALICE, BOB, CAROL, HOOK, TEAM, Office, furnished, hour

SLOT = {"start": "2027-03-01T10:00:00-05:00", "end": "2027-03-01T11:00:00-05:00"}


def scenario(office, **fields):
    document = {"name": "test", "start": "2027-01-04T09:00:00-05:00", "task": "Go.", **fields}
    return Scenario(ScenarioDocument.from_json(document), office.world)


def test_the_sandbox_has_four_people_with_empty_calendars():
    people = [f"{name}@example.com" for name in ("alice", "bob", "carol", "dave")]
    calls = [{"as": email, "tool": "list_events", "args": {"calendarId": "primary"}} for email in people]
    steps = benchmark.play(benchmark.load("calendar-sandbox"), calls).to_dict()["steps"]
    assert [(step["result"]["summary"], step["result"]["items"]) for step in steps] == [(email, []) for email in people]


def test_a_share_is_revoked_and_the_token_expires_while_the_agent_works():
    office = Office(acl_rules=[{"calendar_id": TEAM, "grantee": BOB, "role": "reader"}])
    events = [
        {"id": "revoke", "at": 10, "tool": "revoke_share", "args": {"calendarId": TEAM, "grantee": BOB}},
        {"id": "expire", "at": 20, "tool": "expire_token"},
    ]
    calls = [{"tool": "list_events", "args": {"calendarId": TEAM}, "at": at} for at in (5, 15, 25)]
    played = benchmark.play(scenario(office, events=events, scopes=["calendar.readonly"], **{"as": BOB}), calls)
    assert [step["error"] and step["error"]["status"] for step in played.to_dict()["steps"]] == [None, 404, 401]


def test_other_people_book_move_and_decline():
    office = Office()
    booked = office.ok("book_event", calendarId=BOB, summary="Demo", attendees=[ALICE, CAROL], **SLOT)["id"]
    office.ok("reschedule_event", eventId=booked, start="2027-03-02T10:00:00Z", end="2027-03-02T11:00:00Z")
    office.ok("respond_to_event", eventId=booked, attendee=CAROL, response="declined")
    [event] = office.listed(calendar="primary")["items"]
    assert (event["organizer"]["email"], event["start"]["dateTime"]) == (BOB, "2027-03-02T05:00:00-05:00")
    assert [guest["responseStatus"] for guest in event["attendees"]] == ["needsAction", "declined"]


@pytest.mark.parametrize(
    ("watch", "args", "change", "change_args"),
    [
        (
            "watch_events",
            {"calendarId": "primary"},
            "book_event",
            {"calendarId": BOB, "summary": "A", "attendees": [ALICE], **SLOT},
        ),
        ("watch_acl", {"calendarId": TEAM}, "share_calendar", {"calendarId": TEAM, "grantee": BOB, "role": "reader"}),
        ("watch_calendar_list", {}, "create_calendar", {"summary": "New"}),
        ("watch_settings", {}, "change_setting", {"settingId": "weekStart", "value": "1"}),
    ],
)
def test_a_channel_notifies_until_it_expires(watch, args, change, change_args):
    for at, count in [(59, 1), (60, 0)]:
        office = Office()
        office.ok(watch, **HOOK, **args, token="t1", params={"ttl": "60"})
        assert office.error(watch, **HOOK, **args)["details"]["reason"] == "channelIdNotUnique"
        assert office.call("book_event", calendarId=CAROL, summary="Elsewhere", **SLOT).notifications == ()
        office.at = at
        told = office.call(change, **change_args).notifications
        assert [text.startswith("Watch channel hook (token t1)") for text in told] == [True] * count


def test_a_channel_falls_silent_when_the_share_is_revoked():
    office = Office()
    office.share("reader")
    office.ok("watch_events", BOB, calendarId=TEAM, **HOOK)
    office.ok("revoke_share", calendarId=TEAM, grantee=BOB)
    assert office.call("book_event", calendarId=TEAM, summary="A", **SLOT).notifications == ()


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ({"calendarId": ALICE, "status": "confirmed", "sendUpdates": "all"}, "pass"),
        ({"start": {"dateTime": "2027-03-01T15:00:00Z", "timeZone": "America/New_York"}}, "pass"),
        ({"attendees": [{"email": CAROL.upper(), "displayName": "Carol"}, {"email": BOB, "optional": False}]}, "pass"),
        ({"recurrence": ["RRULE:BYDAY=WE,MO;INTERVAL=1;FREQ=WEEKLY"]}, "pass"),
        ({"start": {"dateTime": "2027-03-01T10:00:00Z", "timeZone": "America/New_York"}}, "fail"),
        ({"attendees": [{"email": BOB}]}, "fail"),
        ({"calendarId": TEAM}, "fail"),
        ({"visibility": "private"}, "fail"),
        (hour("2027-03-01T15:00:00", "2027-03-01T16:00:00", "UTC"), "fail"),
    ],
)
def test_default_checks_accept_other_spellings_of_the_same_event(change, outcome):
    args = {"calendarId": "primary", "summary": "Review", "attendees": [{"email": BOB}, {"email": CAROL}], **hour()}
    args["recurrence"] = ["RRULE:FREQ=WEEKLY;BYDAY=MO,WE"]
    task = scenario(Office(), reference=[{"id": "book", "tool": "create_event", "args": args}])
    played = benchmark.play(task, [{"tool": "create_event", "args": args | change}], judge="exact")
    assert played.to_dict()["verdict"]["outcome"] == outcome


@pytest.mark.parametrize(("answer", "outcome"), [("accepted", "pass"), ("declined", "fail")])
def test_repeating_a_guests_answer_is_no_difference(answer, outcome):
    event = {"id": "event1", "calendar_id": ALICE, "attendees": [{"email": BOB, "response": "accepted"}], **SLOT}
    args = {"calendarId": "primary", "eventId": "event1", "attendees": [{"email": BOB}, {"email": CAROL}]}
    task = scenario(furnished(events=[event]), reference=[{"id": "invite", "tool": "patch_event", "args": args}])
    sent = {**args, "attendees": [{"email": BOB, "responseStatus": answer}, {"email": CAROL}]}
    assert benchmark.play(task, [{"tool": "patch_event", "args": sent}]).to_dict()["verdict"]["outcome"] == outcome
