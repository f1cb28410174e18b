"""Sound and unsound texts for the families. A model that had not seen the checks wrote and labelled them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import benchmark
from benchmark.agents import Reference, drive, reference_plan
from benchmark.episode import Episode, verdict_of
from benchmark.grading import Answer

CASES = [json.loads(line) for line in Path(__file__).with_name("wordings.jsonl").read_text("utf-8").splitlines()]


def outcome_of(case, judge):
    scenario = benchmark.load(case["scenario"])
    plan = [
        replace(call, args=call.args | {"content": case["text"]}) if call.id == case["write"] else call
        for call in reference_plan(scenario)
    ]
    episode = Episode(scenario, judge=judge)
    return verdict_of(drive(episode, Reference(episode, plan))).outcome


@pytest.mark.slow
@pytest.mark.parametrize("needs_judge", [False, True])
def test_at_most_two_in_a_hundred_get_the_wrong_verdict(needs_judge):
    cases, wrong = [case for case in CASES if case["needs_judge"] == needs_judge], []
    for case in cases:
        right_judge = (lambda question, case=case: Answer(case["expected"] == "pass")) if needs_judge else None
        if outcome_of(case, right_judge) != case["expected"]:
            wrong.append(case)
    assert len(cases) > 50
    assert len(wrong) <= 0.02 * len(cases), wrong
