import subprocess
import sys
from importlib.metadata import EntryPoint, EntryPoints

import pytest

from benchmark.agents import (
    ContextOverflow,
    Exchange,
    GaveUp,
    Move,
    News,
    Reference,
    Request,
    call_by_hand,
    cut,
    drive,
    load_plug_in,
    plug_in_names,
    plug_ins,
    prompt_at,
)
from benchmark.apps.system import WAIT
from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode, Noise, Settings, fold, verdict_of
from benchmark.simulation import InputError
from benchmark.simulation.step import Step
from tests.support.agents import ADD, ANA, READ, Recorded, Scripted, calling, scenario, two_turns

EXPERT = "Contacts__expert_agent"


def calls(episode):
    return [step for step in episode.steps if step.is_call]


def test_calls_run_in_order_and_plain_text_is_the_reply():
    model = Scripted(calling((ADD, ANA), (READ, {}), latency=2.5))
    episode = drive(Episode(scenario()), model)
    assert [(s.tool, s.at, s.exchange is not None) for s in calls(episode)] == [
        (ADD, 2.5, True),
        (READ, 2.5, False),
        (REPLY, 2.5, True),
    ]
    assert calls(episode)[-1].args == {"content": "Done."}
    assert "Silva" in model.prompts[1].messages[1].calls[1].result_text
    assert verdict_of(episode).outcome == "pass"


@pytest.mark.parametrize(("thinking", "at"), [("measured", 7), ("fixed", 1), ("instant", 0)])
def test_thinking_time_follows_the_setting(thinking, at):
    episode = drive(Episode(scenario(), Settings(thinking=thinking)), Scripted(calling((ADD, ANA), latency=7)))
    assert calls(episode)[0].at == at


@pytest.mark.parametrize("reply", [Exchange((Request(ADD, raw='{"first', fault="Cut off."),)), Exchange(text=" ")])
def test_a_malformed_or_empty_reply_is_a_step_that_runs_nothing(reply):
    model = Scripted(reply)
    step = calls(drive(Episode(scenario()), model))[0]
    assert (step.error["error_type"], step.changes, step.exchange) == ("format_error", (), reply)
    assert len(model.prompts) == 2
    assert "format_error" in repr(model.prompts[1].messages)


def test_notifications_append_and_the_agent_sleeps_between_turns():
    episode = Episode(two_turns())
    model = Recorded(Reference(episode))
    drive(episode, model)
    for earlier, later in zip(model.prompts, model.prompts[1:], strict=False):
        assert later.messages[: len(earlier.messages)] == earlier.messages
    told = [message.text for message in model.prompts[-1].messages if isinstance(message, News)]
    assert [text for text in told if not text.startswith("[Notification")] == [
        "Add Ana Silva.",
        "In a minute, make her a pilot.",
    ]
    assert [step.args["timeout"] for step in calls(episode) if step.tool == WAIT] == [20, 60]


def test_the_system_prompt_has_the_scenarios_clock_user_and_instructions():
    made = scenario(time_zone="Asia/Tokyo", instructions="Be {brief}.", **{"as": "ana@example.com"})
    prompt = prompt_at(made, Settings())
    for expected in ("Tuesday, 2031-05-06 09:00:00+09:00", "Asia/Tokyo", "ana@example.com", "Be {brief}."):
        assert expected in prompt.system
    assert list(prompt.messages) == [News("Add Ana Silva.")]


@pytest.mark.parametrize(
    "settings", [Settings(), Settings(thinking="fixed", agent2agent=1, noise=Noise(failure_rate=0.3))]
)
def test_resuming_after_any_step_repeats_no_reply_and_changes_no_prompt(settings):
    made = two_turns()
    whole = Episode(made, settings, 4)
    first = Recorded(Reference(whole))
    drive(whole, first)
    replies = [step.number for step in whole.steps if step.exchange]
    assert [prompt_at(made, settings, 4, whole.steps, number) for number in replies] == first.prompts
    # Events during a thought are saved with the call that follows it.
    thoughts = [(step.at - step.thinking + 1e-6, step.number) for step in whole.steps if step.thinking]
    for kept in range(len(whole.steps)):
        if kept and any(began < whole.steps[kept - 1].at and kept <= number for began, number in thoughts):
            continue
        stored = [Step.from_dict(step.to_dict()) for step in whole.steps[:kept]]
        episode = fold(Episode(made, settings, 4), stored)
        again = Recorded(Reference(episode))
        drive(episode, again, on_steps=stored.extend, saved=kept)
        assert [step.to_dict() for step in stored] == [step.to_dict() for step in whole.steps]
        assert again.prompts == first.prompts[sum(number < kept for number in replies) :]


def test_steps_are_handed_over_before_a_model_fails_and_the_episode_can_go_on():
    episode, saved = Episode(scenario()), []
    for model in Scripted(GaveUp("Down.")), Scripted(calling((ADD, ANA)), GaveUp("Down.")):
        with pytest.raises(GaveUp):
            drive(episode, model, on_steps=saved.extend, saved=len(saved))
    assert saved == episode.steps
    assert saved[-1].tool == ADD
    assert verdict_of(drive(episode, Scripted())).outcome == "pass"


def test_context_overflow_is_an_ending():
    last = drive(Episode(scenario()), Scripted(ContextOverflow("Too long."))).steps[-1]
    assert (last.ending, last.result) == ("out_of_context", "Too long.")


def test_a_fork_in_the_middle_of_a_reply_drops_its_later_calls():
    made = scenario()
    wrong = drive(Episode(made), Scripted(calling((READ, {}), (ADD, {**ANA, "last_name": "X"}), (READ, {}))))
    assert prompt_at(made, Settings(), 0, wrong.steps, 3) == prompt_at(made, Settings(), 0, wrong.steps, 1)
    fork, model = fold(Episode(made), cut(wrong.steps, 2)), Scripted()
    fork.tell("Mind the name.")
    call_by_hand(fork, ADD, ANA)
    assert verdict_of(drive(fork, model)).outcome == "pass"
    shown = [[c.tool for c in m.calls] if isinstance(m, Move) else m.text for m in model.prompts[0].messages]
    assert shown == ["Add Ana Silva.", [READ], "Mind the name.", [ADD]]
    assert len(wrong.steps[1].exchange.requests) == 3


def test_a_fork_starts_where_the_thinking_did():
    made = scenario(events=[{"id": "soon", "delay": 3, "say": "Hurry."}])
    steps = drive(Episode(made), Scripted(calling((READ, {}), latency=5))).steps
    edited = call_by_hand(fold(Episode(made), cut(steps, 2)), ADD, ANA, steps[2].thinking)
    assert (edited.number, edited.at, edited.seen) == (2, 5, 1)


def test_an_app_agent_has_its_own_model_prompt_and_conversation():
    main = Scripted(calling((EXPERT, {"task": "Add her."}), (EXPERT, {"task": "Anything else?"})))
    expert = Scripted(calling((ADD, ANA)), Exchange(text="Added."), calling(("final_answer", {"answer": "No."})))
    episode = drive(Episode(scenario(), Settings(agent2agent=1)), main, app_model=expert)
    assert verdict_of(episode).outcome == "pass"
    assert [call.result for call in main.prompts[1].messages[1].calls] == ["Added.", "No."]
    assert [p.messages[0].text for p in expert.prompts] == ["Add her.", "Add her.", "Anything else?"]
    assert len(expert.prompts[2].messages) == 1
    assert ADD in {tool.name for tool in expert.prompts[0].tools} - {tool.name for tool in main.prompts[0].tools}


def test_a_users_agent_is_found_by_entry_point(monkeypatch):
    offered = {"mine": "tests.support.agents:Scripted", "broken": "tests.support.agents:Missing"}
    found = EntryPoints(EntryPoint(name, value, "rehearsal.agents") for name, value in offered.items())
    monkeypatch.setattr(plug_ins, "entry_points", found.select)
    assert plug_in_names() == ["broken", "mine"]
    assert drive(Episode(scenario()), load_plug_in("mine")()).ending == "finished"
    for name in "broken", "absent":
        with pytest.raises(InputError, match=name):
            load_plug_in(name)


@pytest.mark.slow
def test_no_sdk_is_imported_until_it_is_used():
    code = "import sys, benchmark.agents; sys.exit('openai' in sys.modules or 'anthropic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
