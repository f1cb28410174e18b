import pytest

from benchmark.apps.calendar_api import sql_database
from benchmark.simulation import InputError
from tests.support.calendar import START, TEAM, Office, furnished

pytestmark = pytest.mark.slow


def query(sql, office=None, changes=()):
    return (office or furnished()).world.after(changes).open("CalendarApi", now=START).query(sql)


def test_rows_show_the_wall_clock_as_sent_and_make_users_of_guests():
    office = Office()
    times = {"start": {"dateTime": "2027-03-01T10:00:00+09:00"}, "end": {"dateTime": "2027-03-01T03:00:00Z"}}
    made = office.call("create_event", calendarId=TEAM, attendees=[{"email": "erin@example.org"}], **times)
    sql = """SELECT start_datetime, end_datetime, email, optional
        FROM events JOIN attendees a USING (event_id) JOIN users u ON u.user_id = a.user_id"""
    assert [list(row.values()) for row in query(sql, office, made.changes)] == [
        ["2027-03-01 10:00:00.000000", "2027-03-01 03:00:00.000000", "erin@example.org", 0]
    ]


@pytest.mark.parametrize(
    ("tool", "args", "rows"),
    [("delete_event", {}, []), ("patch_event", {"status": "cancelled"}, [{"status": "cancelled"}])],
)
def test_as_in_the_gym_only_deleting_removes_a_row(tool, args, rows):
    office = furnished()
    changes = office.call(tool, calendarId="primary", eventId="event1", **args).changes
    assert query("SELECT status FROM events", office, changes) == rows


def test_now_is_the_scenarios_clock():
    sql = (
        "SELECT date('now', '+1 day') AS a, current_timestamp AS b, strftime('%Y') AS c, json_array_length('[1]') AS c"
    )
    assert list(query(sql)[0].values()) == ["2027-01-05", "2027-01-04 14:00:00", "2027", 1]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("DELETE FROM events", "may only read"),
        ("WITH a AS (SELECT 1) UPDATE events SET summary = 'x'", "may only read"),
        ("ATTACH '{file}' AS other", "may only read"),
        ("VACUUM INTO '{file}'", "attach"),
        ("PRAGMA writable_schema = 1", "may only read"),
        ("SELECT 1; DROP TABLE events", "one statement"),
        ("SELECT nothing_here FROM events", "no such column"),
        ("", "not a SELECT"),
        ("SELECT zeroblob(1000000000)", "more than 100,000 bytes"),
    ],
)
def test_sql_that_writes_or_passes_a_limit_is_refused(sql, reason, tmp_path):
    with pytest.raises(InputError, match=reason):
        query(sql.format(file=tmp_path / "out.db"))
    assert list(tmp_path.iterdir()) == []


def test_a_query_that_ran_before_is_still_stopped_if_it_runs_away_on_other_records(monkeypatch):
    sql = "WITH RECURSIVE n(i) AS (SELECT 1 FROM events UNION ALL SELECT i FROM n) SELECT count(*) AS n FROM n"
    assert query(sql, Office()) == [{"n": 0}]
    monkeypatch.setattr(sql_database, "CPU_SECONDS", 0.05)
    with pytest.raises(InputError, match="ran for more than"):
        query(sql)


def test_chance_gives_the_same_numbers_each_time():
    sql = "SELECT random(), hex(randomblob(8)), summary LIKE 'REV%' FROM events"
    assert query(sql) == query(sql) and list(query(sql)[0].values())[2] == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"extras": {"conferenceData": {"entryPoints": 5}}},
        {"extras": {"organizer": {}}},
        {"attendees": [{"email": "bob@example.com", "own": {"reminders": [{"when": 5}]}}]},
    ],
)
def test_free_form_fields_that_the_tools_could_not_read_are_refused_with_the_world(fields):
    event = {"id": "e", "calendar_id": TEAM, "start": "2027-03-01", "end": "2027-03-02", **fields}
    with pytest.raises(InputError, match=rf"events\.0\.{next(iter(fields))}"):
        Office(events=[event])
