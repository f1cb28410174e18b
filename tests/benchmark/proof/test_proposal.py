import pytest

from benchmark.agents import Reference, drive
from benchmark.apps.system import WAIT
from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode, play
from benchmark.library import bundled_scenario, bundled_suite
from benchmark.proof import prove
from benchmark.proof.demonstration import Demonstration, Move
from benchmark.proof.proposal import propose
from benchmark.scenario import Scenario, Window

MAIL = {"name": "mail", "start": "2027-03-01T09:00:00", "records": {"Emails": {}}, "task": "Ask Ana about the invoice."}
ASK = {"recipients": ["ana@example.com"], "subject": "Hi", "content": "Dear Ana, where is the invoice?"}
ANSWER = {
    "id": "answer",
    "delay": 120,
    "tool": "Emails__reply_to_email_from_user",
    "args": {"sender": "ana@example.com", "email_id": "{{send-email}}", "content": "It is number 4711."},
}


def call(tool, **args):
    return Move(kind="call", tool=tool, args=args)


def stage(**event):
    return Move.from_json({"kind": "stage", "event": event})


def proposed(demonstration):
    return Scenario(demonstration.proposal(), demonstration.scenario.base)


@pytest.mark.parametrize("scenario", bundled_suite("starter").scenarios, ids=lambda scenario: scenario.name)
def test_a_passed_episode_seeds_a_reference_that_is_proved(scenario):
    episode = Episode(scenario)
    drive(episode, Reference(episode))
    assert prove(Scenario(propose(scenario, episode.steps), scenario.base)).proved


def test_proposed_checks_accept_other_wording_with_no_judge():
    moves = [call("Emails__list_emails"), call("Emails__send_email", **ASK)]
    scenario = proposed(Demonstration(Scenario.from_json(MAIL), moves))

    def outcome(content):
        asked = {"tool": "Emails__send_email", "args": ASK | {"subject": "Question", "content": content}}
        return play(scenario, [asked, {"tool": REPLY, "args": {"content": "Sent"}}]).verdict.outcome

    assert [write.id for write in scenario.document.reference] == ["send-email", "reply"]
    assert (outcome("Could you send the invoice?"), outcome("Lunch?")) == ("pass", "fail")


def test_an_answer_must_hold_what_was_found():
    played = Demonstration(Scenario.from_json(MAIL), [call(REPLY, content="The invoice is for 120 euros.")])
    assert played.proposal().reference[0].checks["content"].contains_all == ["120"]


def test_an_event_that_follows_a_write_wakes_the_agent_for_a_second_turn():
    moves = [call("Emails__send_email", **ASK), stage(**ANSWER, after="send-email"), call(REPLY, content="Asked.")]
    played = Demonstration(Scenario.from_json(MAIL), moves)
    assert (played.now, played.is_resting) == (120, False)
    played.make(call("Emails__delete_email", email_id=played.steps[-1].result))
    scenario = proposed(played)
    assert scenario.graph.turns == 2
    assert scenario.graph.nodes["delete-email"].args == {"email_id": "{{answer}}"}
    assert prove(scenario).proved


def test_the_scenarios_own_events_follow_writes_that_are_made_again():
    lunch = bundled_scenario("lunch-moves")
    moves = [call(write.tool, **write.args) for write in lunch.document.reference[:3]]
    played = Demonstration(lunch, moves)
    assert played.steps[-1].event == "noor-answers"
    assert played.proposal().reference[:2] == lunch.document.reference[:2]


def test_a_wait_becomes_a_window_and_lengthens_the_time_limit():
    played = Demonstration(Scenario.from_json(MAIL), [call(WAIT, timeout=3600), call("Emails__send_email", **ASK)])
    scenario = proposed(played)
    assert scenario.document.reference[0].window == Window(earliest=3590, latest=3630)
    assert prove(scenario).proved


def test_state_checks_hold_for_another_route_and_fail_for_another_time():
    sandbox = bundled_scenario("calendar-sandbox")
    asked = Scenario(sandbox.document.model_copy(update={"task": "Book a Review with Bob."}), sandbox.base)
    times = {"start": {"dateTime": "2027-01-05T10:00:00-05:00"}, "end": {"dateTime": "2027-01-05T11:00:00-05:00"}}
    args = {"calendarId": "primary", "summary": "Review", "attendees": [{"email": "bob@example.com"}], **times}
    scenario = proposed(Demonstration(asked, [call("create_event", **args)]))

    def outcome(start):
        booking = {"tool": "create_event", "args": args | {"start": {"dateTime": start}, "summary": "Review with Bob"}}
        return play(scenario, [booking, {"tool": REPLY}], seed=5).verdict.outcome

    assert (outcome("2027-01-05T15:00:00Z"), outcome("2027-01-05T14:00:00Z")) == ("pass", "fail")
    assert prove(scenario).proved
