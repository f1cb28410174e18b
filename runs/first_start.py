"""So that the first visit shows something real."""

from benchmark.agents import BASELINES
from runs.built_in import add_built_in_agents, baseline
from runs.launching import Plan, launch
from runs.models import Run
from scenarios.finding import find_suite


def queue_baselines() -> None:
    add_built_in_agents()
    if not Run.objects.exists():
        launch(Plan(find_suite("starter"), [baseline(name) for name in BASELINES], name="Baselines on starter"))
