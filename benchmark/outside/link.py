"""A blocking connection to a system, with a deadline on everything and one kind of fault.

The client runs on a thread of its own, which answers the system's pings while a model is thinking.
"""

import asyncio
import importlib
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

import orjson
from anyio.from_thread import BlockingPortal, start_blocking_portal

from benchmark.outside.client import Address, Client, Listing, OutsideFault, Reply
from benchmark.scenario import Scenario
from benchmark.scenario.outside import SystemKind
from benchmark.scenario.outside_app import QueryAnswer
from benchmark.simulation import InputError, Json

Result = TypeVar("Result")

# Imported on use: the MCP SDK alone takes a second.
_MODULES: dict[SystemKind, str] = {"mcp": "mcp_server", "openenv": "openenv", "calendar_gym": "calendar_gym"}
_SECONDS_TO_CLOSE = 3
_LONGEST_REASON = 500
_SHORTEST_SECRET = 8
"""Taking a shorter token out of results would spoil ordinary words."""


@contextmanager
def connect(address: Address) -> Iterator["Link"]:
    """Raises OutsideFault, as does each method of the link."""
    open_client = importlib.import_module(f"{__package__}.{_MODULES[address.kind]}").open_client
    opened: Future[Client] = Future()
    closing = asyncio.Event()

    async def hold() -> None:
        async with open_client(address) as client:
            opened.set_result(client)
            await closing.wait()

    with start_blocking_portal() as portal:
        held = portal.start_task_soon(hold)
        try:
            yield Link(address, portal, held, opened)
        finally:
            portal.call(closing.set)
            wait([held], _SECONDS_TO_CLOSE if opened.done() else 0)
            portal.call(portal.stop, True)


class Link:
    def __init__(self, address: Address, portal: BlockingPortal, held: Future[None], opened: Future[Client]) -> None:
        self.address, self._portal, self._held = address, portal, held
        self._client = self._awaited(opened)

    def listing(self) -> Listing:
        return self._run(self._client.listing)

    def reset(self, scenario: Scenario, seed: int) -> Reply:
        return self._reply(lambda: self._client.reset(scenario, seed))

    def call(self, tool: str, args: dict[str, Json]) -> Reply:
        return self._reply(lambda: self._client.call(tool, args))

    def query(self, sql: str) -> QueryAnswer:
        return self._run(lambda: self._client.query(sql))

    def _reply(self, ask: Callable[[], Awaitable[Reply]]) -> Reply:
        async def as_plain_json() -> Reply:
            reply = await ask()
            # Nested as deep as a stored step nests it, so that what cannot be stored is refused here.
            [[[[result, refusal]]]] = orjson.loads(orjson.dumps([[[[reply.result, reply.refusal]]]]))
            return replace(reply, result=self._without_token(result), refusal=self._without_token(refusal))

        return self._run(as_plain_json)

    def _run(self, work: Callable[[], Awaitable[Result]]) -> Result:
        return self._awaited(self._portal.start_task_soon(work))

    def _awaited(self, future: Future[Result]) -> Result:
        both: list[Future[Json]] = [future, self._held]
        if not wait(both, self.address.timeout, FIRST_COMPLETED).done:
            raise self._fault(f"it did not answer within {self.address.timeout:g} s")
        error = future.exception() if future.done() else None
        if future.done() and error is None:
            return future.result()
        if isinstance(error, InputError):
            raise error
        # When a connection breaks, the task that holds it knows why, and a request only that it is closed.
        if not isinstance(error, OutsideFault) and wait([self._held], 0.2).done:
            error = self._held.exception() or error
        raise self._fault(_reason(error))

    def _fault(self, reason: str) -> OutsideFault:
        told = self._without_token(reason).replace(self.address.url, "[address]")[:_LONGEST_REASON]
        return OutsideFault(f"The outside system {self.address.name} failed: {told.rstrip('.')}.")

    def _without_token(self, value: Json) -> Json:
        if len(self.address.token) < _SHORTEST_SECRET:
            return value
        if isinstance(value, dict):
            return {self._without_token(key): self._without_token(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._without_token, value))
        return value.replace(self.address.token, "[token]") if isinstance(value, str) else value


def _reason(error: BaseException | None) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, LookupError | TypeError | AttributeError | ValueError):
        return f"its reply is not what this kind of system sends ({type(error).__name__}: {error})"
    return str(error or "") or f"the connection broke ({type(error).__name__})"
