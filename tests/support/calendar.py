"""A small office on the calendar app, and a way to call its tools as any of its people."""

from datetime import datetime

from benchmark.apps.calendar_api import CalendarApi
from benchmark.simulation import AppData, Caller, World
from benchmark.simulation.simulator import Simulator

ALICE, BOB, CAROL = "alice@example.com", "bob@example.com", "carol@example.com"
TEAM = "team-calendar"
NEW_YORK = "America/New_York"
START = datetime.fromisoformat("2027-01-04T09:00:00-05:00").timestamp()
AGENT_TOOLS = [name for name, tool in CalendarApi.tools.items() if tool.for_agent]
HOOK = {"id": "hook", "type": "web_hook", "address": "https://example.com/hook"}


def hour(start="2027-03-01T10:00:00", end="2027-03-01T11:00:00", zone=NEW_YORK):
    return {"start": {"dateTime": start, "timeZone": zone}, "end": {"dateTime": end, "timeZone": zone}}


def starts(listing):
    return [event["start"].get("dateTime") or event["start"]["date"] for event in listing["items"]]


class Office:
    """Everyone has a primary calendar, and Alice also owns the team's."""

    def __init__(self, **records):
        people = (ALICE, BOB, CAROL)
        data = AppData.of(
            CalendarApi,
            users=[
                {"email": email, "name": email.partition("@")[0].title(), "time_zone": NEW_YORK} for email in people
            ],
            groups=[{"email": "design@example.com", "members": [BOB, CAROL]}],
            calendars=[
                *({"id": email, "owner": email, "primary": True, "time_zone": NEW_YORK} for email in people),
                {"id": TEAM, "owner": ALICE, "summary": "Team", "time_zone": NEW_YORK},
            ],
        )
        self.world = World({"CalendarApi": data.with_records(records)})
        self.simulator = Simulator(self.world, START)
        self.at = 0

    def call(self, tool, by=ALICE, scopes=None, /, **args):
        caller = Caller(by, None if scopes is None else frozenset(scopes))
        event = None if CalendarApi.tools[tool].for_agent else tool
        return self.simulator.call(tool, args, self.at, caller, event)

    def ok(self, *call, **args):
        outcome = self.call(*call, **args)
        assert outcome.error is None, outcome.error
        return outcome.result

    def error(self, *call, **args):
        outcome = self.call(*call, **args)
        assert outcome.error is not None, outcome.result
        return outcome.error

    def create(self, calendar=TEAM, **fields):
        return self.ok("create_event", calendarId=calendar, **{**hour(), **fields})

    def listed(self, by=ALICE, calendar=TEAM, **args):
        return self.ok("list_events", by, calendarId=calendar, **args)

    def share(self, role, grantee=BOB, calendar=TEAM):
        self.ok("share_calendar", calendarId=calendar, grantee=grantee, role=role)


def furnished(**records):
    """With the event and the rule that the tools' example calls name."""
    times = {"start": "2027-03-01T10:00:00-05:00", "end": "2027-03-01T11:00:00-05:00"}
    event = {"id": "event1", "calendar_id": ALICE, "summary": "Review", "attendees": [{"email": BOB}], **times}
    rules = [{"calendar_id": ALICE, "grantee": BOB, "role": "reader"}]
    return Office(**{"events": [event], "acl_rules": rules, **records})
