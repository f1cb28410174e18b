"""The jobs behind the Test buttons of an agent's page. A worker does them, because it is where the keys are."""

from benchmark.agents import ModelJudge, check_endpoint, score_judge
from benchmark.simulation import Json
from runs.model_calls.metering import MeteredModel
from runs.models import Agent
from scenarios.jobs import JobProgress
from scenarios.models import Job

JUDGE_THREADS = 4
JUDGE_ATTEMPTS = 3
JUDGE_PATIENCE = 70
"""Seconds, which are enough to sit out a limit by the minute."""


def endpoint_test_job(job: Job, _progress: JobProgress) -> Json:
    """Whether the agent's model completes a two-turn tool exchange."""
    return check_endpoint(MeteredModel(_agent(job))).to_dict()


def judge_test_job(job: Job, progress: JobProgress) -> Json:
    """How often the agent's model agrees with the bundled pairs' labels."""
    judge = ModelJudge(
        MeteredModel(_agent(job), is_for_a_job=True).asking_with(attempts=JUDGE_ATTEMPTS, patience=JUDGE_PATIENCE)
    )
    return score_judge(judge, threads=JUDGE_THREADS, on_progress=progress).to_dict()


def _agent(job: Job) -> Agent:
    return Agent.objects.select_related("endpoint").get(pk=job.subject or 0)
