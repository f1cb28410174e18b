"""Grading and proving a turn of 30 writes, and one of 300."""

from functools import partial

import benchmark
from benchmark.episode import Settings, verdict_on
from benchmark.library import bundled_suite
from benchmark.proof import prove
from tests.speed.measuring import cpu_time, cpu_times_by_turns
from tests.speed.rows import Row, ms

SIZES = (30, 300)
MOST_GROWTH = 15
TURNS = 5
ADD, REPLY = "Calendar__add_calendar_event", "AgentUserInterface__send_message_to_user"
CHANGES = {
    "right": lambda number, args: args,
    "all at the wrong time": lambda number, args: args | {"end_datetime": args["end_datetime"].replace(":30:", ":45:")},
    "all with a wrong title": lambda number, args: args | {"title": f"Something else {number}"},
    "all wrong in every way": lambda number, args: _event(number + 5000),
    "right but one": lambda number, args: args if number != 7 else _event(5000),
}


def grading(bench):
    for name, change in CHANGES.items():
        usual, large = cpu_times_by_turns([_grading(size, change, name == "right") for size in SIZES], TURNS)
        figure = f"{large / usual:.1f}x the time ({ms(usual)} to {ms(large)})"
        yield Row(f"Grading 300 writes against 30, {name}", figure, f"{MOST_GROWTH}x", large / usual <= MOST_GROWTH)


def proof(bench):
    scenario, proofs = long_scenario(SIZES[1]), []
    long = cpu_time(lambda: proofs.append(prove(scenario)))
    core = cpu_time(partial(list, map(prove, bundled_suite("core").scenarios)))
    figure = f"{long:.1f} s; all of `core` {core:.1f} s"
    yield Row("Proving a scenario of 300 writes", figure, "less than `core`", proofs[0].proved and long < core)


def long_scenario(size):
    writes = [
        {
            "id": f"w{n}",
            "tool": ADD,
            "args": _event(n),
            "checks": {"title": {"contains_all": [f"Visit {n}"]}},
            "delay": 0,
        }
        for n in range(size)
    ]
    reply = {"id": "reply", "after": [w["id"] for w in writes], "tool": REPLY, "args": {"content": "Done."}}
    heading = {"format": 1, "name": "long", "start": "2026-03-02 09:00:00", "task": "Enter the visits."}
    return benchmark.load({**heading, "records": {"Calendar": {}}, "reference": [*writes, reply]})


def _event(number):
    hour = f"{2027 + number // 2000}-{1 + number // 200 % 10:02}-{1 + number // 10 % 20:02} {8 + number % 10:02}"
    return {"title": f"Visit {number}", "start_datetime": f"{hour}:00:00", "end_datetime": f"{hour}:30:00"}


def _grading(size, change, passes):
    scenario = long_scenario(size)
    calls = [{"tool": ADD, "args": change(number, _event(number))} for number in range(size)]
    played = benchmark.play(scenario, [*calls, {"tool": REPLY, "args": {"content": "Done."}}])
    assert played.verdict.outcome == ("pass" if passes else "fail")
    return partial(verdict_on, scenario, played.trajectory, Settings())
