"""The public Calendar Gym. It mixes up callers whose steps overlap, so only one episode may use it at a time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast
from uuid import uuid4

import httpx2
import orjson

from benchmark.apps.calendar_api import CalendarApi
from benchmark.formats.calendar_gym.seed import APP, default_world, read_seed
from benchmark.outside.client import Address, Client, Listing, OutsideFault, Reply, http_client, json_of
from benchmark.scenario import Scenario
from benchmark.scenario.outside_app import QueryAnswer
from benchmark.simulation import InputError, Json


@asynccontextmanager
async def open_client(address: Address) -> AsyncIterator[Client]:
    async with http_client(address) as http:
        http.base_url = httpx2.URL(address.url)
        http.headers["x-database-id"] = f"rehearsal_{uuid4().hex}"
        try:
            yield _Gym(http)
        finally:
            with suppress(httpx2.HTTPError):
                body = {"database_id": http.headers["x-database-id"]}
                await http.request("DELETE", "api/delete-database", json=body)


class _Gym(Client):
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self._http = http
        self._simulated: CalendarApi | None = None

    async def listing(self) -> Listing:
        """Its tools are known. This only shows that it speaks the dialect, and takes no step."""
        await self.query("SELECT 1")
        return Listing([], [])

    async def reset(self, scenario: Scenario, seed: int) -> Reply:
        document = scenario.document
        assert document.outside is not None
        # The gym runs any SQL at all, so it gets only what our own sandbox allows.
        sql = document.outside.reset.get("sql_content")
        seeded = read_seed(sql, document.start).world if sql else default_world(document.start)
        is_edited = APP in document.records or APP in document.removed
        if not sql and (is_edited or scenario.base.apps[APP].digest != seeded.apps[APP].digest):
            raise InputError("its calendar is not the gym's default, so give the seed as outside.reset.sql_content")
        self._simulated = cast(CalendarApi, seeded.open(APP, now=scenario.start))

        if not sql:
            # Its default seed has watch channels, through which it would post to other people's hosts.
            sql = json_of(await self._http.get("api/sample-data"))["sql_content"] + "\n;DELETE FROM watch_channels;"
        body = {"sql_content": sql, "database_id": self._http.headers["x-database-id"]}
        # It reports success even if the seed failed.
        done = json_of(await self._http.post("reset", json=body))["observation"]["metadata"]["database_reset_result"]
        if not done["success"]:
            raise OutsideFault(f"it could not load the seed: {done.get('message')}")
        users = (await self.query("SELECT email, static_token FROM users")).rows
        acting = [user for user in users if (document.caller or user["email"]).lower() == user["email"].lower()]
        if not acting or not acting[0]["static_token"]:
            raise OutsideFault(f"it has no token for {document.caller or 'any user'}")
        self._http.headers["x-access-token"] = acting[0]["static_token"]
        return Reply()

    async def call(self, tool: str, args: dict[str, Json]) -> Reply:
        action = {"action_type": "ToolCallAction", "tool_name": tool, "arguments": args}
        observation = json_of(await self._http.post("step", json=action))["observation"]
        if not observation["success"]:
            raise OutsideFault(f"it answered: {observation.get('error_message')}")
        result = observation["tool_result"]
        text, status = str(result.get("text", result)), int(result.get("status_code") or 200)
        # It answers 500 to some requests that are simply not allowed, so that too is for the agent to read.
        if status >= 400 or result.get("isError") or "error" in result:
            return Reply(refusal=text, status=max(status, 400))
        with suppress(orjson.JSONDecodeError):
            return Reply(orjson.loads(text))
        return Reply(text)

    async def query(self, sql: str) -> QueryAnswer:
        try:
            if self._simulated is not None:
                self._simulated.query(sql)
        except InputError as error:
            return QueryAnswer(sql, error=error.reason)
        [answer] = json_of(await self._http.get("state", params={"verify_queries": sql}))["verification_results"]
        if not answer["success"]:
            return QueryAnswer(sql, error=str(answer["error"]))
        return QueryAnswer(sql, tuple(map(dict, answer["result"])))
