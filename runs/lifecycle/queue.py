"""Queues single episodes, and wakes workers for whatever is queued."""

import logging
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from kombu.exceptions import OperationalError

from benchmark.episode import Settings
from benchmark.simulation.step import Step
from benchmark.site.celery import app
from runs.lifecycle.recording import new_episode, store_steps
from runs.models import Agent, AgentCheck, StoredEpisode, Worker
from scenarios.models import ScenarioVersion

logger = logging.getLogger(__name__)


@transaction.atomic
def queue_episode(
    version: ScenarioVersion,
    agent: Agent,
    settings: Settings,
    *,
    origin: str,
    prefix: Sequence[Step] = (),
    **fields: Any,
) -> StoredEpisode:
    """One episode outside any run or leaderboard. A worker folds `prefix`, and the agent goes on from there.

    `fields` are the model's, such as `seed`, `parent`, `fork_step`, `label`, `author` and `ModelRoles.fields`.
    """
    episode = new_episode(version, agent, settings, origin=origin, **fields)
    episode.save()
    store_steps(episode, prefix)
    wake_workers()
    return episode


def queue_check(agent: Agent, kind: str) -> None:
    """Unless one is under way."""
    if not agent.checks.filter(kind=kind, state__in=(AgentCheck.State.QUEUED, AgentCheck.State.RUNNING)).exists():
        agent.checks.create(kind=kind)
    wake_workers()


def wake_workers() -> None:
    """Once the transaction commits. If the message is lost, the workers' next sweep finds the work."""
    transaction.on_commit(_send)


def _send() -> None:
    try:
        for _ in range(max(Worker.objects.alive().count(), 1)):
            app.send_task("runs.tasks.work", retry=False)
    except OperationalError as error:
        logger.warning("The broker cannot be reached, so the work waits for a worker's next sweep: %s", error)
