"""A rough guess, before launch, at what an episode will use."""

from dataclasses import dataclass

from benchmark.agents.forking import prompt_at
from benchmark.agents.prompt import CHARACTERS_A_TOKEN, as_text
from benchmark.agents.providers.config import ModelConfig
from benchmark.agents.providers.endpoint import request_body
from benchmark.agents.providers.prices import cost_of
from benchmark.episode import Settings
from benchmark.episode.settings import default_settings
from benchmark.scenario import Scenario
from benchmark.simulation.step import Usage

# Assumptions, not measurements.
_READS_AT_FIRST = 4
_FOR_A_WRITE, _FOR_AN_ITEM = (2, 500), (1, 80)
"""The replies, and the tokens of each one's result. An item comes in a short notification, and needs no read."""
_REPLY_TOKENS = 200


@dataclass(frozen=True)
class Estimate:
    """For one episode, with no cache discount and no long reasoning. `cost` is None if no price is known."""

    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


def estimate(scenario: Scenario, config: ModelConfig, settings: Settings | None = None) -> Estimate:
    settings = settings or default_settings(scenario)
    first = len(as_text(request_body(prompt_at(scenario, settings), config))) // CHARACTERS_A_TOKEN
    calls_a_write, result_tokens = _FOR_AN_ITEM if scenario.document.graded_by == "items" else _FOR_A_WRITE
    calls = min(_READS_AT_FIRST + calls_a_write * len(scenario.graph.writes()), settings.max_steps)
    calls = round(calls * (1 + 2 * settings.agent2agent))
    # Priced as one average call, because some prices rise with the length of a request.
    average = Usage(first + (calls - 1) * (result_tokens + _REPLY_TOKENS) // 2, _REPLY_TOKENS)
    cost = cost_of(average, config)
    return Estimate(calls, calls * average.input, calls * average.output, None if cost is None else calls * cost)
