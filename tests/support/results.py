"""Runs whose outcomes are made up, for what adds episodes up and never reads their steps."""

from benchmark.episode import Settings
from runs.agents.roles import ModelRoles
from runs.lifecycle.launch import Plan, plan_run
from runs.lifecycle.recording import note_change
from runs.models import Agent, StoredEpisode
from tests.support.playing import suite_of
from tests.support.small_scenarios import answer, scenario

ENDINGS = {
    "P": {"state": "finished", "outcome": "pass"},
    "F": {"state": "finished", "outcome": "fail", "finding_kind": "wrong_argument"},
    "U": {"state": "finished", "outcome": "ungraded"},
    "E": {"state": "errored"},
    "C": {"state": "cancelled"},
    "Q": {"state": "queued"},
}


def small_suite(size, name="small", **settings_by_split):
    scenarios = (scenario(answer(), name=f"task-{number}", capability="search") for number in range(size))
    return suite_of(*scenarios, name=name, **settings_by_split)


def model(name, **fields):
    return Agent.objects.filter(name=name).first() or Agent.objects.create(name=name, model=name, **fields)


def made_up(suite, outcomes, *, each=None, judge=None, origin="run", **settings):
    """For each agent, a word for each repeat, with a letter of ENDINGS for each entry. `each` is set on them all."""
    agents = {model(name): words.split() for name, words in outcomes.items()}
    plan = Plan(
        suite,
        list(agents),
        len(next(iter(agents.values()))),
        settings=Settings(**settings),
        models=ModelRoles(judge=judge),
    )
    run = plan_run(plan, origin=origin)
    for agent, words in agents.items():
        ids = list(run.episodes.filter(agent=agent).order_by("pk").values_list("pk", flat=True))
        letters = list(zip(ids, "".join(words), strict=True))
        for letter, ending in ENDINGS.items():
            chosen = [pk for pk, given in letters if given == letter]
            StoredEpisode.objects.filter(pk__in=chosen).update(**ending, **each or {})
    note_change(run.pk)
    return run
