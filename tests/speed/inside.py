"""What is measured inside an installation, with Django set up."""

import time
from io import StringIO

from django.core.management import call_command
from django.db import connection

from benchmark.formats.agent_file import AgentFile
from runs.agents.lookup import find_agent, saved_agent
from runs.lifecycle.launch import Plan, launch
from runs.models import Run, Worker
from scenarios.lookup import find_suite
from scenarios.models import ScenarioVersion
from tests.speed.measuring import cost

SECONDS_BETWEEN_LOOKS = 0.2


def run_seconds(suite, repeats, base_url=None, at_once=None):
    """From the launch to the last verdict, and the number of episodes. The agent is `reference` if there is no URL."""
    agent = (
        saved_agent(AgentFile.named("openai:slow"), base_url, concurrency=at_once)
        if base_url
        else find_agent("reference")
    )
    plan = Plan(find_suite(suite), [agent], repeats)
    run = launch(plan)
    while run.state == Run.State.RUNNING:
        assert Worker.objects.alive().exists(), "the workers are gone"
        time.sleep(SECONDS_BETWEEN_LOOKS)
        run.refresh_from_db(fields=["state", "finished_at"])
    assert (tally := run.episodes.tally())["passed"] == plan.episodes, tally
    return (run.finished_at - run.created_at).total_seconds(), plan.episodes


def database_bytes():
    """Of SQLite's file, with its indexes and the slack in its pages."""
    with connection.cursor() as cursor:
        return cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


def import_cost(folder, scenarios):
    spent = cost(
        lambda: call_command("import_scenarios", folder, suite="imported", stdout=StringIO(), stderr=StringIO())
    )
    assert ScenarioVersion.objects.count() == scenarios
    return spent
