"""What the model was given, rebuilt from the steps. It is the one part of a replay that this release's code words."""

import logging

from benchmark.agents import Prompt, prompt_at, request_body
from benchmark.simulation import Json
from runs.agents.model_config import config_of
from runs.agents.roles import ModelRoles
from runs.episodes.replay.trajectory import Trajectory
from runs.models import Agent, StoredEpisode

logger = logging.getLogger(__name__)

_PROMPTED_ELSEWHERE = (Agent.Kind.OUTSIDE, Agent.Kind.IMPORTED)


def prompt_for(episode: StoredEpisode, trajectory: Trajectory, number: int) -> Prompt | None:
    """None if the agent had prompts of its own, or these steps no longer make one."""
    if _author_of(episode, trajectory, number).kind in _PROMPTED_ELSEWHERE:
        return None
    try:
        return prompt_at(trajectory.scenario, episode.load_settings(), episode.seed, trajectory.steps, number)
    except Exception:  # The steps may come from any earlier release, and the rest of the replay needs none of this.
        logger.exception("The prompt of step %s of episode %s cannot be rebuilt", number, episode.pk)
        return None


def request_for(episode: StoredEpisode, trajectory: Trajectory, number: int) -> Json:
    """The body that was sent to the model's endpoint, if one was. A key is never a part of it."""
    agent = _author_of(episode, trajectory, number)
    was_asked = agent.endpoint_id is not None and trajectory.steps[number].exchange is not None
    prompt = prompt_for(episode, trajectory, number) if was_asked else None
    return prompt and request_body(prompt, config_of(agent))


def _author_of(episode: StoredEpisode, trajectory: Trajectory, number: int) -> Agent:
    while episode.parent and number < (episode.fork_step or 0):
        episode = episode.parent
    return ModelRoles.of(episode).fields.get(trajectory.steps[number].actor) or episode.agent
