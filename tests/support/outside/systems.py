"""Outside systems on loopback, and short ways to register and use them."""

import asyncio
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import uvicorn

from accounts.encryption import encrypt
from tests.support.model_protocols import Reply
from tests.support.waiting import free_port, wait_until

TOKEN = "a-token-for-the-tests"


@contextmanager
def served(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=0.1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            # The stock MCP server can wait for ever for the session of a client that was killed.
            thread.join(10)


@pytest.fixture(scope="session")
def session_notes():
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations
    from starlette.responses import Response

    notes = SimpleNamespace(kept=[], is_down=False)
    server = MCPServer("notes", log_level="CRITICAL")

    @server.tool(name="notes.add")
    def add(text: str, pinned: bool = False) -> dict[str, str]:
        """Keep a <b>note</b>."""
        if not text:
            raise ToolError("A note needs text.")
        notes.kept.append(text)
        return {"id": f"n{len(notes.kept)}"}

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    async def echo(text: str, times: int = 1, seconds: float = 0) -> str:
        """Say it again, after a while."""
        await asyncio.sleep(seconds)
        return (TOKEN if text == "token" else text) * times

    stock = server.streamable_http_app()

    async def guarded(scope, receive, send):
        if scope["type"] == "http" and notes.is_down:
            return await Response(status_code=502)(scope, receive, send)
        if scope["type"] == "http" and (b"authorization", f"Bearer {TOKEN}".encode()) not in scope["headers"]:
            return await Response(status_code=401)(scope, receive, send)
        return await stock(scope, receive, send)

    with served(guarded) as url:
        notes.url = f"{url}/mcp"
        yield notes


@pytest.fixture
def notes(session_notes):
    """A stock MCP server that wants TOKEN. `kept` has its notes, and `is_down` puts a broken proxy before it."""
    session_notes.kept.clear()
    session_notes.is_down = False
    return session_notes


@pytest.fixture(scope="session")
def stock_openenv(openenv_python):
    port = free_port()

    def answers():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([openenv_python, Path(__file__).with_name("stock_openenv.py"), str(port)]) as process:
        try:
            wait_until(answers, 120)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def registered(name, kind, url, token="", **fields):
    from scenarios.models import OutsideSystem
    from scenarios.system_check import try_system

    system = OutsideSystem.objects.create(name=name, kind=kind, url=url, encrypted_token=encrypt(token), **fields)
    try_system(system)
    system.refresh_from_db()
    return system


def attempt(scenario, model_server, *calls):
    """The stored episode of a model that makes these calls, one in each reply, and then says that it is done."""
    from scenarios.models import Suite
    from tests.support.playing import played, saved_model, suite_of

    name = f"attempt-{Suite.objects.count()}"
    model_server.script(*(Reply(calls=[call]) for call in calls), Reply("Done."))
    return played(suite_of(scenario, name=name), saved_model(model_server, name)).episodes.get()


def replayed(client, episode):
    """The text of every step's page."""
    pages = [client.get(episode.get_absolute_url(), {"step": step.number}) for step in episode.steps.all()]
    pages += [
        client.get(f"/episodes/{episode.pk}/steps/{s.number}/prompt/") for s in episode.steps.filter(actor="agent")
    ]
    assert {page.status_code for page in pages} == {200}
    return "".join(page.content.decode() for page in pages)
