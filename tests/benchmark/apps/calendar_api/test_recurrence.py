from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile
from random import Random

import pytest
from dateutil.rrule import rrulestr

from benchmark.apps.calendar_api.recurrence import Series
from benchmark.apps.calendar_api.recurrence_rule import Rule
from tests.support.calendar import ALICE, BOB, TEAM, Office, hour, starts


def random_rule(random):
    frequency = random.choice(["YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY", "MINUTELY"])
    choices = {
        "INTERVAL": ["5", "11", "13"] if frequency == "MINUTELY" else ["1", "5", "11"],
        "BYMONTH": ["1,7", "3,4,12"],
        "BYHOUR": ["9,17", "0"],
        "BYMINUTE": ["0,30"],
        "WKST": ["SU", "TH"],
        "COUNT": ["1", "7", "40"],
    }
    days = [("BYDAY", "MO,TH,SU"), ("BYMONTHDAY", "1,15,-1")]
    if frequency in ("YEARLY", "MONTHLY"):
        days += [("BYDAY", "2TU,-1FR"), ("BYDAY", "MO,TU,WE,TH,FR;BYSETPOS=1,-2")]
    parts = {"FREQ": frequency, **{name: random.choice(v) for name, v in choices.items() if random.random() < 0.3}}
    parts |= random.sample(days, random.randint(0, 1))
    if frequency == "YEARLY" and len(parts) == 1:
        parts |= random.choice([{"BYWEEKNO": "1,20,53", "BYDAY": "MO"}, {"BYYEARDAY": "60,-1"}, {}])
    return "RRULE:" + ";".join(f"{name}={value}" for name, value in parts.items())


def test_entering_a_rule_anywhere_agrees_with_walking_it_from_the_start():
    random = Random(4)
    for _ in range(150):
        rule = random_rule(random)
        seed = datetime(2027, 1, 1, 9, tzinfo=UTC) + timedelta(days=random.randrange(400))
        first = rrulestr(rule, dtstart=seed)[0]
        walk = takewhile(lambda moment: moment.year < 2200, rrulestr(rule, dtstart=first))
        walked = [int(moment.timestamp()) for moment in islice(walk, 60)]
        series = Series((rule,), first.isoformat(), first.isoformat(), "UTC")
        skipped = random.randrange(len(walked))
        high = walked[-1] + (
            10**9 if "COUNT" in rule and len(walked) == int(rule.split("COUNT=")[1].split(";")[0]) else 1
        )
        for position in (skipped, 0, len(walked) - 1):
            assert list(series.starts(walked[position], high)) == walked[position:], (rule, first)


@pytest.mark.parametrize(
    ("lines", "days"),
    [
        (["RRULE:FREQ=DAILY;UNTIL=20270303T150000Z"], [1, 2, 3]),
        (["RRULE:FREQ=DAILY;UNTIL=20270303T145959Z"], [1, 2]),
        (["rrule:freq=daily;until=20270302"], [1, 2]),
        (["RRULE:FREQ=WEEKLY;BYDAY=WE;COUNT=3"], [1, 3, 10]),
        (["RRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE;BYSETPOS=1,-1;COUNT=4"], [1, 3, 8, 10]),
        (["RRULE:FREQ=MONTHLY;BYDAY=1MO,FR;COUNT=3"], [1, 5, 12]),
        (["EXDATE;TZID=America/Chicago:20270301T090000,20270303T090000", "RRULE:FREQ=DAILY;COUNT=4"], [2, 4]),
        (["RRULE:FREQ=DAILY;COUNT=3", "EXDATE;VALUE=DATE:20270302"], [1, 3]),
        (["RRULE:FREQ=DAILY;COUNT=2", "RDATE:20270309T150000Z,20270302T150000Z"], [1, 2, 9]),
        (["RRULE:FREQ=DAILY;COUNT=8", "EXRULE:FREQ=WEEKLY;BYDAY=SA,SU"], [1, 2, 3, 4, 5, 8]),
    ],
)
def test_lines(lines, days):
    office = Office()
    office.create(recurrence=lines)
    assert starts(office.listed(singleEvents=True)) == [f"2027-03-{day:02}T10:00:00-05:00" for day in days]


@pytest.mark.parametrize(
    "line",
    [
        *("FREQ=DAILY", "DTSTART:20270301T100000Z", "RRULE:", "RRULE:COUNT=2", "RRULE:FREQ=DAILY;INTERVAL=0"),
        *(
            "RRULE:FREQ=DAILY;COUNT=2;UNTIL=20270401",
            "RRULE:FREQ=DAILY;UNTIL=2027-04-01",
            "RRULE:FREQ=WEEKLY;BYDAY=2MO",
        ),
        *(
            "RRULE:FREQ=YEARLY;BYEASTER=0",
            "RRULE:FREQ=DAILY;FREQ=DAILY",
            "EXDATE:20270230",
            "EXDATE;TZID=Mars:20270302",
        ),
    ],
)
def test_a_bad_line_is_a_format_error(line):
    assert Office().error("create_event", calendarId=TEAM, recurrence=[line], **hour())["error_type"] == "format_error"


def test_a_time_that_the_clocks_skip_moves_on_and_one_they_repeat_comes_once():
    office = Office()
    office.create(recurrence=["RRULE:FREQ=DAILY"], **hour("2027-03-01T02:30:00", "2027-03-01T02:40:00"))
    spring = office.listed(singleEvents=True, timeMin="2027-03-14T03:20:00-04:00", maxResults=2)
    assert starts(spring) == ["2027-03-14T03:30:00-04:00", "2027-03-15T02:30:00-04:00"]
    office.create(ALICE, recurrence=["RRULE:FREQ=DAILY"], **hour("2027-03-01T01:30:00", "2027-03-01T01:40:00"))
    autumn = office.listed(calendar=ALICE, singleEvents=True, timeMin="2027-11-07T00:00:00-04:00", maxResults=2)
    assert starts(autumn) == ["2027-11-07T01:30:00-04:00", "2027-11-08T01:30:00-05:00"]


def test_an_all_day_series_keeps_its_days_across_daylight_saving():
    office = Office()
    series = office.create(start={"date": "2027-03-13"}, end={"date": "2027-03-14"}, recurrence=["RRULE:FREQ=DAILY"])
    office.ok("delete_event", calendarId=TEAM, eventId=f"{series['id']}_20270315")
    listing = office.listed(singleEvents=True, timeMin="2027-03-14T00:00:00-05:00", maxResults=2)
    assert [(e["start"]["date"], e["end"]["date"]) for e in listing["items"]] == [
        ("2027-03-14", "2027-03-15"),
        ("2027-03-16", "2027-03-17"),
    ]


@pytest.mark.parametrize(
    ("rule", "found"),
    [
        ("FREQ=SECONDLY", 5),
        ("FREQ=SECONDLY;COUNT=2000000000", 5),
        ("FREQ=SECONDLY;BYHOUR=23;BYMINUTE=59;BYSECOND=59", 5),
        ("FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30", 0),
        ("FREQ=SECONDLY;INTERVAL=2;BYSECOND=1", 0),
        ("FREQ=MINUTELY;BYSETPOS=2", 0),
        ("FREQ=DAILY;INTERVAL=7;BYDAY=TU", 0),
    ],
)
def test_a_window_decades_on_walks_only_its_own_days(rule, found, monkeypatch):
    office = Office()
    office.create(recurrence=[f"RRULE:{rule}"])
    window = {"timeMin": "2057-03-01T00:00:00Z", "timeMax": "2057-03-09T00:00:00Z"}
    if "COUNT" in rule:
        office.listed(singleEvents=True, maxResults=1, **window)
    walked, matching = [], Rule._matching
    monkeypatch.setattr(Rule, "_matching", lambda *args: (walked.append(day) or day for day in matching(*args)))
    assert len(office.listed(singleEvents=True, maxResults=5, **window)["items"]) == found
    assert len(walked) < 12


def test_a_per_second_series_is_one_busy_block():
    office = Office()
    office.create(recurrence=["RRULE:FREQ=SECONDLY"])
    window = {"timeMin": "2040-06-01T00:00:00Z", "timeMax": "2040-06-08T00:00:00Z"}
    busy = office.ok("query_freebusy", items=[{"id": TEAM}], **window)["calendars"][TEAM]["busy"]
    assert busy == [{"start": window["timeMin"], "end": window["timeMax"]}]


def test_a_changed_occurrence_follows_its_series_in_all_else():
    office = Office()
    series = office.create(summary="Stand-up", recurrence=["RRULE:FREQ=DAILY;COUNT=3"])["id"]
    second = f"{series}_20270302T150000Z"
    moved = hour("2027-03-09T08:00:00", "2027-03-09T09:00:00")
    office.ok("patch_event", calendarId=TEAM, eventId=second, location="Roof", **moved)
    office.ok("patch_event", calendarId=TEAM, eventId=series, summary="Sync", location="A", attendees=[{"email": BOB}])
    listing = office.listed(BOB, "primary", singleEvents=True)
    assert [(e["summary"], e["location"]) for e in listing["items"]] == [("Sync", "A"), ("Sync", "A"), ("Sync", "Roof")]
    instances = office.ok("get_event_instances", calendarId=TEAM, eventId=series, originalStart="2027-03-02T15:00:00Z")
    assert starts(instances) == ["2027-03-09T08:00:00-05:00"]
    office.ok("delete_event", calendarId=TEAM, eventId=series)
    assert office.listed()["items"] == []


def test_a_cancelled_occurrence_is_listed_beside_its_series_until_the_series_moves():
    office = Office()
    series = office.create(recurrence=["RRULE:FREQ=DAILY;COUNT=3"])["id"]
    office.ok("delete_event", calendarId=TEAM, eventId=f"{series}_20270302T150000Z")
    assert [event["status"] for event in office.listed()["items"]] == ["confirmed", "cancelled"]
    assert len(office.ok("get_event_instances", calendarId=TEAM, eventId=series)["items"]) == 2
    assert office.error("get_event", calendarId=TEAM, eventId=f"{series}_20270304T150000Z")["status"] == 404
    office.ok("patch_event", calendarId=TEAM, eventId=series, **hour("2027-03-01T12:00:00", "2027-03-01T13:00:00"))
    assert len(office.listed(singleEvents=True, showDeleted=True)["items"]) == 3


@pytest.mark.parametrize(("day", "zone"), [("2999-12-31", "UTC"), ("1900-01-01", "Africa/Monrovia")])
def test_a_changed_occurrence_can_be_replayed_at_the_ends_of_time(day, zone):
    office = Office()
    series = office.create(recurrence=["RRULE:FREQ=YEARLY"], **hour(f"{day}T10:00:00", f"{day}T11:00:00", zone))
    second = office.ok("get_event_instances", calendarId=TEAM, eventId=series["id"], maxResults=2)["items"][1]
    changes = office.call("delete_event", calendarId=TEAM, eventId=second["id"]).changes
    assert office.world.after(changes).tables["CalendarApi", "events"][second["id"]].deleted
