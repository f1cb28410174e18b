"""A saved agent as the library's providers take it."""

from benchmark.agents import ModelConfig, Prices, Usage
from benchmark.agents.providers.config import request_settings
from benchmark.agents.providers.prices import cost_of
from benchmark.simulation.plain import digest
from runs.models import Agent
from runs.models.agents import PRICES

_SHORT_REQUEST = 1000


def config_of(agent: Agent) -> ModelConfig:
    endpoint = agent.endpoint
    assert endpoint is not None
    prices = {name: getattr(agent, field) for name, field in PRICES.items()}
    return ModelConfig.from_json(
        {
            **{name: getattr(endpoint, name) for name in ("protocol", "base_url", "timeout", "stream")},
            **request_settings(agent.options),
            "model": agent.model,
            "scaffold": agent.scaffold,
            "prices": None if None in (agent.input_price, agent.output_price) else prices,
        }
    )


def fingerprint(agent: Agent) -> str:
    """It changes with anything that a test of the agent depends on."""
    assert agent.endpoint is not None
    return digest([agent.model, agent.scaffold, agent.options, *agent.endpoint.connection])


def prices_of(agent: Agent) -> Prices | None:
    """Its own, or the price table's for a short request."""
    if agent.endpoint_id is None:
        return None
    config = config_of(agent)
    read, written = cost_of(Usage(_SHORT_REQUEST, 0), config), cost_of(Usage(0, _SHORT_REQUEST), config)
    if config.prices or read is None or written is None:
        return config.prices
    return Prices(input=read * 1e6 / _SHORT_REQUEST, output=written * 1e6 / _SHORT_REQUEST)
