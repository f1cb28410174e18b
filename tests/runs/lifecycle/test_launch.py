import pytest

from benchmark.agents import BASELINES
from benchmark.episode import Settings
from benchmark.simulation import InputError
from runs.agents.built_in import baseline, exact_judge
from runs.agents.roles import ModelRoles
from runs.lifecycle.estimate import estimate
from runs.lifecycle.first_start import queue_baselines
from runs.lifecycle.launch import Plan, launch
from runs.models import Agent, Run
from tests.support.playing import launched, played, saved_model, suite_of
from tests.support.small_scenarios import answer, scenario

pytestmark = pytest.mark.django_db


@pytest.fixture
def suite():
    return suite_of(scenario(answer(), policy="gaia2"), plain={}, noisy={"noise": {}, "max_steps": 7})


def test_each_slot_gets_its_seed_and_every_setting_with_its_splits_overrides(suite):
    run = launched(suite, baseline("idle"), repeats=2, seed=5, settings=Settings(max_steps=50))
    planned = [
        (e.split.name, e.seed, e.policy, e.settings["max_steps"], bool(e.settings["noise"]))
        for e in run.episodes.order_by("pk")
    ]
    assert planned == [
        ("plain", 5, "gaia2", 50, False),
        ("noisy", 5, "gaia2", 7, True),
        ("plain", 6, "gaia2", 50, False),
        ("noisy", 6, "gaia2", 7, True),
    ]
    assert set(run.settings) == set(Settings.model_fields)
    assert run.product_version


def test_a_run_can_be_launched_again_after_its_agent_and_suite_have_changed(suite, model_server):
    agent = saved_model(model_server)
    first = launched(suite, agent, seed=3, judge=exact_judge())
    suite.suite.publish(suite.contents()[:1])
    agent.model = "another"
    agent.save_edit()
    columns = ("agent", "version", "split", "seed", "settings", "judge")
    assert list(launch(Plan.of(first)).episodes.values(*columns)) == list(first.episodes.values(*columns))


def test_plans_that_make_no_sense_are_refused(suite, model_server):
    idle, unpriced = baseline("idle"), saved_model(model_server)
    for plan, reason in [
        (Plan(suite_of(name="empty"), [idle]), "would be empty"),
        (Plan(suite, []), "at least one agent"),
        (Plan(suite, [idle, idle]), "twice"),
        (Plan(suite, [exact_judge()]), "cannot be the agent"),
        (Plan(suite, [idle], models=ModelRoles(judge=idle)), "cannot be the judge"),
        (Plan(suite, [idle], models=ModelRoles(judge=unpriced), cost_cap=5), "needs the price of scripted"),
        (Plan(suite, [idle], cost_cap=float("nan")), "above zero"),
    ]:
        with pytest.raises(InputError, match=reason):
            launch(plan)
    assert not Run.objects.exists()


def test_the_estimate_is_unknown_then_a_guess_then_what_episodes_really_cost(suite, model_server):
    agent = saved_model(model_server)
    plan = Plan(suite, [agent, baseline("idle")], repeats=10)
    assert estimate(plan).total is None
    agent.input_price, agent.output_price = 1000, 5000
    agent.save_edit()
    assert estimate(plan).total > 0
    assert "guess" in estimate(plan).lines[0].basis
    run = played(suite, agent, repeats=3)
    assert estimate(plan).total == pytest.approx(run.spent * 10 / 3)


def test_an_edit_never_pools_results(suite, model_server):
    agent = saved_model(model_server)
    first = agent.pk
    agent.options = {"temperature": 1}
    agent.save_edit()
    launched(suite, agent)
    agent.name, agent.provider = "renamed", "lab"
    agent.save_edit()
    assert agent.pk == first
    agent.options = {"temperature": 0}
    agent.save_edit()
    revisions = [(str(row), row.options["temperature"], row.episodes.count()) for row in Agent.objects.all()]
    assert revisions == [("renamed (revision 2)", 0, 0), ("renamed (revision 1)", 1, 2)]


def test_only_the_first_start_queues_the_baselines():
    queue_baselines()
    queue_baselines()
    assert Run.objects.get().episodes.count() == 10 * len(BASELINES)
