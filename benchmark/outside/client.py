"""What the clients of all kinds of system share: what they are given, what they give back, and their HTTP."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import NamedTuple

import httpx2
import orjson

from benchmark.scenario import Scenario
from benchmark.scenario.outside import OutsideTool, SystemKind
from benchmark.scenario.outside_app import QueryAnswer
from benchmark.simulation import Json

MAX_REPLY_BYTES = 4 * 2**20
TOO_LARGE = f"a reply is larger than {MAX_REPLY_BYTES // 2**20} MB"


class OutsideFault(Exception):
    """The system could not be reached, or misbehaved. It is never the agent's failure."""


@dataclass(frozen=True)
class Address:
    """`timeout` is for each whole request, in seconds."""

    name: str
    kind: SystemKind
    url: str = field(repr=False)
    token: str = field(default="", repr=False)
    timeout: float = 60

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}


class Listing(NamedTuple):
    tools: list[OutsideTool]
    reads: list[str]


@dataclass(frozen=True)
class Reply:
    """`refusal` is the system's reason for turning a call down, which the agent is shown."""

    result: Json = None
    refusal: str | None = None
    status: int = 400
    reward: float | None = None
    done: bool = False


class Client(ABC):
    """Whatever a method raises is the system's fault, except InputError, which is the scenario's."""

    @abstractmethod
    async def listing(self) -> Listing: ...

    @abstractmethod
    async def call(self, tool: str, args: dict[str, Json]) -> Reply: ...

    async def reset(self, scenario: Scenario, seed: int) -> Reply:
        return Reply()

    async def query(self, sql: str) -> QueryAnswer:
        raise NotImplementedError


def http_client(address: Address) -> httpx2.AsyncClient:
    """It follows no redirect, and takes nothing compressed, so that the limit is on what is really held."""
    headers = {"Accept-Encoding": "identity", **address.headers}
    return httpx2.AsyncClient(headers=headers, timeout=None, event_hooks={"response": [_limit]})


def json_of(response: httpx2.Response) -> Json:
    if response.status_code != 200:
        raise OutsideFault(f"it answered with HTTP {response.status_code}")
    return orjson.loads(response.content)


def text_of(content: list[dict[str, Json]]) -> str:
    """MCP's content blocks as one text."""
    texts = (block.get("text", block.get("resource", {}).get("text", block.get("uri"))) for block in content)
    return "\n".join("[What is not text is left out.]" if text is None else str(text) for text in texts)


async def _limit(response: httpx2.Response) -> None:
    if response.status_code in (401, 403):
        raise httpx2.ReadError(f"it refused the token with HTTP {response.status_code}")
    if response.headers.get("content-encoding", "identity") != "identity":
        raise httpx2.ReadError("a reply is compressed, though none was asked to be")
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _LimitedStream(response.stream)


class _LimitedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise httpx2.ReadError(TOO_LARGE)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
