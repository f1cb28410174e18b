"""Scripted models. They are given the episode, which a real model never is."""

from collections.abc import Sequence

from benchmark.agents.baselines.follower import Follower
from benchmark.agents.baselines.plan import PlannedCall, reference_plan
from benchmark.agents.loop import carry_out
from benchmark.agents.prompt import BASELINE_PROTOCOL, Prompt
from benchmark.apps.system import WAIT
from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode
from benchmark.simulation.step import Exchange, Request

SLOW_SECONDS = 40.0


class Reference:
    """Follows a plan, by default the scenario's reference. It plays the app agents too."""

    def __init__(self, episode: Episode, plan: Sequence[PlannedCall] | None = None) -> None:
        plan = reference_plan(episode.scenario, episode.settings.policy) if plan is None else plan
        self._follower = Follower(episode, plan)

    def reply(self, prompt: Prompt) -> Exchange:
        episode = self._follower.episode
        # Nothing can be tried out on a real system.
        if (thinking := episode.settings.thinking_time(0.0)) and not episode.scenario.document.outside:
            clone = episode.clone()
            if clone.delegation is None:
                clone.news()
            requests = _look_ahead(self._follower.on(clone), thinking)
        else:
            requests = [self._follower.next_request()]
        return Exchange(tuple(requests), protocol=BASELINE_PROTOCOL, cost=0.0)


class Slow:
    """Makes the reference's calls one at a time, and allows nothing for how long it thinks."""

    def __init__(self, episode: Episode) -> None:
        self._follower = Follower(episode, reference_plan(episode.scenario, episode.settings.policy))

    def reply(self, prompt: Prompt) -> Exchange:
        return Exchange((self._follower.next_request(),), protocol=BASELINE_PROTOCOL, cost=0.0, latency=SLOW_SECONDS)


class Idle:
    def reply(self, prompt: Prompt) -> Exchange:
        return Exchange(text="I did nothing.", protocol=BASELINE_PROTOCOL, cost=0.0)


def _look_ahead(follower: Follower, thinking: float) -> list[Request]:
    """Where every reply costs time, put as many calls as possible in one, by trying them on a clone."""
    clone, delegation = follower.episode, follower.episode.delegation
    wait = clone.toolbox.offered_name(WAIT)
    if_time_runs_out = follower.next_request(thinking)
    clone.advance(clone.now + thinking)
    requests: list[Request] = []
    while not clone.is_over and (delegation is None or clone.delegation is not None):
        request = follower.next_request(thinking)
        if requests and request.tool == wait and clone.has_news:
            break  # No wait lasts until the news has been read.
        requests.append(request)
        step = carry_out(clone, request)
        if step.ok and step.tool == REPLY:
            break
        if delegation is None and clone.delegation is not None and not clone.is_over:
            _look_ahead(follower, thinking)
    return requests or [if_time_runs_out]
