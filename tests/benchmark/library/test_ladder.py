import json

import pytest

import benchmark
from benchmark.agents import Usage
from benchmark.agents.loop import drive
from benchmark.episode import Episode
from benchmark.episode.settings import default_settings
from benchmark.library import bundled_suite, generate_suite
from benchmark.library.ladder import LEVELS, POSTS
from benchmark.proof import prove
from tests.support.agents import Scripted, calling
from tests.support.small_scenarios import call, reply

SHIFT = benchmark.load("expense-claims-level3-1")


def decisions(shift=SHIFT):
    """The right call for each ticket, a second after it arrives."""
    arrivals = {event.id: event.at for event in shift.document.events}
    return [call(w.tool, arrivals[w.after[0]] + 1, **w.args) for w in shift.document.reference if w.item]


def graded(calls, shift=SHIFT):
    return benchmark.play(shift, sorted(calls, key=lambda each: each["at"])).verdict


def statuses(verdict):
    return [write.status for write in verdict.writes]


def paid_too_much(decision):
    return decision | {"args": decision["args"] | {"amount": decision["args"]["amount"] + 1}}


@pytest.mark.parametrize("post", POSTS)
@pytest.mark.parametrize("level", [1, 5])
def test_an_unseen_shift_is_proved(post, level):
    assert prove(benchmark.family(post, level=level)(4242)).faults == []


@pytest.mark.parametrize("post", POSTS)
def test_the_top_level_can_be_passed_and_fits_a_context(post):
    shift = benchmark.family(post, level=10)(4243)
    played = benchmark.play(shift, decisions(shift))
    assert statuses(played.verdict) == ["matched"] * 120 and played.verdict.outcome == "pass"
    assert len(json.dumps(played.to_dict()["steps"])) < 100_000


def test_no_single_decision_is_right_for_most_of_a_shift():
    for post in POSTS:
        right = [
            json.dumps([each["tool"], each["args"] | {"ticket_id": None}])
            for seed in range(3)
            for each in decisions(benchmark.family(post, level=7)(seed))
        ]
        assert max(map(right.count, right)) < len(right) / 2, post


def test_the_work_per_minute_about_doubles_every_two_levels():
    assert [LEVELS[n].gap / LEVELS[n + 2].gap for n in range(1, 9)] == pytest.approx([2] * 8, abs=0.2)
    assert [(split.name, len(split.scenarios)) for split in bundled_suite("ladder").splits] == [
        (f"level-{n}", 8) for n in range(1, 11)
    ]


def test_each_item_is_graded_on_its_own():
    wrong, late, _missed, *rest = decisions()
    verdict = graded([paid_too_much(wrong), late | {"at": late["at"] + LEVELS[3].deadline}, *rest])
    assert statuses(verdict) == ["wrong", "late", "missing", *["matched"] * 5]
    assert (verdict.outcome, verdict.credit) == ("fail", 5 / 8)


def test_a_decision_can_be_corrected_until_its_deadline():
    first, *rest = decisions()
    for delay, outcome in ((5, "pass"), (LEVELS[3].deadline, "fail")):
        assert graded([paid_too_much(first), first | {"at": first["at"] + delay}, *rest]).outcome == outcome


def test_trying_every_answer_does_not_pass():
    first, *rest = decisions()
    assert graded([first, paid_too_much(first) | {"at": first["at"] + 1}, *rest]).outcome == "fail"


def test_saying_on_it_does_not_end_a_shift():
    assert graded([reply("On it.", at=1), *decisions()]).outcome == "pass"
    assert graded([reply("On it.", at=1)]).credit == 0


def test_families_and_levels_by_name():
    listed = {family["name"]: family for family in benchmark.families()}
    assert listed["expense-claims"] == {"name": "expense-claims", "group": "ladder", "levels": list(range(1, 11))}
    assert benchmark.family("expense-claims", level=3)(1).digest == SHIFT.digest
    plain = next(name for name, family in listed.items() if not family["levels"])
    for name, level in (("expense-claims", 11), ("expense-claims", True), (plain, 1)):
        with pytest.raises(benchmark.InputError, match="level"):
            benchmark.family(name, level=level)
    with pytest.raises(benchmark.InputError, match="cannot be mixed"):
        generate_suite("mixed", 1, 2, families=[plain, "expense-claims"])


@pytest.mark.parametrize(
    ("settings", "usage", "seconds"),
    [
        (None, Usage(10, 500, reasoning=400), 11),
        (benchmark.Settings(thinking="tokens", tokens_per_second=100), Usage(10, 500), 6),
        (None, None, 1 + (len("Desk__list_tickets{}") + 380) / 4 / 50),
        (benchmark.Settings(), Usage(10, 500), 77),
    ],
)
def test_a_shift_runs_on_the_token_clock_unless_told_otherwise(settings, usage, seconds):
    first = calling(("Desk__list_tickets", {}), usage=usage, latency=77, reasoning="x" * 380)
    episode = Episode(SHIFT, settings or default_settings(SHIFT))
    drive(episode, Scripted(first))
    assert next(step.thinking for step in episode.steps if step.is_call) == seconds
