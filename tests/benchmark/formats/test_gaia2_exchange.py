"""Scenarios and traces, out to ARE itself and back."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import benchmark
from benchmark.agents import BASELINES, drive
from benchmark.episode import Episode, Settings, verdict_of, verdict_on
from benchmark.formats.gaia2 import read_scenario
from benchmark.formats.gaia2.scores import Score, statistics_of
from benchmark.formats.gaia2.trace_reading import read_trace
from benchmark.formats.gaia2.trace_writing import write_trace
from benchmark.formats.gaia2.transcript import Transcript
from benchmark.formats.gaia2.writing import write_scenario
from benchmark.formats.recorded import Recorded
from benchmark.grading import exact_judge
from benchmark.library import bundled_scenario
from benchmark.scenario import Scenario
from benchmark.simulation import InputError
from tests.support import gaia2

PEER = Path(__file__).parents[2] / "support" / "are_peer.py"
SCALE = 0.02
PHONES = gaia2.PHONES


def call(tool, /, id="", after=1, **args):
    return {"tool": tool, "args": args, "id": id, "after": after}


def sample(name):
    return read_scenario(gaia2.sample(name, SCALE))


def played_by(baseline, scenario, **settings):
    episode = Episode(scenario, Settings(policy="gaia2", thinking="fixed", **settings), 0, exact_judge)
    drive(episode, BASELINES[baseline].model(episode))
    return Recorded(scenario, episode.steps, verdict_of(episode), episode.settings)


def texted_at(seconds):
    text = {"tool": "Messages__send_message", "args": {"user_id": PHONES[0], "content": "Time is up."}, "at": seconds}
    scenario = sample("time_wait300")
    unread = [{"tool": "No__such_tool"}, {"tool": "Emails__send_email", "args": {"recipients": "nobody", "x": ""}}]
    played = benchmark.play(
        scenario, [*unread, text, {"tool": gaia2.REPLY, "args": {"content": "Done."}}], judge="exact"
    )
    return Recorded(scenario, played.trajectory, played.verdict)


def tasting(group="{{g}}"):
    """The calls that pass the two turns of the adaptability sample, among reads and a refused call."""
    return [
        call("Emails__send_email", recipients=["nobody"]),
        call("Messages__create_group_conversation", "g", user_ids=PHONES[:2]),
        call(gaia2.TO_GROUP, conversation_id="{{g}}", content="See you tomorrow."),
        call(gaia2.REPLY, content="Done."),
        call("Messages__read_conversation", after=5, conversation_id="{{g}}"),
        call("Calendar__delete_calendar_event", event_id="e1"),
        call("Calendar__add_calendar_event", **gaia2.booking("Tasting", "19:00", "21:00", 1, 2, 3)),
        call(gaia2.TO_GROUP, conversation_id="{{g}}", content="Of course."),
        call("Messages__add_participant_to_conversation", conversation_id=group, user_id=PHONES[2]),
        call(gaia2.TO_GROUP, conversation_id="{{g}}", content="Welcome, First3."),
        call(gaia2.REPLY, content="Done."),
    ]


@pytest.fixture(scope="module")
def ours():
    episodes = {
        f"{name} by {baseline}": played_by(baseline, sample(name))
        for name in gaia2.SCENARIOS
        for baseline in ("reference", "careless")
    }
    episodes["idle"] = played_by("idle", sample("idle300"))
    episodes["with provenance"] = replace(episodes["search by reference"], provenance={"split": "search"})
    episodes["noise"] = played_by("reference", sample("adaptability"), noise={"events_per_minute": 60})
    episodes["app agents"] = played_by("reference", sample("execution"), agent2agent=1)
    episodes |= {name: played_by("reference", bundled_scenario(name)) for name in ("lunch-moves", "oven-timer")}
    return episodes | {f"at {seconds} s": texted_at(seconds) for seconds in (289, 290, 325, 326)}


@pytest.fixture(scope="module")
def are(are_python, ours):
    """All that is asked of ARE, in one process. It plays scenarios that we exported."""
    chores = [call(write.tool, **write.args) for write in sample("execution").document.reference]
    plays = {
        "pass": ("adaptability", tasting()),
        "wrong group": ("adaptability", tasting("conv0")),
        "first turn fails": ("adaptability", [call("RentAFlat__save_apartment", apartment_id="a1"), *tasting()]),
        "chores": ("execution", chores),
    }
    jobs = {name: {"judge": json.dumps(write_trace(recorded))} for name, recorded in ours.items()}
    for name, (scenario, calls) in plays.items():
        jobs[name] = {"play": json.dumps(write_scenario(sample(scenario)).document), "calls": calls}
    done = subprocess.run([are_python, "-I", PEER], input=json.dumps([*jobs.values()]), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(jobs, json.loads(done.stdout.splitlines()[-1]), strict=True))


def test_are_gives_our_traces_the_verdicts_of_the_gaia2_policy(ours, are):
    outcomes = {name: recorded.outcome for name, recorded in ours.items()}
    assert {name: are[name]["outcome"] for name in ours} == outcomes
    assert [outcomes[f"at {seconds} s"] for seconds in (289, 290, 325, 326)] == ["fail", "pass", "pass", "fail"]
    assert (outcomes["adaptability by reference"], outcomes["adaptability by careless"]) == ("pass", "fail")


def imported(text):
    document = json.loads(text)
    trace, scenario = read_trace(document), read_scenario(document)
    transcript = Transcript(trace, scenario)
    assert trace.fits(scenario)
    assert not transcript.unfollowed
    return trace, scenario, transcript.steps, verdict_on(scenario, transcript.steps, Settings(), judge=exact_judge)


@pytest.mark.parametrize(
    ("name", "outcome"), [("pass", "pass"), ("chores", "pass"), ("wrong group", "fail"), ("first turn fails", "fail")]
)
def test_we_give_ares_traces_its_verdicts(are, name, outcome):
    trace, _, _, verdict = imported(are[name])
    assert (trace.claimed_outcome, verdict.outcome) == (outcome, outcome)


def test_the_world_follows_an_imported_trace_under_our_ids(are):
    _, scenario, steps, _ = imported(are["pass"])
    group = next(step.result for step in steps if step.tool == "Messages__create_group_conversation")
    assert group not in are["pass"]
    world = scenario.world.after(change for step in steps for change in step.changes)
    assert [message.content for message in world.tables["Messages", "conversations"][group].messages] == [
        *("See you tomorrow.", "Can First3 come?", "See you!", "Of course.", "Welcome, First3.")
    ]
    read = next(step for step in steps if step.tool == "Messages__read_conversation")
    assert read.args == {"conversation_id": group}
    assert "Can First3 come?" in read.result
    assert steps[1].error["message"] == "Invalid email address: nobody"
    assert [step.event for step in steps if step.notification] == ["task", "n1", "n2"]


def test_an_event_that_never_fired_gets_its_placeholder_back(are):
    events = json.loads(are["first turn fails"])["events"]
    assert next(event for event in events if event["event_id"] == "n1")["action"]["args"][0]["value"] != "{{o1}}"
    assert imported(are["first turn fails"])[1].document == sample("adaptability").document


def test_the_reads_that_ares_tools_make_are_not_the_agents(are):
    assert [step.tool for step in imported(are["chores"])[2] if step.is_call] == [
        write.tool for write in sample("execution").document.reference
    ]
    assert '"get_quotation"' in are["chores"]


def test_our_own_traces_come_back_with_their_verdicts_and_changes(ours):
    for name, recorded in ours.items():
        steps = Transcript(read_trace(write_trace(recorded)), recorded.scenario).steps
        verdict = verdict_on(recorded.scenario, steps, Settings(policy="gaia2"), judge=exact_judge)
        assert verdict.outcome == recorded.outcome, name
        if name != "noise":
            assert [s.changes for s in steps if s.changes] == [s.changes for s in recorded.steps if s.changes], name


@pytest.mark.parametrize("name", gaia2.SCENARIOS)
def test_an_imported_scenario_is_exported_without_loss(name):
    written = write_scenario(scenario := sample(name))
    again = read_scenario(json.loads(json.dumps(written.document)))
    assert written.losses == []
    assert again.document == scenario.document
    assert {app: data.digest for app, data in again.world.apps.items()} == {
        app: data.digest for app, data in scenario.world.apps.items()
    }


def changed(**changes):
    scenario = sample("time_wait300")
    return Scenario(scenario.document.from_json(scenario.document.to_json() | changes), scenario.base)


SAVE = {"id": "save", "tool": "RentAFlat__save_apartment", "args": {"apartment_id": "a1"}}


@pytest.mark.parametrize(
    ("changes", "loss"),
    [
        ({"policy": "strict"}, "graded by strict"),
        ({"instructions": "Be brief."}, "instructions"),
        ({"duration": 600}, "The tag Time is left out"),
        ({"time_zone": "Europe/Lisbon"}, "not in Europe/Lisbon"),
        ({"reference": [SAVE | {"optional": True}]}, "Optional writes become required: save."),
        ({"reference": [SAVE | {"window": {"latest": 5}}]}, "after the reference's time for: save."),
    ],
)
def test_what_cannot_be_expressed_is_said_in_the_file(changes, loss):
    assert loss in write_scenario(changed(**changes)).document["context"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"graded_by": "state"}, "graded by the final state"),
        ({"records": {"CalendarApi": {}}}, "no app like CalendarApi"),
        ({"reference": [SAVE], "events": [{"id": "e", "after": ["save"], "say": "Thanks."}]}, "ARE refuses"),
        ({"reference": [SAVE | {"delay": 2000}], "duration": 3000}, "longer than the 1800 s"),
    ],
)
def test_a_scenario_that_are_could_not_judge_is_refused(changes, reason):
    with pytest.raises(InputError, match=reason):
        write_scenario(changed(**changes))


def test_scores_count_a_crash_as_zero_and_leave_out_what_has_no_verdict():
    statuses = {("time", "a"): ["success", "failed"], ("search", "b"): ["success", "success"]}
    statuses["search", "c"] = ["exception", "no_validation"]
    scores = [Score(*key, number, status) for key, runs in statuses.items() for number, status in enumerate(runs, 1)]
    overall = statistics_of(scores)["global"]
    assert overall["micro_success_rate"] == pytest.approx(60)
    assert overall["macro_success_rate"] == pytest.approx((50 + 200 / 3) / 2)
    assert overall["macro_success_rate_sem"] == pytest.approx(12.5)  # The two repeats score 75 and 50.
    assert (overall["pass_at_k"], overall["pass_k"], overall["validated_runs"]) == (2, 1, 5)
