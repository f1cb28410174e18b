"""Queues single episodes, and wakes workers for whatever is queued."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from benchmark.episode import Settings
from benchmark.simulation.step import Step
from benchmark.site import broker
from runs.lifecycle.recording import new_episode, store_steps
from runs.models import Agent, StoredEpisode, Worker
from scenarios.models import ScenarioVersion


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


def wake_workers() -> None:
    """Tell every live worker that there are episodes to play, once the transaction commits."""
    broker.wake_workers(max(Worker.objects.alive().count(), 1))
