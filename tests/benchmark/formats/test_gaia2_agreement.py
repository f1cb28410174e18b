"""Trajectories beside what ARE 1.2.0 made of them, under a judge that rejects any rewording."""

import json
import re
from pathlib import Path

import pytest

import benchmark
from benchmark.formats.gaia2 import read_scenario
from tests.support import gaia2

CASES = [json.loads(line) for line in Path(__file__).with_name("gaia2_recorded.jsonl").read_text().splitlines()]
RECORD_ID = re.compile(r'"((?:c|e|a|p|conv|INBOX|SENT)\d+)"')
SAVE = {"tool": "RentAFlat__save_apartment", "args": {"apartment_id": "a1"}}
REPLY = {"tool": gaia2.REPLY, "args": {"content": "Done."}}


def played(events, calls, tag="Execution", scale=0.02):
    scenario = read_scenario(gaia2.document("case", tag, events, scale))
    return [benchmark.play(scenario, made, judge="exact").to_dict() for made in calls]


@pytest.mark.parametrize("case", CASES)
def test_verdicts_successes_and_results_are_those_recorded(case):
    events = [gaia2.event(*fields, **args) for *fields, args in case["events"]]
    plays = played(events, [run["calls"] for run in case["runs"]], case["tag"], case["scale"])
    for recorded, play in zip(case["runs"], plays, strict=True):
        ours = {
            "passed": play["verdict"]["outcome"] == "pass",
            "ok": [step["ok"] for step in play["steps"]],
            "ids": [sorted(set(RECORD_ID.findall(json.dumps(step["result"])))) for step in play["steps"]],
        }
        assert recorded == recorded | {key: value for key, value in ours.items() if key in recorded}


def test_a_last_turn_with_no_oracle_reply_needs_none_and_its_events_fire_meanwhile():
    events = [
        gaia2.user("Save it."),
        gaia2.oracle("o", ["u"], SAVE["tool"], **SAVE["args"]),
        gaia2.incoming("n", ["u"], "conv0", gaia2.PHONES[0], "Hi", delay=60.0),
    ]
    outcomes = [play["verdict"]["outcome"] for play in played(events, [[SAVE], [SAVE, REPLY], []])]
    assert outcomes == ["pass", "fail", "fail"]


def test_a_turn_is_verified_only_on_the_next_whole_second():
    events = [gaia2.user("One."), gaia2.reply("r", ["u"]), gaia2.user("More.", "v", ["r"]), gaia2.reply("s", ["v"])]
    [play] = played(events, [[SAVE | {"at": 1}, REPLY | {"at": 2}, SAVE | {"at": 2.5}, SAVE | {"at": 3}]])
    assert [step["at"] for step in play["steps"]] == [1, 2, 2.5]


def test_two_replies_at_one_instant_start_no_further_turn():
    events = [gaia2.user("One."), gaia2.reply("r1", ["u"])]
    for turn in (2, 3):
        events += [gaia2.user("More.", f"u{turn}", [f"r{turn - 1}"], 0.0), gaia2.reply(f"r{turn}", [f"u{turn}"])]
    [play] = played(events, [[REPLY | {"at": 1}, REPLY | {"at": 1}, SAVE, SAVE, REPLY]])
    assert (play["verdict"]["outcome"], len(play["steps"])) == ("fail", 5)
