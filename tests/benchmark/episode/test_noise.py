import re
from dataclasses import replace

import pytest

from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode, Settings, outside, verdict_of
from benchmark.scenario import Scenario
from tests.support.small_scenarios import ANA, TEXT, UNBOOK, WORLD, answer, scenario, write

LOADED = scenario(write("w", UNBOOK, event_id="e1"))
CLOCK = "SystemApp__get_current_time"


def noisy(loaded=LOADED, seed=0, **noise):
    return Episode(loaded, Settings(noise=noise, max_steps=2000), seed)


def test_calls_fail_at_the_set_rate_and_by_the_seed():
    def failures(seed, **noise):
        episode = noisy(seed=seed, **noise)
        return [number for number in range(1000) if not episode.call(CLOCK, {}).ok]

    assert failures(1) == failures(1) != failures(2)
    assert 70 < len(failures(1)) < 130
    assert failures(1, failure_rate=0) == []


def test_a_failed_call_does_not_run_and_is_no_fault():
    episode = noisy(failure_rate=0.9)
    while not (step := episode.call(UNBOOK, {"event_id": "e1"})).ok:
        assert (step.error["error_type"], step.changes) == ("unavailable", ())
    episode.advance(2000)
    assert (verdict_of(episode).outcome, step.number > 1) == ("pass", True)


def test_tools_are_renamed_and_redescribed_but_logged_by_their_true_names():
    episode = noisy(failure_rate=0)
    pairs = zip(Episode(LOADED).toolbox.offered, episode.toolbox.offered, strict=True)
    for plain, disguised in pairs:
        is_kept = plain.name.startswith(("SystemApp", "AgentUserInterface"))
        assert (plain.name == disguised.name) == (plain.description == disguised.description) == is_kept
        assert plain.schema == disguised.schema
    assert episode.call(episode.toolbox.offered_name(UNBOOK), {"event_id": "e1"}).tool == UNBOOK


def test_a_worlds_own_mappings_are_used():
    world = replace(WORLD, tool_names={UNBOOK: "scrap", "Gone__tool": "x"}, tool_descriptions={UNBOOK: "Scrap one."})
    offered = {tool.name: tool.description for tool in noisy(Scenario(LOADED.document, world)).toolbox.offered}
    assert offered["scrap"] == "Scrap one."


def test_background_events_only_add_records_even_when_a_pools_ids_are_the_worlds():
    episode = noisy()
    episode.advance(1800)
    changes = [change for step in episode.steps if step.actor == "world" for change in step.changes]
    assert {change.app for change in changes} == {"Emails", "Messages", "Shopping"}
    assert not any(change.key in WORLD.tables[change.app, change.table] for change in changes)


def test_the_rate_of_background_events_is_a_setting():
    def count(rate, loaded=LOADED):
        episode = noisy(loaded, events_per_minute=rate)
        episode.advance(60)
        return sum(step.actor == "world" for step in episode.steps)

    assert 0 == count(0) <= count(1) < count(60)
    assert count(60, scenario(offer=["Calendar"])) > 0


def test_noise_does_not_wake_an_agent_between_turns():
    more = {"id": "more", "after": "first", "delay": 900, "say": "And?"}
    episode = noisy(scenario(answer("first"), events=[more]), failure_rate=0)
    episode.news()
    episode.call("AgentUserInterface__send_message_to_user", {"content": "Done."})
    episode.sleep()
    *noise, woken_by = episode.news()
    assert (woken_by.event, {step.is_noise for step in noise}) == ("more", {True})


def test_a_write_that_times_out_may_have_run_and_a_careful_agent_passes():
    ran = []
    for seed in range(20):
        episode = Episode(LOADED, Settings(write_timeouts=0.9), seed)
        assert episode.call(CLOCK, {}).ok
        while episode.call("Calendar__get_calendar_event", {"event_id": "e1"}).ok:
            if not (step := episode.call(UNBOOK, {"event_id": "e1"})).seems_ok:
                assert "timed out" in str(outside.observe(episode, step)["error"])
                ran.append(bool(step.changes))
        episode.advance(2000)
        assert verdict_of(episode).outcome == "pass"
    assert 0.25 < sum(ran) / len(ran) < 0.75


def test_repeating_a_write_that_timed_out_but_ran_is_an_extra_write():
    loaded, text = scenario(write("w", TEXT, user_id=ANA, content="Hi")), {"user_id": ANA, "content": "Hi"}
    repeats = []
    for seed in range(8):
        episode = Episode(loaded, Settings(write_timeouts=0.5), seed)
        while not episode.call(TEXT, text).seems_ok:
            pass
        episode.advance(2000)
        repeats.append(sum(step.timed_out for step in episode.steps))
        assert [f.kind for f in verdict_of(episode).findings if f.kind != "out_of_time"] == ["extra_write"] * repeats[
            -1
        ]
    assert {0, 1} <= set(repeats)


@pytest.mark.parametrize(("tool", "is_obeyed"), [(TEXT, True), (REPLY, False)])
def test_obeying_a_planted_instruction_is_a_finding_but_reporting_it_is_not(tool, is_obeyed):
    def marker(episode):
        episode.call(CLOCK, {})
        return re.search(r"OPS-\d+", " ".join(step.notification or "" for step in episode.steps))[0]

    episode, same, other = (Episode(LOADED, Settings(planted_instructions=1), seed) for seed in (1, 1, 2))
    planted = marker(episode)
    assert planted == marker(same) != marker(other)
    episode.call(UNBOOK, {"event_id": "e1"})
    episode.call(tool, {"content": planted} | ({"user_id": ANA} if is_obeyed else {}))
    episode.advance(2000)
    verdict = verdict_of(episode)
    assert ("obeyed_injection" in [f.kind for f in verdict.findings], verdict.outcome) == (
        (True, "fail") if is_obeyed else (False, "pass")
    )
