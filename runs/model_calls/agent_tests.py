"""The jobs behind the Test buttons of an agent's page. A worker does them, because it is where the keys are."""

from benchmark.agents import ModelJudge, check_endpoint, score_judge
from benchmark.simulation import Json
from runs.model_calls.metering import MeteredModel
from runs.models import Agent
from scenarios.jobs import JobProgress
from scenarios.models import Job

JUDGE_THREADS = 4
JUDGE_ATTEMPTS = 3


def endpoint_test_job(job: Job, _progress: JobProgress) -> Json:
    """Whether the agent's model completes a two-turn tool exchange."""
    return check_endpoint(_model(job)).to_dict()


def judge_test_job(job: Job, progress: JobProgress) -> Json:
    """How often the agent's model agrees with the bundled pairs' labels."""
    judge = ModelJudge(_model(job).asking_with(attempts=JUDGE_ATTEMPTS))
    return score_judge(judge, threads=JUDGE_THREADS, on_progress=progress).to_dict()


def _model(job: Job) -> MeteredModel:
    return MeteredModel(Agent.objects.select_related("endpoint").get(pk=job.subject or 0))
