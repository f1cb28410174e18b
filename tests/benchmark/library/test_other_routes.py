"""Sound solutions that differ from the reference pass, and the slips that the distractors invite fail."""

import pytest

import benchmark
from benchmark import library


def user_of(scenario):
    return scenario.world.open("Contacts").user


def outcome_with(family, tool, change):
    scenario = library.deal(family, 11)
    calls = [{"tool": node.tool, "args": node.args, "id": node.id} for node in scenario.graph.writes()]
    changed = [call for call in calls if call["tool"].endswith(tool)]
    assert changed
    for call in changed:
        call["args"] = {**call["args"], **change(call["args"], scenario)}
    return benchmark.play(scenario, calls).verdict.outcome


@pytest.mark.parametrize(
    ("family", "tool", "change"),
    [
        ("file-the-invoices", "mv", lambda args, s: {"path2": args["path2"].rpartition("/")[0].lstrip("/") + "/"}),
        (
            "find-a-slot",
            "add_calendar_event",
            lambda args, s: {"attendees": [user_of(s).full_name, *args["attendees"]]},
        ),
        (
            "clear-a-day",
            "add_calendar_event",
            lambda args, s: {"location": "Home", "description": "Stay in", "tag": "X"},
        ),
        ("airport-run", "order_ride", lambda args, s: {"end_location": f"{args['end_location']} Airport, departures"}),
        ("airport-run", "order_ride", lambda args, s: {"start_location": args["start_location"].partition(",")[0]}),
        ("update-the-address-book", "add_new_contact", lambda args, s: {"description": "New member"}),
    ],
)
def test_a_sound_variation_passes(family, tool, change):
    assert outcome_with(family, tool, change) == "pass"


@pytest.mark.parametrize(
    ("family", "tool", "change"),
    [
        ("file-the-invoices", "mv", lambda args, s: {"path2": "/Documents/Invoices"}),
        ("find-a-slot", "add_calendar_event", lambda args, s: {"attendees": args["attendees"][1:]}),
        ("airport-run", "order_ride", lambda args, s: {"start_location": user_of(s).address}),
        ("shop-from-a-list", "checkout", lambda args, s: {"discount_code": None}),
        ("handle-a-recall", "send_email", lambda args, s: {"content": " ".join(s.world.tables["Shopping", "orders"])}),
    ],
)
def test_a_slip_fails(family, tool, change):
    assert outcome_with(family, tool, change) == "fail"


def test_a_search_for_the_cards_name_finds_the_receipt_that_was_already_forwarded():
    mail = library.deal("forward-the-receipts", 11).world.open("Emails")
    assert len(mail.search_emails("Cardly", "SENT")) == 1


def test_the_answer_that_puts_a_call_back_names_the_call():
    conversations = [
        conversation
        for app in ("Messages", "Chats")
        for conversation in library.deal("their-local-time", 11).world.tables[app, "conversations"].values()
    ]
    (answer,) = (m.content for c in conversations for m in c.messages if "changed my calendar" in m.content)
    assert "call later" in answer
