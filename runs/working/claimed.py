"""Reads all that a worker needs to play the episodes that it has claimed."""

from operator import attrgetter

from runs.models import Agent, Endpoint, StoredEpisode, StoredStep
from runs.statements import fetch
from scenarios.models import ScenarioVersion


def load_claimed(episode_ids: list[int]) -> list[tuple[StoredEpisode, list[StoredStep]]]:
    """Each episode, with its agents and the steps that it already has."""
    episodes = sorted(fetch(StoredEpisode, "id", episode_ids), key=attrgetter("pk"))
    agents = _agents(
        {pk for stored in episodes for pk in (stored.agent_id, stored.judge_id, stored.app_agent_id) if pk}
    )
    found = fetch(ScenarioVersion, "id", {stored.version_id for stored in episodes}, "id, digest, world_id")
    versions = {version.pk: version for version in found}
    for stored in episodes:
        stored.agent, stored.version = agents[stored.agent_id], versions[stored.version_id]
        stored.judge, stored.app_agent = agents.get(stored.judge_id), agents.get(stored.app_agent_id)
    steps = sorted(fetch(StoredStep, "episode_id", episode_ids), key=attrgetter("number"))
    return [(stored, [step for step in steps if step.episode_id == stored.pk]) for stored in episodes]


def _agents(agent_ids: set[int]) -> dict[int | None, Agent]:
    agents = fetch(Agent, "id", agent_ids)
    for endpoint in fetch(Endpoint, "id", {agent.endpoint_id for agent in agents if agent.endpoint_id}):
        for agent in agents:
            if agent.endpoint_id == endpoint.pk:
                agent.endpoint = endpoint
    return {agent.pk: agent for agent in agents}
