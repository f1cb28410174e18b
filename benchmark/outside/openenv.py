"""An OpenEnv environment. It lives as long as one WebSocket, so a dropped socket is never opened again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import orjson
from websockets import ConnectionClosed
from websockets.asyncio.client import ClientConnection, connect

from benchmark.outside.client import (
    MAX_REPLY_BYTES,
    Address,
    Client,
    Listing,
    OutsideFault,
    Reply,
    http_client,
    json_of,
    text_of,
)
from benchmark.scenario import Scenario
from benchmark.scenario.outside import OutsideTool
from benchmark.simulation import Json

STEP = "step"
"""The one tool of an environment that has an action of its own. OpenEnv lets no other tool have this name."""

_TRIES_WHEN_FULL = 8
_SECONDS_WHEN_FULL = 0.25


class _Unredirected(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


@asynccontextmanager
async def open_client(address: Address) -> AsyncIterator[Client]:
    base = address.url.rstrip("/")
    async with http_client(address) as http:
        action = json_of(await http.get(f"{base}/schema"))["action"]
    url = f"ws{base[len('http') :]}/ws"
    # A server frees the place of the last episode a moment after that has closed its socket.
    for _ in range(_TRIES_WHEN_FULL):
        # No pings of ours: a server that is busy with a step may not answer them, and the step has its own time-out.
        async with _Unredirected(
            url, additional_headers=address.headers, max_size=MAX_REPLY_BYTES, open_timeout=None, ping_interval=None
        ) as socket:
            environment = _Environment(socket, action)
            if await environment.has_room():
                yield environment
                with suppress(ConnectionClosed):
                    await socket.send('{"type": "close"}')
                return
        await asyncio.sleep(_SECONDS_WHEN_FULL)
    raise OutsideFault("it has no room for another session; lower its episodes at once")


class _Environment(Client):
    def __init__(self, socket: ClientConnection, action: dict[str, Json]) -> None:
        self._socket = socket
        own = {name: schema for name, schema in action.get("properties", {}).items() if name != "metadata"}
        self._action = {**action, "properties": own}
        self._has_tools = not own or own.get("type", {}).get("const") in ("call_tool", "list_tools")

    async def has_room(self) -> bool:
        return bool((await self._send({"type": "state"}))["data"].get("code") != "CAPACITY_REACHED")

    async def listing(self) -> Listing:
        if not self._has_tools:
            description = f"Act in the environment, and see what follows. {self._action.get('description', '')}"
            return Listing([OutsideTool(name=STEP, description=description.strip(), input_schema=self._action)], [])
        tools = _step_result(await self._send({"type": "step", "data": {"type": "list_tools"}})).result["tools"]
        return Listing([OutsideTool(**{key: tool[key] for key in OutsideTool.model_fields}) for tool in tools], [])

    async def reset(self, scenario: Scenario, seed: int) -> Reply:
        assert scenario.document.outside is not None
        data = {"seed": seed, **scenario.document.outside.reset}
        return _step_result(await self._send({"type": "reset", "data": data}))

    async def call(self, tool: str, args: dict[str, Json]) -> Reply:
        action = {"type": "call_tool", "tool_name": tool, "arguments": args} if self._has_tools else args
        frame = await self._send({"type": "step", "data": action})
        if frame["type"] == "error" and frame["data"].get("code") == "VALIDATION_ERROR":
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in frame["data"].get("errors", ()))
            return Reply(refusal="; ".join(faults) or frame["data"]["message"])
        reply = _step_result(frame)
        return _tool_result(reply) if self._has_tools else reply

    async def _send(self, message: Json) -> Json:
        # A server that turns us away says why and closes at once, and what it said can still be read.
        with suppress(ConnectionClosed):
            await self._socket.send(orjson.dumps(message), text=True)
        return orjson.loads(await self._socket.recv())


def _step_result(frame: Json) -> Reply:
    data = frame["data"]
    if frame["type"] != "observation":
        raise OutsideFault(f"it answered {data.get('code')}: {data.get('message')}")
    if not isinstance(reward := data.get("reward"), int | float | None):
        raise OutsideFault("its reward is no number")
    observation = {key: value for key, value in data["observation"].items() if (key, value) != ("metadata", {})}
    return Reply(observation, reward=None if reward is None else float(reward), done=data.get("done") is True)


def _tool_result(reply: Reply) -> Reply:
    error, result = reply.result.get("error"), reply.result.get("result", reply.result)
    if error and error["error_type"] in ("timeout", "transport_error"):
        raise OutsideFault(f"it answered {error['error_type']}: {error['message']}")
    if error:
        return replace(reply, result=None, refusal=str(error["message"]))
    if not isinstance(result, dict) or not result.keys() >= {"content", "is_error"}:
        return replace(reply, result=result)
    text = text_of(result["content"])
    if result["is_error"]:
        return replace(reply, result=None, refusal=text)
    return replace(reply, result=text if result.get("data") is None else result["data"])
