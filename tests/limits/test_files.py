"""Files past a limit are refused by name, and files just below one work."""

import json
import re
from datetime import date

import pytest

import benchmark
from benchmark.formats.contacts_csv import read_contacts
from benchmark.formats.gaia2.trace_reading import read_trace
from benchmark.formats.gaia2.transcript import Transcript
from benchmark.formats.icalendar_events import read_events
from benchmark.formats.single_events import single_events
from benchmark.formats.sources import documents_in
from tests.limits.capping import capped, on_linux
from tests.limits.hostile import HEAD, REFUSED, nested, parquet, said, written
from tests.support import gaia2
from tests.support.small_scenarios import TEXT

pytestmark = [on_linux, pytest.mark.slow]


@pytest.mark.parametrize("name", REFUSED)
def test_load_refuses_it_and_names_the_file_and_the_limit(tmp_path, name):
    path = written(tmp_path, name)
    assert re.search(f"{name}.*{REFUSED[name][1]}", capped(lambda: benchmark.load(path)))


def test_a_file_with_no_end_is_not_read_to_its_end():
    assert capped(lambda: benchmark.load("/dev/zero")) == "/dev/zero: it is larger than 200 MB"


def test_a_parquet_value_counts_for_every_row_that_has_it(tmp_path):
    (tmp_path / "a.parquet").write_bytes(
        parquet(lambda arrow: arrow.DictionaryArray.from_arrays([0] * 50_000, [" " * 900_000]))
    )
    faults = capped(lambda: [found.fault for found in documents_in(tmp_path / "a.parquet")])
    assert len(faults) < 300 and "the limit is 300 times its size" in faults[-1]


@pytest.mark.parametrize(
    ("value", "message"),
    [(json.loads(nested(300)), "nested more than 64"), ("\ud800", "not plain JSON"), (10**30, "not plain JSON")],
    ids=["deep", "surrogate", "huge"],
)
def test_a_document_given_in_python_is_held_to_the_same(value, message):
    checks = [{"kind": "answer", "check": {"value": value}}]
    assert message in capped(lambda: benchmark.load(HEAD | {"checks": checks}))


@pytest.mark.parametrize(("policy", "writes"), [("strict", 100), ("gaia2", 1000)])
@pytest.mark.parametrize("parents", [0, 9], ids=["wide", "long and dense"])
def test_the_largest_graphs_load_and_are_graded(parents, policy, writes):
    """`strict` compares every call with every write of its tool."""

    def write(n):
        after = ["task", *(f"w{m}" for m in range(max(n - parents, 0), n))]
        args = {"user_id": f"+1555{n}", "content": "Hi."}
        return {"id": f"w{n}", "after": after[-9:], "window": {"since": "task"}, "tool": TEXT, "args": args}

    def verdict():
        document = HEAD | {"records": {"Messages": {}}, "reference": [write(n) for n in range(writes)]}
        scenario = benchmark.load(document | {"events": said(1000, lambda n: range(n)[-1:])})
        calls = [{"tool": write["tool"], "args": write["args"]} for write in document["reference"]]
        return benchmark.play(scenario, calls, policy).verdict.outcome

    assert capped(verdict) == "pass"


@pytest.mark.parametrize(("calls", "expected"), [(10_000, 10_001), (10_001, "at most 10,000 calls and events")])
def test_a_long_trace(calls, expected):
    def steps():
        document = gaia2.sample("search", scale=0)
        call = gaia2.oracle("call", [], "Calendar__add_calendar_event") | {"event_time": gaia2.START}
        trace = read_trace(document | {"completed_events": [call] * calls})
        return len(Transcript(trace, benchmark.formats.gaia2.read_scenario(document)).steps)

    assert str(expected) in str(capped(steps))


def contacts(text):
    return sum(row.record is not None for row in read_contacts(text.encode()))


def events(lines, count=1):
    event = "BEGIN:VEVENT\nUID:{}\nDTSTART:20270301T100000Z\n" + lines + "END:VEVENT\n"
    rows = read_events("".join(map(event.format, range(count))).encode(), "calendar", "UTC")
    singles = single_events(rows, "UTC", date(2027, 1, 1), date(2227, 1, 1))
    return singles[0].fault or len(singles)


RECORD_FILES = {
    "contacts": (lambda: contacts("Name\n" + "".join(f"A {n}\n" for n in range(10_000))), "10000"),
    "too many": (lambda: contacts("Name\n" + "a,b\n" * 50_001), "at most 50,000 contacts"),
    "too large": (lambda: contacts("a" * (20 * 2**20 + 1)), "at most 20 MB"),
    "blank lines": (lambda: contacts("Name" + "\n" * 20_000_000), "at most 1,000,000 lines"),
    "columns": (lambda: contacts("Name" + "," * 10_000_000), "line 1 has more than 1,000 columns"),
    "events": (lambda: events("", 5000), "5000"),
    "each second": (lambda: events("RRULE:FREQ=SECONDLY\n"), "more than 2,000 times"),
    "many series": (lambda: events("RRULE:FREQ=DAILY;COUNT=2000\n", 1000), "more than 50,000 events"),
}


@pytest.mark.parametrize("name", RECORD_FILES)
def test_record_files(name):
    read, expected = RECORD_FILES[name]
    assert expected in str(capped(read))
