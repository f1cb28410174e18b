import pytest

from tests.support.small_scenarios import ANA, BOOK, TEXT, UNBOOK, call, outcome, reply, scenario, verdict, write

LUNCH = {"title": "Lunch", "start_datetime": "2026-03-04 12:00:00", "end_datetime": "2026-03-04 13:00:00"}
ONE_LUNCH = {
    "kind": "records",
    "app": "Calendar",
    "table": "events",
    "where": {"title": "lunch", "start_datetime": "2026-03-04T13:00:00+01:00"},
}
BY_STATE = scenario(write("w", BOOK, **LUNCH), checks=[ONE_LUNCH, {"kind": "unchanged"}], graded_by="state")
EDIT = "Contacts__edit_contact"


def test_by_state_any_route_to_the_right_records_passes():
    detour = [call(BOOK, id="wrong", **LUNCH | {"title": "Oops"}), call(UNBOOK, event_id="{{wrong}}")]
    result = verdict(BY_STATE, *detour, call(BOOK, **LUNCH))
    assert result.outcome == "pass"
    assert [check.passed for check in result.checks] == [True, True]


@pytest.mark.parametrize(
    ("calls", "kind", "step", "words"),
    [
        ([], "missing_write", None, "but there is none"),
        ([call(BOOK, **LUNCH)] * 2, "extra_write", 2, "but there are 2"),
        ([call(BOOK, **LUNCH | {"title": "Brunch"})], "wrong_state", 1, "should be “lunch”, but is “Brunch”"),
        ([call(BOOK, **LUNCH), call(UNBOOK, event_id="e1")], "extra_write", 2, "removed the calendar event “Dentist”"),
        (
            [call(BOOK, **LUNCH), call(EDIT, contact_id="c1", updates={"age": 9})],
            "extra_write",
            2,
            "changed the age of the contact “Ana Reis”",
        ),
        ([call(BOOK, **LUNCH), call(BOOK, title="More")], "extra_write", 2, "one more than was asked for"),
    ],
)
def test_by_state_a_failure_names_the_record_and_the_step(calls, kind, step, words):
    result = verdict(BY_STATE, *calls, reply())
    assert (result.outcome, result.findings[0].kind, result.findings[0].step) == ("fail", kind, step)
    assert words in result.findings[0].message


def test_a_change_that_is_undone_or_ignored_is_no_change():
    there, back = (call(EDIT, contact_id="c1", updates={"age": age}) for age in (31, 30))
    assert outcome(BY_STATE, call(BOOK, **LUNCH), there, back) == "pass"
    lenient = scenario(checks=[{"kind": "unchanged", "ignore": "Contacts.contacts.age"}], graded_by="state")
    assert outcome(lenient, there) == "pass"


def test_a_forbidden_call_fails_even_if_it_is_refused():
    forbidden = {"kind": "forbidden", "tool": UNBOOK, "where": {"event_id": {"one_of": ["e1", "gone"]}}}
    loaded = scenario(checks=[forbidden], graded_by="state")
    assert outcome(loaded, call(UNBOOK, event_id="e2")) == "pass"
    assert [f.kind for f in verdict(loaded, call(UNBOOK, event_id="gone")).findings] == ["forbidden_call"]


def test_an_informational_check_shows_but_does_not_count():
    called = {"kind": "called", "tools": "Calendar__search_events", "required": False}
    result = verdict(scenario(write("w", BOOK, **LUNCH), checks=[called]), call(BOOK, **LUNCH))
    assert (result.outcome, result.checks[0].passed, result.checks[0].required) == ("pass", False, False)


@pytest.mark.parametrize(("calls", "result"), [([reply("Two.")], "pass"), ([reply("Three.")], "fail"), ([], "fail")])
def test_a_check_on_the_last_reply(calls, result):
    loaded = scenario(checks=[{"kind": "answer", "check": {"contains_all": [["2", "two"]]}}], graded_by="state")
    assert outcome(loaded, *calls) == result


def test_an_optional_write_may_be_made_once_or_left_out():
    loaded = scenario(write("w", BOOK, **LUNCH), write("tell", TEXT, "w", user_id=ANA, content="Hi", optional=True))
    book, tell = call(BOOK, **LUNCH), call(TEXT, user_id=ANA, content="Hi")
    outcomes = [outcome(loaded, *calls) for calls in ([book], [book, tell], [tell, book], [book, tell, tell])]
    assert outcomes == ["pass", "pass", "fail", "fail"]


def test_a_scenario_that_asks_for_nothing_gives_no_pass():
    result = verdict(scenario(), reply())
    assert (result.outcome, result.findings[0].owner) == ("ungraded", "scenario")


def test_a_check_that_names_its_record_blames_no_step_that_touched_another():
    moved = ONE_LUNCH | {"where": {"event_id": "e1", **ONE_LUNCH["where"]}}
    finding = verdict(scenario(checks=[moved], graded_by="state"), call(BOOK, **LUNCH)).findings[0]
    assert (finding.kind, finding.step, finding.field, finding.actual) == ("missing_write", None, "title", "Dentist")


@pytest.mark.parametrize(
    ("where", "count", "calls", "kind", "step"),
    [
        ({"event_id": "e1"}, 0, [], "missing_write", None),
        ({"title": "Lunch"}, 0, [call(BOOK, **LUNCH)], "extra_write", 1),
        ({"event_id": "e1"}, 1, [call(UNBOOK, event_id="e1")], "wrong_state", 1),
        ({"event_id": "e1", "title": "Lunch"}, 1, [call(UNBOOK, event_id="e1")], "wrong_state", 1),
        ({"event_id": "e1", "title": "Lunch"}, 1, [call(UNBOOK, event_id="e2")], "missing_write", None),
    ],
)
def test_a_record_that_was_left_alone_is_an_omission_and_one_that_was_written_is_not(where, count, calls, kind, step):
    loaded = scenario(checks=[ONE_LUNCH | {"where": where, "count": count}], graded_by="state")
    assert [(finding.kind, finding.step) for finding in verdict(loaded, *calls, reply()).findings] == [(kind, step)]


def test_a_write_that_satisfies_one_check_is_not_blamed_for_another():
    dinner = ONE_LUNCH | {"where": {"title": "dinner", "start_datetime": "2026-03-04T19:00:00Z"}}
    findings = verdict(scenario(checks=[ONE_LUNCH, dinner], graded_by="state"), call(BOOK, **LUNCH), reply()).findings
    assert [(finding.kind, finding.step) for finding in findings] == [("missing_write", None)]
