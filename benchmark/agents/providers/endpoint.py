"""A model behind an HTTP endpoint."""

import copy
from dataclasses import replace
from typing import Self

import orjson

from benchmark.agents.prompt import Prompt
from benchmark.agents.providers import anthropic_messages, openai_chat, react
from benchmark.agents.providers.config import ModelConfig
from benchmark.agents.providers.faults import TransportFault, UnparsedCall
from benchmark.agents.providers.prices import cost_of
from benchmark.agents.providers.retrying import Gate, with_retries
from benchmark.agents.providers.transport import Transport
from benchmark.simulation import Json
from benchmark.simulation.step import Exchange, Request

_PROTOCOLS = {"openai": openai_chat, "anthropic": anthropic_messages}


class EndpointModel:
    """Cheap to make and safe to share between threads. Connections are pooled for the whole process.

    key: left out, the vendor's own address gets OPENAI_API_KEY or ANTHROPIC_API_KEY, and any other gets none.
    """

    def __init__(self, config: ModelConfig, key: str | None = None, gate: Gate | None = None) -> None:
        self.config, self.gate = config, gate or Gate()
        self._transport = Transport(config, key)

    def reply(self, prompt: Prompt) -> Exchange:
        """Raises BadKey, ContextOverflow, Rejected or GaveUp."""
        body = orjson.dumps(request_body(prompt, self.config))
        self._transport.prepare()
        exchange = with_retries(lambda: self._send(body), self.gate, self.config.attempts)
        if self.config.scaffold == "react" and prompt.tools:
            exchange = react.with_calls(exchange)
        return replace(exchange, cost=cost_of(exchange.usage, self.config))

    def asking_with(self, **changes: Json) -> Self:
        """The same endpoint and key, with other request parameters or attempts."""
        twin = copy.copy(self)
        twin.config = self.config.model_copy(update=changes)
        return twin

    def __repr__(self) -> str:
        return f"<EndpointModel {self.config.model} at {self.config.url}>"

    def _send(self, body: bytes) -> Exchange:
        protocol = _PROTOCOLS[self.config.protocol]
        try:
            documents = self._transport.post(protocol.PATH, body)
        except UnparsedCall as error:
            unparsed = Request("", raw=str(error), fault="The server could not read your tool call.")
            return Exchange((unparsed,), protocol=self.config.protocol)
        try:
            exchange: Exchange = protocol.read(documents, self.config)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise TransportFault(f"The reply is JSON, but not in the {self.config.protocol} protocol") from None
        return exchange


def request_body(prompt: Prompt, config: ModelConfig) -> dict[str, Json]:
    """Exactly what is sent for a prompt."""
    protocol = _PROTOCOLS[config.protocol]
    is_react = config.scaffold == "react" and bool(prompt.tools)
    body = {
        "model": config.model,
        **protocol.request(react.in_text(prompt) if is_react else prompt, config),
        "temperature": config.temperature,
        "stream": config.stream or None,
        protocol.STOP: [react.STOP_AT] if is_react else None,
        **config.parameters,
    }
    return {name: value for name, value in body.items() if value is not None}
