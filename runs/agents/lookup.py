"""Agents by the names that people type. Each raises InputError for one that is unknown."""

import os
from itertools import count
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db import transaction

from benchmark.simulation import InputError
from runs.agents.built_in import add_built_in_agents
from runs.agents.roles import role_ids
from runs.models import Agent, Endpoint, Run
from scenarios.models.fields import storable

COMMAND_LINE = "(command line)"
COMMAND_LINE_CONCURRENCY = 64


def find_agent(name: str) -> Agent:
    """A saved or built-in agent's current revision."""
    add_built_in_agents()
    agent = Agent.objects.current().filter(name=storable(name)).first()
    if agent is None:
        known = ", ".join(Agent.objects.playable().values_list("name", flat=True)[:20])
        raise InputError(f"there is no agent called {name!r}. Name one of {known}; or openai:MODEL or anthropic:MODEL")
    return agent


def names_a_model(name: str) -> bool:
    protocol, colon, _ = name.partition(":")
    return bool(colon) and protocol in Endpoint.Protocol.values


@transaction.atomic
def agent_for_model(name: str, base_url: str, scaffold: str, **limits: object) -> Agent:
    """Saves `openai:MODEL` or `anthropic:MODEL` as an agent, for whoever has a shell on this installation.

    The key in this process's environment is saved too, encrypted, because the worker may have been started without it.
    """
    protocol, _, model = name.partition(":")
    base_url = (base_url or os.environ.get(f"{protocol.upper()}_BASE_URL", "")).strip().rstrip("/")
    if not model.strip():
        raise InputError(f"name a model after {name!r}")
    try:
        endpoint = _endpoint(protocol, base_url, limits)
        behaviour = {"endpoint": endpoint, "model": model.strip(), "scaffold": scaffold}
        for agent in Agent.objects.current().filter(**behaviour):
            if not agent.options:
                return agent
        label = name if scaffold == Agent.Scaffold.NATIVE else f"{name} ({scaffold})"
        agent = Agent(name=_unused(Agent, label), provider="" if base_url else protocol, **behaviour)
        agent.full_clean()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    agent.save()
    return agent


def _endpoint(protocol: str, base_url: str, limits: dict[str, object]) -> Endpoint:
    same_address = Endpoint.objects.filter(protocol=protocol, base_url=base_url, name__contains=COMMAND_LINE)
    endpoint = same_address.first() or Endpoint(
        protocol=protocol,
        base_url=base_url,
        key_variable="" if base_url else _key_variable(protocol),
        concurrency=COMMAND_LINE_CONCURRENCY,
    )
    for name, value in limits.items():
        if value is not None:
            setattr(endpoint, name, value)
    endpoint.full_clean(exclude=["name"])
    endpoint.name = endpoint.name or _unused(Endpoint, f"{urlsplit(base_url).netloc[:150] or protocol} {COMMAND_LINE}")
    _save_with_key(endpoint)
    return endpoint


def take_keys_from_environment(run: Run) -> None:
    """For the endpoints that were made on the command line, so that a mended key reaches the workers."""
    agents = [*run.agents.values_list("pk", flat=True), *role_ids(run).values()]
    for endpoint in Endpoint.objects.filter(agents__in=agents, name__contains=COMMAND_LINE).distinct():
        _save_with_key(endpoint)


def _save_with_key(endpoint: Endpoint) -> None:
    if key := os.environ.get(_key_variable(endpoint.protocol), "").strip():
        endpoint.set_key(key)
    endpoint.save()


def _key_variable(protocol: str) -> str:
    return f"{protocol.upper()}_API_KEY"


def _unused(model: type[Agent] | type[Endpoint], name: str) -> str:
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(free for free in names if not model.objects.filter(name=free).exists())
