"""A saved agent as the library's providers take it."""

from benchmark.agents import ModelConfig, Prices, Usage
from benchmark.agents.providers.prices import cost_of
from benchmark.simulation import Json
from runs.models import Agent

# These two have other names in some protocols, so the library has to know them for what they are.
_NAMED = ("temperature", "max_tokens")
_SHORT_REQUEST = 1000


def config_of(agent: Agent) -> ModelConfig:
    endpoint = agent.endpoint
    assert endpoint is not None
    prices = {"input": agent.input_price, "output": agent.output_price, "cached": agent.cached_price}
    return ModelConfig.from_json(
        {
            **{name: getattr(endpoint, name) for name in ("protocol", "base_url", "timeout", "stream")},
            **request_settings(agent.options),
            "model": agent.model,
            "scaffold": agent.scaffold,
            "prices": None if None in (agent.input_price, agent.output_price) else prices,
        }
    )


def request_settings(options: dict[str, Json]) -> dict[str, Json]:
    named = {name: options[name] for name in _NAMED if options.get(name) is not None}
    return {**named, "parameters": {name: value for name, value in options.items() if name not in named}}


def prices_of(agent: Agent) -> Prices | None:
    """Its own, or the price table's for a short request."""
    if agent.endpoint_id is None:
        return None
    config = config_of(agent)
    read, written = cost_of(Usage(_SHORT_REQUEST, 0), config), cost_of(Usage(0, _SHORT_REQUEST), config)
    if config.prices or read is None or written is None:
        return config.prices
    return Prices(input=read * 1e6 / _SHORT_REQUEST, output=written * 1e6 / _SHORT_REQUEST)
