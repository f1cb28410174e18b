"""What the rest of Rehearsal knows of a wire protocol, and of the vendor that defines it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmark.agents.prompt import Prompt
from benchmark.simulation import Json
from benchmark.simulation.step import Exchange

if TYPE_CHECKING:
    from benchmark.agents.providers.config import ModelConfig

Body = dict[str, Json]


@dataclass(frozen=True)
class Vendor:
    """The maker of a protocol, whose SDK sends its requests.

    name:      what leaderboards call it.
    client:    the SDK's client class, as `module.Class`.
    url:       the vendor's own address.
    variables: what the names of its environment variables start with.
    """

    name: str
    client: str
    url: str
    variables: str

    @property
    def key_variable(self) -> str:
        """The environment variable that holds its key."""
        return f"{self.variables}_API_KEY"

    @property
    def url_variable(self) -> str:
        """The environment variable that holds another address than its own."""
        return f"{self.variables}_BASE_URL"


OPENAI = Vendor("openai", "openai.OpenAI", "https://api.openai.com/v1", "OPENAI")
ANTHROPIC = Vendor("anthropic", "anthropic.Anthropic", "https://api.anthropic.com", "ANTHROPIC")


@dataclass(frozen=True)
class Protocol:
    """One way of asking a model for a reply.

    name:        in stored endpoints, and before the colon in `NAME:MODEL`.
    title:       what pages call it.
    path:        what follows the base URL.
    request:     the body for a prompt, without the user's own parameters.
    whole:       one document from the events of a stream. A reply that was not streamed passes through.
    read:        the reply in such a document.
    stop_field:  the field for stop sequences, if there is one.
    parameters:  puts the user's parameters in this protocol's words.
    cache_write: the price of a token that is written to the cache, as a multiple of the input price.
    """

    name: str
    title: str
    vendor: Vendor
    path: str
    request: Callable[[Prompt, ModelConfig], Body]
    whole: Callable[[list[Json]], Json]
    read: Callable[[Json, ModelConfig], Exchange]
    stop_field: str | None = None
    parameters: Callable[[Body], Body] = dict
    cache_write: float = 1
