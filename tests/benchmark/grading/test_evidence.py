import pytest

import benchmark
from benchmark.grading import Verdict
from tests.support.small_scenarios import ANA, BOOK, INCOMING, TEXT, WAIT, call, event, reply, scenario, verdict, write

MOVED = {"email_id": "m2", "sender": "desk@example.org", "subject": "Moved", "content": "We now come at two o'clock."}
OLD = {**MOVED, "email_id": "m1", "subject": "Booked", "content": "We come at ten o'clock sharp."}
VISIT = {"title": "Visit", "start_datetime": "2026-03-04 14:00:00", "end_datetime": "2026-03-04 15:00:00"}
LABEL = "the e-mail “Moved (desk@example.org)”"
WRONG = call(BOOK, **{**VISIT, "start_datetime": "2026-03-04 10:00:00"})
FIND = call("Emails__search_emails", query="Moved")


def visit(*evidence, **fields):
    booking = write("book", BOOK, **VISIT) | {"evidence": list(evidence)}
    return scenario(booking, records={"Emails": {"inbox": [OLD, MOVED]}}, **fields)


@pytest.mark.parametrize(
    ("calls", "kind", "said"),
    [
        ([WRONG], "wrong_argument", f"the agent never saw {LABEL}."),
        ([call("Emails__search_emails", query="Booked"), WRONG], "wrong_argument", f"the agent never saw {LABEL}."),
        ([call("Emails__get_email_by_id", email_id="m2", folder_name="SENT")], "missing_write", f"never saw {LABEL}."),
        ([WRONG, FIND], "wrong_argument", f"the agent never saw {LABEL}."),
        ([call("Contacts__get_contacts"), FIND, WRONG], "wrong_argument", f"the agent saw {LABEL} at step 2."),
        ([FIND], "missing_write", f"the agent saw {LABEL} at step 1."),
    ],
)
def test_a_finding_says_whether_the_evidence_was_seen_and_the_verdict_is_otherwise_the_same(calls, kind, said):
    found, without = (verdict(loaded, *calls, reply()) for loaded in (visit("Emails.inbox/m2"), visit()))
    (finding,) = found.findings
    assert (finding.kind, finding.message[-len(said) :]) == (kind, said)
    assert finding.saw_evidence == ("never" not in said)
    assert (found.outcome, found.credit, found.writes) == (without.outcome, without.credit, without.writes)
    assert Verdict.from_dict(found.to_dict()) == found


def test_a_right_guess_passes():
    assert verdict(visit("Emails.inbox/m2"), call(BOOK, **VISIT), reply()).findings == ()


def test_a_check_on_the_state_is_explained_by_the_write_that_meets_it():
    check = {"kind": "records", "app": "Calendar", "table": "events", "where": VISIT}
    finding = verdict(visit("Emails.inbox/m2", checks=[check], graded_by="state"), WRONG, reply()).findings[0]
    assert (finding.write, finding.saw_evidence) == ("book", False)


@pytest.mark.parametrize(("limit", "said"), [(1, "saw only part of the conversation"), (2, "saw the conversation")])
def test_of_a_conversation_all_that_the_scenario_adds_has_to_be_read(limit, said):
    messages = [{"sender_id": ANA, "content": f"Do come at {hour} today.", "timestamp": hour} for hour in (10, 14)]
    chat = {"conversation_id": "ana", "participant_ids": ["me", ANA], "messages": messages}
    booking = write("book", BOOK, **VISIT) | {"evidence": ["Messages.conversations/ana"]}
    read = call("Messages__read_conversation", conversation_id="ana", limit=limit)
    found = verdict(scenario(booking, records={"Messages": {"conversations": [chat]}}), read, WRONG, reply())
    assert said in found.findings[0].message


READ = call("Messages__read_conversation", conversation_id="ana")
NEWS = event("news", INCOMING, "task", 5, conversation_id="ana", sender_id=ANA, content="Make it two o'clock.")


@pytest.mark.parametrize(
    ("news", "calls", "seen_at"),
    [
        (NEWS, [READ, call(WAIT, timeout=60)], None),
        (NEWS, [call(WAIT, timeout=60), READ], 2),
        ({"id": "news", "delay": 5, "say": "Make it two o'clock."}, [call(WAIT, timeout=60)], 2),
    ],
)
def test_an_event_is_seen_by_its_notification_or_by_a_later_read(news, calls, seen_at):
    text = write("text", TEXT, "news", user_id=ANA, content="Fine") | {"evidence": ["news"]}
    (sighting,) = verdict(scenario(text, events=[news]), *calls, reply()).findings[0].evidence
    assert sighting.step == seen_at
    assert "Make it two o'clock." in sighting.label


@pytest.mark.parametrize("name", ["door-code-1", "true-rent-1", "slot-across-zones-1-words", "relay-the-codes-1"])
def test_an_env_which_forgets_results_still_knows_what_was_seen(name):
    loaded = benchmark.load(name)
    calls = benchmark.demonstration(loaded)
    reads = [made for made in calls if not loaded.world.tools[made["tool"]].tool.writes]
    env = benchmark.Env(loaded)
    env.reset(seed=0)
    for made in [*reads, reply("No idea.")]:
        *_, info = env.step({"tool": made["tool"], "args": made["args"]})
    assert Verdict.from_dict(info["verdict"]).findings[0].saw_evidence
