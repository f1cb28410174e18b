"""All that says which model is called, and how. The key is no part of it."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StringConstraints

from benchmark.scenario.part import ANY_CASE, Part
from benchmark.scenario.world_document import Format
from benchmark.simulation import Json

ProtocolName = Literal["openai", "anthropic"]
Scaffold = Literal["tools", "react"]

_VENDOR_URLS: dict[ProtocolName, str] = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
}
_SET_BY_US = ("model", "messages", "system", "tools", "stream")


def _plain_url(given: str) -> str:
    if not (url := given.strip().rstrip("/")):
        return url
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or len(url.split()) > 1:
        raise ValueError("give an address that starts with http:// or https://, such as http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("the address cannot hold a password, a ? or a #; give the key apart from it")
    return url.removesuffix("/chat/completions").removesuffix("/v1/messages")


def _not_ours(parameters: dict[str, Json]) -> dict[str, Json]:
    if taken := [name for name in _SET_BY_US if name in parameters]:
        raise ValueError(f"{taken[0]!r} cannot be set here")
    return parameters


class Prices(Part):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)
    """For input read from the cache. Left out, as other input."""
    cache_writes: float | None = Field(None, ge=0)
    """For input written to the cache. Left out, as other input."""


class ModelConfig(Part):
    format: Format = 1
    protocol: Annotated[ProtocolName, ANY_CASE]
    """`openai` is Chat Completions, which most servers speak."""
    model: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
    base_url: Annotated[str, AfterValidator(_plain_url)] = ""
    """Left out, the vendor's own."""
    scaffold: Annotated[Scaffold, ANY_CASE] = "tools"
    """`react` describes tools and reads calls in text, for a model with no tool calling."""
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    """Of one reply."""
    parameters: Annotated[dict[str, Json], AfterValidator(_not_ours)] = {}
    """Further fields of the request, such as `reasoning_effort`. A null takes out a field that we would send."""
    timeout: float = Field(300, gt=0, le=3600)
    """Seconds to wait for a reply, or when streaming, for its next piece."""
    stream: bool = False
    attempts: int = Field(12, ge=1, le=100)
    """How often a request is sent before transport faults end the episode as errored."""
    prices: Prices | None = None
    """Left out, the vendor's list prices if they are known."""

    @property
    def url(self) -> str:
        # Anthropic's SDK adds the /v1 that people often type.
        given = self.base_url.removesuffix("/v1") if self.protocol == "anthropic" else self.base_url
        return given or _VENDOR_URLS[self.protocol]

    @property
    def is_vendor(self) -> bool:
        return self.url == _VENDOR_URLS[self.protocol]

    def to_json(self) -> dict[str, Json]:
        return {"format": self.format, **super().to_json()}
