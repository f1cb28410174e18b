"""So that the first visit shows something real."""

from benchmark.agents import BASELINES
from runs.agents.built_in import add_built_in_agents, baseline
from runs.lifecycle.launch import Plan, launch
from runs.models import Run
from scenarios.lookup import find_suite


def queue_baselines() -> None:
    add_built_in_agents()
    if not Run.objects.exists():
        launch(Plan(find_suite("starter"), [baseline(name) for name in BASELINES], name="Baselines on starter"))
