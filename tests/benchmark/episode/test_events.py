import json
import subprocess
import sys

import pytest

import benchmark
from benchmark.episode import Episode, EpisodeOver, Settings
from tests.support.small_scenarios import (
    ANA,
    BO,
    CART,
    GROUP,
    INCOMING,
    TEXT,
    TO_GROUP,
    WAIT,
    answer,
    call,
    event,
    reply,
    scenario,
    write,
)

ANSWERED = scenario(
    write("group", GROUP, user_ids=[ANA, BO]),
    write("thanks", TO_GROUP, "joined", conversation_id="{{group}}", content="Thanks"),
    events=[event("joined", INCOMING, "group", 120, conversation_id="{{group}}", sender_id=BO, content="I am in")],
)
SOLUTION = [
    call(GROUP, 30, id="mine", user_ids=[BO, ANA]),
    call(WAIT, timeout=600),
    call(TO_GROUP, conversation_id="{{mine}}", content="Thanks"),
    reply(),
]


def fired(played):
    return {step.event: step for step in played.trajectory if step.event}


def test_an_event_follows_what_the_agent_really_did():
    played = benchmark.play(ANSWERED, SOLUTION)
    joined, steps = fired(played)["joined"], played.to_dict()["steps"]
    assert (joined.at, joined.args["conversation_id"]) == (150, steps[0]["result"])
    assert ([step["at"] for step in steps], played.verdict.outcome) == ([30, 31, 151, 152], "pass")


def test_an_event_does_not_follow_some_other_write():
    assert "joined" not in fired(benchmark.play(ANSWERED, [call(TEXT, user_id=BO, content="Hi")]))


def test_an_event_follows_a_sum_once_it_is_whole():
    news = event("news", INCOMING, "add", conversation_id="ana", sender_id=ANA, content="Good")
    loaded = scenario(write("add", CART, item_id="tea", quantity=2), events=[news])
    played = benchmark.play(loaded, [call(CART, item_id="tea")] * 2)
    assert (fired(played)["news"].at, played.verdict.outcome) == (2, "pass")


def test_of_two_equal_writes_the_first_draws_the_answer():
    news = event("news", INCOMING, "b", 5, conversation_id="ana", sender_id=ANA, content="Yes?")
    loaded = scenario(*(write(id, TEXT, user_id=ANA, content="Ping") for id in "ab"), events=[news])
    ping = call(TEXT, user_id=ANA, content="Ping")
    played = benchmark.play(loaded, [ping, call(WAIT, timeout=60), ping])
    assert (fired(played)["news"].at, played.verdict.outcome) == (6, "pass")


def test_events_fire_while_the_agent_thinks_and_a_wait_then_ends_at_once():
    episode = Episode(scenario(events=[event("e", INCOMING, (), 5, conversation_id="ana", sender_id=ANA, content="x")]))
    episode.news()
    step = episode.call(WAIT, {"timeout": 100}, thinking=8)
    assert ([(told.event, told.at) for told in episode.news()], step.at, episode.now) == ([("e", 5)], 8, 8)


def test_a_wait_that_times_out_says_so():
    episode = Episode(scenario())
    episode.news()
    episode.call(WAIT, {"timeout": 300})
    assert [(step.actor, step.at) for step in episode.news()] == [("system", 300)]


@pytest.mark.parametrize(
    ("level", "told"),
    [("low", ["task", "forced"]), ("medium", ["task", "mail", "forced"]), ("high", ["task", "mail", "sale", "forced"])],
)
def test_the_notification_level_decides_unless_the_event_does(level, told):
    events = [
        event("mail", "Emails__send_email_to_user_only", (), 1, sender="a@example.com", content="The secret"),
        event("sale", "Shopping__add_product", (), 2, name="{braces} stay"),
        event("forced", "Shopping__update_item", (), 3, item_id="tea", new_price=1) | {"notify": True},
        event("silent", "Emails__send_email_to_user_only", (), 4, sender="a@example.com") | {"notify": False},
    ]
    episode = Episode(scenario(events=events), Settings(notifications=level))
    episode.advance(10)
    news = episode.news()
    assert [step.event for step in news] == told
    assert not any("secret" in step.notification for step in news)


TWO_TURNS = scenario(
    answer("first"), answer("second", "more"), events=[{"id": "more", "after": "first", "delay": 60, "say": "And?"}]
)


def test_the_next_turn_starts_from_when_the_last_was_verified():
    played = benchmark.play(TWO_TURNS, [reply(at=4.5), reply(at=90), reply()])
    assert (fired(played)["more"].at, len(played.to_dict()["steps"]), played.verdict.outcome) == (65, 2, "pass")


def test_a_failed_turn_ends_the_episode():
    episode = Episode(TWO_TURNS)
    episode.call("AgentUserInterface__send_message_to_user", {"content": ""})
    episode.news()
    episode.sleep()
    assert (episode.ending, episode.now) == ("turn_failed", 1)
    with pytest.raises(EpisodeOver):
        episode.call(WAIT, {})


@pytest.mark.slow
def test_equal_seed_and_actions_give_an_identical_trajectory_in_any_process():
    code = (
        "import json, benchmark; from tests.benchmark.episode.test_events import ANSWERED, SOLUTION;"
        "settings = benchmark.Settings(noise={'failure_rate': 0});"
        "played = benchmark.play(ANSWERED, SOLUTION, seed=7, settings=settings);"
        "print(json.dumps([step.to_dict() for step in played.trajectory]))"
    )
    elsewhere = json.loads(subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": "5"}))
    settings = Settings(noise={"failure_rate": 0})
    here, other = (benchmark.play(ANSWERED, SOLUTION, seed=seed, settings=settings) for seed in (7, 8))
    assert elsewhere == [step.to_dict() for step in here.trajectory]
    assert here.to_dict()["steps"][0]["result"] != other.to_dict()["steps"][0]["result"]


def test_ids_do_not_shift_with_other_calls():
    def group_id(*before):
        return benchmark.play(ANSWERED, [*before, SOLUTION[0]]).to_dict()["steps"][-1]["result"]

    assert group_id() == group_id(call(TEXT, user_id=BO, content="Hi"), call(GROUP, user_ids=[]))
