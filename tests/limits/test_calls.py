"""Calls that would make a result, a world or a search run away."""

import base64
import json

import pytest

import benchmark
from benchmark.apps.calendar_api.paging import Pager
from tests.limits.capping import capped, on_linux
from tests.limits.hostile import HEAD, nested, zipped
from tests.support.calendar import ALICE, BOB, hour
from tests.support.small_scenarios import TEXT

pytestmark = [on_linux, pytest.mark.slow]
MEGABYTE = "a" * 1_000_000
ALWAYS = {"timeMin": "0001-01-01T00:00:00Z", "timeMax": "9999-12-31T23:59:59Z"}
CHAT = {
    "conversation_id": "c",
    "participant_ids": ["me"],
    "messages": [{"sender_id": "me", "content": "a" * 5000 + "!"}],
}


def last_step(*calls, records=None, **fields):
    """The calls are pairs of a tool and its arguments. What each returns is `{{c0}}`, `{{c1}}` and so on."""

    def play():
        sandbox = benchmark.load("calendar-sandbox").to_json()
        scenario = benchmark.load(sandbox | fields | {"records": sandbox.get("records", {}) | (records or {})})
        listed = [{"id": f"c{n}", "tool": tool, "args": args} for n, (tool, args) in enumerate(calls)]
        step = benchmark.play(scenario, listed).to_dict()["steps"][-1]
        return step["result"] if step["ok"] else step["error"]["message"]

    return capped(play)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MEGABYTE * 100, "larger than 1 MB"),
        (json.loads(nested(33)), "more than 32 deep"),
        (json.loads(nested(500)), "not plain JSON"),
        ("\ud800", "not plain JSON"),
        (10**30, "not plain JSON"),
        (float("nan"), "content: Input should be a valid string"),
    ],
    ids=["large", "deep", "deeper", "surrogate", "huge", "nan"],
)
def test_odd_arguments_are_the_agents_error(content, message):
    assert message in last_step((TEXT, {"user_id": "1", "content": content}), records={"Messages": {}})


@pytest.mark.parametrize(
    "pattern",
    [
        r"(a|aa)+$",
        r"(a*)*\1b?$",
        "((a{999}){999}){999}",
        f"({'ab' * 900}){{99999}}",
        "(" * 40 + "a" + ")+" * 40,
        "a" * 2001,
    ],
    ids=["choices", "repeats", "counts", "long group", "nested groups", "long"],
)
def test_a_runaway_pattern_is_stopped(pattern):
    found = last_step(("Messages__regex_search", {"query": pattern}), records={"Messages": {"conversations": [CHAT]}})
    assert found == ["c"] or "may have 2,000 characters, and run for 1 s" in found


def test_a_giant_name_is_looked_up():
    people = [{"user_id": str(n), "name": f"Ana Silva {n}"} for n in range(2000)]
    assert (
        last_step(("Chats__lookup_user_id", {"user_name": "xy" * 500_000}), records={"Chats": {"people": people}}) == {}
    )


@pytest.mark.parametrize(
    "calls",
    [
        [(TEXT, {"user_id": "1", "content": MEGABYTE})] * 17,
        [("Emails__send_email", {"content": MEGABYTE})] * 20
        + [("Emails__list_emails", {"folder_name": "SENT", "limit": 10**18})] * 13,
    ],
    ids=["changes", "results"],
)
def test_an_episode_cannot_grow_without_end(calls):
    assert "at most 256 MB" in last_step(*calls, records={"Messages": {}, "Emails": {}})


def test_placeholders_cannot_multiply_a_result():
    calls = [("Emails__send_email", {"content": MEGABYTE}), ("Emails__list_emails", {"folder_name": "SENT"})]
    copies = ("Emails__send_email", {"recipients": ["{{c1}}"] * 100_000})
    assert "placeholders stand for more than 4 MB" in last_step(*calls, copies, records={"Emails": {}})


@pytest.mark.parametrize(("copies", "message"), [(1, "nested more than 64 deep"), (9, "more than 4 MB")])
def test_a_chain_of_events_cannot_grow_a_value_at_each_link(copies, message):
    def link(n):
        product = {"product_id": f"p{n}"}
        options = {"of": [f"{{{{get{n - 1}}}}}" if n else ""] * copies}
        yield {
            "id": f"add{n}",
            "at": n,
            "tool": "Shopping__add_item_to_product",
            "args": product | {"price": 1, "options": options},
        }
        yield {"id": f"get{n}", "after": f"add{n}", "tool": "Shopping__get_product_details", "args": product}

    records = {"Shopping": {"products": [{"product_id": f"p{n}", "name": "Tea"} for n in range(100)]}}
    document = HEAD | {"records": records, "events": [event for n in range(100) for event in link(n)]}
    assert message in capped(lambda: benchmark.play(benchmark.load(document), []))


def test_a_file_is_attached_once_however_often_it_is_named():
    records = {"Emails": {}, "Files": {"files": [{"path": "a", "text": MEGABYTE * 10}]}}
    paths = ["./" * (n % 7) + "a" for n in range(50_000)]
    assert len(last_step(("Emails__send_email", {"attachment_paths": paths}), records=records)) == 32


def test_a_tree_of_many_folders_is_drawn():
    files = [{"path": f"{n}/a"} for n in range(30_000)]
    assert last_step(("Files__tree", {}), records={"Files": {"files": files}}).count("\n") == 60_001


def test_a_document_that_is_a_zip_bomb_is_not_opened():
    bomb = base64.b64encode(zipped({"word/document.xml": [b" " * 2**20] * 51})).decode()
    records = {"Files": {"files": [{"path": "a.docx", "base64": bomb}]}}
    assert "unpacks to more than 50 MB" in last_step(("Files__read_document", {"file_path": "a.docx"}), records=records)


def series(*lines, **fields):
    return "create_event", {"calendarId": "primary", "recurrence": list(lines), **hour(), **fields}


def every(first, last):
    return ",".join(str(n) for n in range(first, last + 1) if n)


WEEKDAYS = ",".join(f"{n}{day}" for n in range(-53, 54) if n for day in ("MO", "TU", "WE", "TH", "FR", "SA", "SU"))
LISTING = "list_events", {"calendarId": "primary", "singleEvents": True, "maxResults": 2500, **ALWAYS}
RULES = {
    "each second": (["RRULE:FREQ=SECONDLY"], 2500),
    "a huge count": (["RRULE:FREQ=SECONDLY;COUNT=2000000000"], 2500),
    "no such day": ([f"RRULE:FREQ=SECONDLY;INTERVAL={n};BYMONTH=2;BYMONTHDAY=30" for n in range(1, 11)], 1),
    "no such second": ([f"RRULE:FREQ=SECONDLY;INTERVAL={2 * n};BYSECOND=1" for n in range(1, 11)], 1),
    "every weekday": ([f"RRULE:FREQ=YEARLY;BYDAY={WEEKDAYS};BYYEARDAY={n}" for n in range(1, 11)], 2001),
    "nearly all excluded": (
        [
            "RRULE:FREQ=DAILY",
            *[f"EXRULE:FREQ=YEARLY;BYMONTHDAY={every(1, 31)};BYSETPOS={every(n, 366)}" for n in range(4, 1, -1)],
        ],
        200,
    ),
}


@pytest.mark.parametrize("name", RULES)
def test_a_runaway_rule_costs_only_its_page(name):
    lines, found = RULES[name]
    assert len(last_step(series(*lines), LISTING)["items"]) == found


@pytest.mark.parametrize(
    ("rule", "reasons"), [("SECONDLY", ["timeRangeTooLong"]), ("DAILY", ["timeRangeTooLong"]), ("YEARLY", [])]
)
def test_free_and_busy_over_all_time(rule, reasons):
    answer = last_step(series(f"RRULE:FREQ={rule}"), ("query_freebusy", {"items": [{"id": ALICE}], **ALWAYS}))
    assert [error["reason"] for error in answer["calendars"][ALICE].get("errors", [])] == reasons


def test_a_page_of_giant_events_ends_early():
    guests = [{"email": f"p{n}@example.com", "comment": "a" * 900} for n in range(1000)]
    page = last_step(series("RRULE:FREQ=DAILY", attendees=guests), LISTING)
    assert (len(page["items"]), "nextPageToken" in page) == (5, True)


def test_a_full_calendar_is_cleared():
    times = {"start": "2027-03-01", "end": "2027-03-02", "recurrence": ["RRULE:FREQ=YEARLY"]}
    events = [{"id": str(n), "calendar_id": ALICE, "attendees": [{"email": BOB}], **times} for n in range(10_000)]
    users, calendars = [{"email": ALICE}], [{"id": ALICE, "owner": ALICE, "primary": True}]
    records = {"CalendarApi": {"users": users, "calendars": calendars, "events": events}}
    assert last_step(("clear_calendar", {"calendarId": "primary"}), records=records) == {}


@pytest.mark.parametrize("kind", ["page", "sync"])
def test_a_token_with_a_true_seal_and_false_content_is_refused(kind):
    token = Pager(f"events/{ALICE}", None)._sealed(kind, "nonsense")
    assert "token" in last_step(("list_events", {"calendarId": "primary", f"{kind}Token": token})).lower()
