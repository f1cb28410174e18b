from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from benchmark.apps.calendar_api import CalendarApi
from benchmark.formats.icalendar_events import read_events
from benchmark.formats.single_events import single_events
from benchmark.simulation import AppData, Caller, InputError, World, plain
from benchmark.simulation.simulator import Simulator

EXPORTS = Path(__file__).with_name("exports")
GOOGLE = (EXPORTS / "google-calendar.ics").read_bytes()
OUTLOOK = (EXPORTS / "outlook-calendar.ics").read_bytes()
OWNER = "ana@example.com"
YEAR = (date(2027, 1, 1), date(2027, 12, 31))


def calendar(*lines):
    return "\n".join(["BEGIN:VCALENDAR", "BEGIN:VEVENT", *lines, "END:VEVENT", "END:VCALENDAR"]).encode()


def test_googles_export_keeps_its_details():
    standup, _, day_off, dentist = (row.record for row in read_events(GOOGLE, OWNER, "UTC"))
    assert standup.description == "Bring numbers, not slides.\nTen minutes each."
    assert [(a.email, a.name, a.response) for a in standup.attendees] == [
        ("ines@example.com", "Araújo, Inês", "accepted")
    ]
    assert (day_off.start, day_off.end, day_off.transparency) == ("2027-03-05", "2027-03-06", "transparent")
    assert (dentist.end, dentist.location) == ("2027-03-10T17:45:00Z", "12 Elm Street, Springfield")


def test_the_calendar_api_lists_a_series_with_its_exceptions():
    data = AppData.of(
        CalendarApi,
        users=[{"email": OWNER}],
        calendars=[{"id": OWNER, "owner": OWNER, "primary": True, "time_zone": "America/New_York"}],
        events=plain([row.record for row in read_events(GOOGLE, OWNER, "UTC")]),
    )
    simulator = Simulator(World({"CalendarApi": data}), 1.8e9, 0, "UTC")
    args = {"calendarId": "primary", "singleEvents": True, "orderBy": "startTime", "q": "Stand-up"}
    listed = plain(simulator.call("list_events", args, 0, Caller(OWNER), None).result)["items"]
    assert [event["start"]["dateTime"] for event in listed] == [
        "2027-03-01T09:00:00-05:00",
        "2027-03-15T09:00:00-04:00",
        "2027-03-22T11:00:00-04:00",
    ]


def test_gaia2s_calendar_gets_single_events_across_a_clock_change():
    rows = single_events(read_events(GOOGLE, OWNER, "Asia/Tokyo"), "Asia/Tokyo", *YEAR)
    assert [(r.record.title, f"{datetime.fromtimestamp(r.record.start_datetime, UTC):%d %H}") for r in rows] == [
        ("Stand-up", "01 14"),
        ("Stand-up", "15 13"),
        ("Stand-up (late)", "22 15"),
        ("Day off", "04 15"),
        ("Dentist", "10 17"),
    ]


def test_outlooks_zones_are_mapped_or_asked_for():
    review, cafe = read_events(OUTLOOK, OWNER, "UTC")
    assert (review.record.start, review.record.visibility) == ("2027-07-01T10:00:00-07:00", "private")
    assert (cafe.line, cafe.record) == (27, None)
    assert "choose a time zone that is at +0100 and +0200" in cafe.fault
    assert read_events(OUTLOOK, OWNER, "Europe/Berlin")[1].record.start == "2027-07-02T12:00:00+02:00"


@pytest.mark.parametrize("saved", [b"\xef\xbb\xbf" + GOOGLE, GOOGLE.replace(b"\n", b"\r\n"), GOOGLE + b"\n\n"])
def test_the_way_that_it_was_saved_changes_nothing(saved):
    assert read_events(saved, OWNER, "UTC") == read_events(GOOGLE, OWNER, "UTC")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["SUMMARY:Lunch"], "Lunch: it has no DTSTART"),
        (["DTSTART:01/02/2027"], "is no date"),
        (["DTSTART:20270231T100000"], "is no date"),
        (["DTSTART:20270301T100000", "DTEND:20270301T090000"], "cannot come first"),
        (["DTSTART:20270301T100000", "DURATION:an hour"], "DURATION"),
        (["DTSTART:99991231"], "out of range"),
        (["DTSTART:20270301T100000", "RRULE:FREQ=OFTEN"], "recurrence"),
        (["DTSTART;TZID=../../etc:20270301T100000"], "is not known"),
        (["DTSTART:20270301T100000", "stray text"], "line 4"),
    ],
)
def test_a_bad_event_says_why_and_the_rest_are_read(lines, cause):
    bad, *good = read_events(calendar(*lines) + b"\n" + GOOGLE, OWNER, "UTC")
    assert (bad.line, cause in bad.fault) == (2, True), bad.fault
    assert [row.fault for row in good] == [""] * 4


@pytest.mark.parametrize(
    ("rule", "cause"), [("FREQ=HOURLY", "more than 2,000"), ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "never occurs")]
)
def test_a_runaway_rule_is_cut_short(rule, cause):
    rows = read_events(calendar("DTSTART:20200301T100000", f"RRULE:{rule}"), OWNER, "UTC")
    [row] = single_events(rows, "UTC", *YEAR)
    assert cause in row.fault


def test_a_cut_off_file_and_another_kind_of_file_are_told_apart():
    assert "cut off" in read_events(GOOGLE[: GOOGLE.index(b"LOCATION")], OWNER, "UTC")[-1].fault
    with pytest.raises(InputError, match="no BEGIN:VCALENDAR"):
        read_events(b"Subject,Start Date", OWNER, "UTC")
