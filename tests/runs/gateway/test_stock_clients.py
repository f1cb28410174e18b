"""Other people's clients against real web processes."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import mcp
import pytest

from benchmark.apps.user_interface import REPLY
from runs.gateway.control_tools import GET_TASK, START_EPISODE
from runs.gateway.snippets import snippets
from tests.support.gateway import BOOK, DONE, DOOR_CODE, TEXT, WRONG_CODE, lunch, run_script
from tests.support.installation import MANAGE
from tests.support.programs import needs


def snippet(name, url):
    return next(found.code for found in snippets(url) if found.name == name)


def text_of(result):
    return "\n".join(block.text for block in result.content)


@pytest.fixture(scope="module")
def by_openenv(served, openenv_python):
    """One process for all of the peer's clients, because importing it takes seconds."""
    code = """
        import asyncio, contextlib, io
        from mcp import ClientSession
        from mcp.client.streamable_http import streamable_http_client
        from openenv.cli.__main__ import app
        from openenv.core import GenericEnvClient
        from openenv.core.env_server.mcp_types import CallToolAction
        from openenv.core.mcp_client import MCPToolClient
        from typer.testing import CliRunner

        url, seen = sys.argv[1], {"generic": [], "tool client": [], "mcp 1": []}

        async def play(sent):
            async with GenericEnvClient(base_url=url) as env:
                task = (await env.reset()).observation["task"]
                tools = [tool["name"] for tool in (await env.step({"type": "list_tools"})).observation["tools"]]
                await env.step({"type": "call_tool", "tool_name": TEXT, "arguments": sent})
                last = await env.step({"type": "call_tool", "tool_name": REPLY, "arguments": {}})
                seen["generic"].append(["4821" in task, TEXT in tools, last.done, last.reward])
            async with MCPToolClient(base_url=url) as env:
                tools = [tool.name for tool in await env.list_tools()]
                task = (await env.reset()).observation.task
                refused = await env.step(CallToolAction(tool_name="nothing", arguments={}))
                seen["refused"] = refused.observation.error.error_type.value
                seen["returned"] = await env.call_tool(TEXT, **sent)
                last = await env.step(CallToolAction(tool_name=REPLY, arguments={}))
                seen["tool client"].append(["4821" in task, TEXT in tools, last.done, last.reward])
                await env.reset()
                seen["ended by call_tool"] = (await env.call_tool(REPLY))["outcome"]
            async with streamable_http_client(url + "/mcp") as (read, write, _), ClientSession(read, write) as client:
                task = (await client.initialize()).instructions
                tools = [tool.name for tool in (await client.list_tools()).tools]
                await client.call_tool(TEXT, sent)
                last = (await client.call_tool(REPLY, {})).structuredContent
                seen["mcp 1"].append(["4821" in task, TEXT in tools, last["done"], last["reward"]])

        for sent in (RIGHT, WRONG):
            asyncio.run(play(sent))
        validated = CliRunner().invoke(app, ["validate", "--url", url])
        seen["validate"] = [validated.exit_code, CliRunner().invoke(app, ["validate", "--url", url + "x"]).exit_code]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(sys.argv[2], {})
        print(json.dumps(seen | {"snippet": printed.getvalue()}))
    """
    return run_script(openenv_python, code, served.url("text"), snippet("openenv", served.url("text")))


@pytest.mark.parametrize("client", ["generic", "tool client", "mcp 1"])
def test_a_client_of_the_peer_earns_a_pass_and_a_fail(by_openenv, client):
    assert by_openenv[client] == [[True, True, True, 1.0], [True, True, True, 0.0]]


def test_the_tool_client_gets_values_errors_and_the_end(by_openenv):
    assert isinstance(by_openenv["returned"], str)
    assert (by_openenv["refused"], by_openenv["ended by call_tool"]) == ("tool_not_found", "fail")


def test_openenv_validate_passes_but_not_on_a_wrong_secret(by_openenv):
    assert by_openenv["validate"] == [0, 1]


@pytest.mark.parametrize("mode", ["auto", "legacy", "2026-07-28"])
def test_mcp_clients_side_by_side_earn_a_pass_and_a_fail_and_start_again(served, mode):
    async def play(sent, together):
        async with mcp.Client(f"{served.url('text')}/mcp", mode=mode) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert "4821" in tools[GET_TASK].description
            first = await client.call_tool(TEXT, sent)
            assert "Your task, from the user:\nSend a text" in text_of(first)
            await together.wait()
            last = await client.call_tool(REPLY, DONE)
            assert START_EPISODE in text_of(last) and (await client.call_tool(TEXT, sent)).is_error
            assert "4821" in text_of(await client.call_tool(START_EPISODE, {}))
            assert not (await client.call_tool(TEXT, sent)).is_error
            return last.structured_content["reward"], last.content[-1].text.split(".")[1]

    async def both():
        together = asyncio.Barrier(2)
        return await asyncio.gather(play(DOOR_CODE, together), play(WRONG_CODE, together))

    assert asyncio.run(both()) == [(1, " Outcome: pass"), (0, " Outcome: fail")]


def test_a_notification_follows_the_result_that_an_mcp_agent_reads(served):
    async def play():
        async with mcp.Client(f"{served.url('lunch')}/mcp") as client:
            await client.call_tool(BOOK, lunch("12:00", "13:00"))
            await client.call_tool(TEXT, {"user_id": "+12025550117", "content": "At 12?"})
            return await client.call_tool(REPLY, DONE), await client.call_tool(GET_TASK, {})

    for result in asyncio.run(play()):
        assert "[Notification, 4" in text_of(result) and not result.structured_content["done"]


def test_a_host_is_told_to_list_a_suites_tools_again(served):
    told = []

    async def hear(message):
        told.append(message.method)

    async def play():
        async with mcp.Client(f"{served.url('suite')}/mcp", mode="legacy", message_handler=hear) as client:
            await client.call_tool(START_EPISODE, {"scenario": "find-a-city"})
            return [tool.name for tool in (await client.list_tools()).tools]

    assert "Contacts__search_contacts" in asyncio.run(play())
    assert told == ["notifications/tools/list_changed"]


def test_the_snippets_run(served, by_openenv, tmp_path, capsys):
    url = served.url("text")
    assert by_openenv["snippet"].startswith("Send a text") and by_openenv["snippet"].endswith("True 0.0 fail\n")
    exec(snippet("mcp", url), {})
    assert "Outcome: fail" in capsys.readouterr().out
    needs("curl")
    shell = subprocess.run(["sh", "-ec", snippet("curl", url)], cwd=tmp_path, capture_output=True, text=True)
    assert '"task":"Send a text' in shell.stdout and '"reward":0.0,"done":true' in shell.stdout

    async def reward(server):
        async with mcp.Client(server) as client:
            await client.call_tool(TEXT, DOOR_CODE)
            return (await client.call_tool(REPLY, DONE)).structured_content["reward"]

    over_http, over_stdio = (json.loads(snippet(name, url))["mcpServers"]["rehearsal"] for name in ("host", "stdio"))
    (command := tmp_path / over_stdio["command"]).write_text(f'#!/bin/sh\nexec "{sys.executable}" "{MANAGE[1]}" "$@"\n')
    command.chmod(0o755)
    over_stdio["env"] |= {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "REHEARSAL_HOME": str(tmp_path / "no")}
    with capsys.disabled():
        assert [
            asyncio.run(reward(server)) for server in (over_http["url"], mcp.StdioServerParameters(**over_stdio))
        ] == [1, 1]
    assert not Path(over_stdio["env"]["REHEARSAL_HOME"]).exists()
