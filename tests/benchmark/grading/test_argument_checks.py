import pytest

from tests.support.small_scenarios import (
    ANA,
    BO,
    BOOK,
    GROUP,
    TEXT,
    answer,
    call,
    outcome,
    reply,
    scenario,
    verdict,
    write,
)

LUNCH = {"title": "Lunch", "start_datetime": "2026-03-04 12:00:00", "end_datetime": "2026-03-04 13:00:00"}


@pytest.mark.parametrize(
    ("expected", "actual", "result"),
    [
        ("1.5", "15", "fail"),
        ("1.5", "1.50", "pass"),
        ("-20", "20", "fail"),
        ("-20", "−20", "pass"),
        ("$1,250", "1250.00", "pass"),
        ("$1,250", "1 250 USD", "pass"),
        ("$1,250", "€1,250", "fail"),
        ("$1,250", "$12.50", "fail"),
        ("15%", "15 percent", "pass"),
        ("15%", "$15", "fail"),
        ("15%", "0.15", "ungraded"),
        ("22", "**22**.", "pass"),
        ("22", "She is 22.", "ungraded"),
        ("Pay 1.5 now", "pay 15 now", "ungraded"),
        ("It fell to -3", "It fell to 3", "ungraded"),
        ("Café at 09:00!", "cafe at 9:00", "pass"),
        ("ana@example.com", "Ana@example.com.", "pass"),
        ("a.na@example.com", "a-na@example.com", "fail"),
        ("Done.", "", "fail"),
        ("👍", "👎", "ungraded"),
    ],
)
def test_free_text_is_decided_only_where_no_judge_is_needed(expected, actual, result):
    assert outcome(scenario(answer(content=expected)), reply(actual)) == result


@pytest.mark.parametrize(
    ("check", "actual", "result"),
    [
        ("exact", "It is 15", "pass"),
        ("exact", "it is 15", "fail"),
        ("ignored", "Anything", "pass"),
        ("judged", "Fifteen", "ungraded"),
        ({"contains_all": ["15", "Zoë"]}, "ZOE's total: $15.00", "pass"),
        ({"contains_all": ["15"]}, "It is 1.5, or 150, or -15", "fail"),
        ({"contains_all": ["Ana"]}, "A banana", "fail"),
        ({"contains_all": ["東京"]}, "場所は東京です", "pass"),
        ({"contains_all": [["15:00", "3 pm"]]}, "At 3pm", "pass"),
        ({"contains_all": [["15:00", "3 pm"]]}, "At 4pm", "fail"),
        ({"contains_all": ["Ana"], "contains_none": ["Bo"]}, "Ana or Bo", "fail"),
        ({"compare": "ignored", "contains_none": ["Bo"]}, "Bob", "pass"),
        ({"contains_none": ["Bo"]}, "Bob", "ungraded"),
        ({"one_of": ["yes", "sure"]}, "Sure!", "pass"),
        ({"one_of": ["yes", "sure"]}, "No", "fail"),
        ({"value": 15, "tolerance": 0.5}, "15.5", "pass"),
        ({"value": 15, "tolerance": 0.5}, "15.51", "fail"),
        ({"contains_all": ["Ana"], "required": False}, "Bo", "pass"),
    ],
)
def test_an_authors_check_on_text(check, actual, result):
    assert outcome(scenario(answer(content="It is 15", checks={"content": check})), reply(actual)) == result


def test_an_informational_check_is_reported_all_the_same():
    loaded = scenario(answer(checks={"content": {"contains_all": ["Ana"], "required": False}}))
    assert [(f.kind, f.required) for f in verdict(loaded, reply("Bo")).findings] == [("wrong_answer", False)]


@pytest.mark.parametrize(("start", "result"), [("11:55:00", "pass"), ("11:54:59", "fail")])
def test_a_time_within_a_tolerance(start, result):
    loaded = scenario(write("w", BOOK, checks={"start_datetime": {"tolerance": 300}}, **LUNCH))
    assert outcome(loaded, call(BOOK, **LUNCH | {"start_datetime": f"2026-03-04 {start}"})) == result


def test_people_are_in_any_order_unless_the_author_says_otherwise():
    assert outcome(scenario(write("w", GROUP, user_ids=[ANA, BO])), call(GROUP, user_ids=[BO, ANA])) == "pass"
    exact = scenario(write("w", GROUP, user_ids=[ANA, BO], checks={"user_ids": "exact"}))
    assert outcome(exact, call(GROUP, user_ids=[BO, ANA])) == "fail"


@pytest.mark.parametrize(
    ("added", "result"),
    [
        ({"description": "With soup", "tag": "Food"}, "pass"),
        ({"attendees": ["Mia Holm"]}, "pass"),
        ({"attendees": ["Ana Reis"]}, "fail"),
    ],
)
def test_an_agent_may_add_details_but_not_people(added, result):
    assert outcome(scenario(write("w", BOOK, **LUNCH)), call(BOOK, **LUNCH, **added)) == result


@pytest.mark.parametrize(
    ("updates", "result"),
    [
        ({"age": 41, "job": "Head chef"}, "pass"),
        ({"age": 14, "job": "Chef"}, "fail"),
        ({"age": 41, "job": "Baker"}, "fail"),
        ({"age": 41, "job": "Chef", "phone": "+15550199"}, "fail"),
    ],
)
def test_a_check_can_reach_into_an_argument(updates, result):
    edit, checks = "Contacts__edit_contact", {"updates.job": {"contains_all": "chef"}}
    loaded = scenario(write("w", edit, contact_id="c1", updates={"age": 41, "job": "Chef"}, checks=checks))
    assert outcome(loaded, call(edit, contact_id="c1", updates=updates)) == result


def test_messages_and_chats_are_one_app_only_under_gaia2():
    loaded = scenario(write("w", TEXT, user_id=ANA, content="Hi"))
    elsewhere = call("Chats__send_message", user_id=ANA, content="Hi")
    assert [outcome(loaded, elsewhere, policy=policy) for policy in ("strict", "gaia2")] == ["fail", "pass"]


@pytest.mark.parametrize(
    ("updates", "result"),
    [
        ({"age": 31, "first_name": "Ana", "job": None}, "pass"),
        ({"age": 31, "first_name": "Anna"}, "fail"),
        ({"age": 30, "first_name": "Ana"}, "fail"),
    ],
)
def test_an_update_may_repeat_what_the_record_holds(updates, result):
    loaded = scenario(write("w", "Contacts__edit_contact", contact_id="c1", updates={"age": 31}))
    assert outcome(loaded, call("Contacts__edit_contact", contact_id="c1", updates=updates)) == result
