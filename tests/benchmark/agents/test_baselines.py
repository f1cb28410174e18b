from dataclasses import replace

import pytest

from benchmark.agents import BASELINES, PlannedCall, Reference, drive, reference_plan
from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode, Noise, Settings, fold, verdict_of
from tests.support.agents import ADD, ANA, EDIT, READ, Scripted, calling, scenario, two_turns

THINKING = [{}, {"thinking": "instant"}, {"thinking": "fixed"}, {"thinking": "fixed", "thinking_seconds": 4}]


def played(name, made, settings=None, seed=0):
    episode = Episode(made, settings or Settings(), seed)
    return drive(episode, BASELINES[name].model(episode))


def outcome(*how):
    return verdict_of(played(*how)).outcome


def thirty_writes():
    """Fifteen pairs in a chain, each second write needing the id from the first, all due within ten seconds."""
    writes, window = [], {"latest": 10, "since": "start"}
    for n in range(15):
        add = {"tool": ADD, "args": {**ANA, "last_name": f"N{n}"}, "after": [f"edit{n - 1}"] if n else []}
        edit = {"tool": EDIT, "args": {"contact_id": f"{{{{add{n}}}}}", "updates": {"age": 20}}, "after": f"add{n}"}
        writes += [{"id": f"add{n}", **add, "window": window}, {"id": f"edit{n}", **edit, "window": window}]
    return scenario(reference=writes)


@pytest.mark.parametrize("thinking", THINKING)
@pytest.mark.parametrize("noise", [None, Noise(failure_rate=0.3)])
def test_the_reference_passes_under_every_setting(thinking, noise):
    for seed in range(3):
        assert outcome("reference", thirty_writes(), Settings(**thinking, noise=noise), seed) == "pass"
        for share in 0, 1:
            for policy in "strict", "gaia2":
                settings = Settings(**thinking, noise=noise, agent2agent=share, policy=policy)
                assert outcome("reference", two_turns(), settings, seed) == "pass"


def test_the_reference_reaches_hidden_apps_only_by_message():
    episode = played("reference", thirty_writes(), Settings(agent2agent=1))
    assert verdict_of(episode).outcome == "pass"
    assert {step.actor for step in episode.steps if step.tool in (ADD, EDIT)} == {"app_agent"}


def test_the_reference_asks_a_model_that_plays_an_app_agent_once():
    episode, unwilling = Episode(scenario(), Settings(agent2agent=1)), Scripted()
    assert drive(episode, Reference(episode), app_model=unwilling).ending == "finished"
    assert len(unwilling.prompts) == 1


def test_the_reference_takes_over_from_another_model():
    names = [{**ANA, "last_name": name} for name in "ABC"]
    made = scenario(reference=[{"id": args["last_name"], "tool": ADD, "args": args} for args in names])
    begun = drive(Episode(made), Scripted(calling((ADD, names[1]))))
    episode = fold(Episode(made), begun.steps[:2])
    assert verdict_of(drive(episode, Reference(episode))).outcome == "pass"


def test_a_closing_reply_says_what_the_answer_check_wants():
    made = scenario(reference=[], checks=[{"kind": "answer", "check": {"contains_all": ["Porto", ["two", "2"]]}}])
    assert (outcome("reference", made), outcome("idle", made)) == ("pass", "fail")


@pytest.mark.parametrize(
    ("alter", "kind"),
    [
        (lambda plan: plan[1:], "missing_write"),
        (lambda plan: [*plan[:3], replace(plan[3], delay=80), plan[4]], "too_late"),
        (
            lambda plan: [replace(plan[0], args={**ANA, "last_name": "Sousa"}), *plan[1:]],
            "wrong_argument",
        ),
        (lambda plan: [plan[0], replace(plan[0], args={**ANA, "last_name": "Sousa"}), *plan[1:]], "extra_write"),
        (lambda plan: [PlannedCall(READ), *plan], None),
    ],
)
def test_an_altered_plan_is_played_as_it_is(alter, kind):
    episode = Episode(two_turns())
    findings = verdict_of(drive(episode, Reference(episode, alter(reference_plan(episode.scenario))))).findings
    assert kind in [finding.kind for finding in findings] if kind else not findings
    assert episode.now < 300


def test_idle_only_replies_and_costs_nothing():
    episode = played("idle", scenario())
    (step,) = (step for step in episode.steps if step.is_call)
    assert (step.tool, step.exchange.cost, step.exchange.usage, step.exchange.latency) == (REPLY, 0, None, 0)
    assert verdict_of(episode).outcome == "fail"


def test_slow_fails_only_for_time():
    assert outcome("slow", scenario()) == outcome("slow", two_turns(), Settings(thinking="instant")) == "pass"
    assert [finding.kind for finding in verdict_of(played("slow", two_turns())).findings] == ["too_late"]


def test_careless_is_seeded_and_scores_in_the_middle():
    made = two_turns()
    episodes = [played("careless", made, None, seed) for seed in range(60)]
    verdicts = [verdict_of(episode) for episode in episodes]
    assert 15 < sum(verdict.outcome == "pass" for verdict in verdicts) < 45
    assert len({finding.kind for verdict in verdicts for finding in verdict.findings}) >= 3
    assert any(s.error and s.error["error_type"] == "format_error" for episode in episodes for s in episode.steps)
    for seed, whole in enumerate(episodes):
        resumed = fold(Episode(made, seed=seed), whole.steps[:4])
        assert drive(resumed, BASELINES["careless"].model(resumed)).steps == whole.steps
