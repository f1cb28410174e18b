"""The shared calendar's drawing, against what its API lists."""

import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from benchmark.agents import Reference, drive
from benchmark.apps.calendar_api.times import instant
from benchmark.episode import Episode
from benchmark.library import bundled_scenario, bundled_suite
from benchmark.simulation import Caller, plain
from runs.episodes.replay.trajectory import Trajectory
from runs.episodes.replay.world.pane import WorldPane
from runs.episodes.replay.world.state import Look
from tests.support.replays import recorded, review, stored
from tests.support.small_scenarios import call

pytestmark = pytest.mark.django_db
APP = "CalendarApi"
ANSWERS = {"declined": "declined", "tentative": "tentative", "needsAction": "unanswered"}


def played(scenario):
    live = Episode(scenario)
    return Trajectory(stored(drive(live, Reference(live))))


def week_at(trajectory, step, **look):
    return WorldPane(trajectory, step, Look(APP, "events", **look)).drawn


def drawn(week):
    entries = (box.entry for box in week["boxes"] if box.entry.role == "event")
    return {(e.title, e.start, e.answer) for e in entries if not (e.mark and e.mark.verb == "removed")}


def listed(world, person, week):
    zone, app = ZoneInfo(week["zone"]), world.open(APP, Caller(person))
    monday = datetime.combine(week["monday"], time(), zone)
    window = {"timeMin": monday.isoformat(), "timeMax": (monday + timedelta(weeks=1)).isoformat()}
    for calendar in (calendar for calendar in app.calendars.values() if calendar.owner == person):
        for event in plain(app.list_events(calendarId=calendar.id, singleEvents=True, **window))["items"]:
            start = instant(event["start"].get("dateTime") or event["start"]["date"], week["zone"])
            said = next((a["responseStatus"] for a in event.get("attendees", ()) if a["email"] == person), "")
            wall = datetime.fromtimestamp(start, zone).replace(tzinfo=None)
            yield event.get("summary", "(no title)"), wall, ANSWERS.get(said, "")


@pytest.mark.slow
def test_in_each_family_the_week_has_the_last_event_changed_and_is_what_the_api_lists():
    families = {re.sub(r"-\d+.*", "", s.name): s for s in bundled_suite("calendar").scenarios}
    compared = 0
    for scenario in families.values():
        if not any(change.table == "events" for done in scenario.dry_run.values() for change in done.changes):
            continue
        trajectory = played(scenario)
        world = scenario.world.after(change for step in trajectory.steps for change in step.changes)
        step, change = [(s, c) for s in trajectory.steps for c in s.changes if c.table == "events"][-1]
        opened = week_at(trajectory, step)
        assert any(box.entry.is_open for box in opened["boxes"]), scenario.name
        event, users = change.after or change.before, world.tables[APP, "users"]
        concerned = [scenario.caller.identity, *event["left_calendars"], *(a["email"] for a in event["attendees"][:1])]
        for person in users.keys() & concerned:
            week = week_at(trajectory, trajectory.steps[-1], key=person, leaf=str(opened["monday"]))
            assert drawn(week) == set(listed(world, person, week)), (scenario.name, person)
            compared += 1
    assert compared > 20


def test_an_occurrence_is_removed_or_changed_and_never_added():
    later = {"start": {"dateTime": "2027-03-17T11:00:00-04:00"}, "end": {"dateTime": "2027-03-17T11:30:00-04:00"}}
    calls = [
        call("get_event", calendarId="primary", eventId="standup_20270420T130000Z"),
        call("delete_event", calendarId="primary", eventId="standup_20270302T140000Z"),
        call("patch_event", calendarId="primary", eventId="standup_20270317T130000Z", **later),
    ]
    trajectory = Trajectory(recorded(review(), *calls))
    read, deleted, moved = (WorldPane(trajectory, step, Look()) for step in trajectory.steps[1:4])
    assert [str(pane.drawn["monday"]) for pane in (read, deleted, moved)] == ["2027-04-19", "2027-03-01", "2027-03-15"]
    assert deleted.changes[0].heading.startswith("Removes the event “Stand-up (2027-03-02)”")
    assert moved.changes[0].heading.startswith("Changes the event")
    assert [label for label, _, _ in moved.changes[0].fields] == ["Start", "End"]
    assert [box.entry.start.hour for box in moved.drawn["boxes"] if box.entry.role == "before"] == [9]


def test_an_event_that_is_handed_over_is_struck_out():
    trajectory = played(bundled_scenario("hand-over-events-3-ids"))
    step = next(step for step in trajectory.steps if step.tool == "move_event")
    assert {box.entry.mark.verb for box in week_at(trajectory, step)["boxes"] if box.entry.is_open} == {"removed"}
