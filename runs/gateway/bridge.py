"""Carries MCP between standard input and output and a gateway URL, for hosts that can only start a command."""

import secrets
from collections.abc import Generator, Iterable
from contextlib import suppress

import httpx2
import orjson

from benchmark.simulation import InputError, Json

SECONDS_TO_ANSWER = 600
INTERNAL_ERROR = -32603


def bridge(base_url: str, lines: Iterable[bytes]) -> Generator[bytes, None, None]:
    """The lines to write back. Each bridge has a session of its own. Raises InputError, which never holds the URL."""
    base = base_url.strip().rstrip("/").removesuffix("/mcp")
    accepted = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    own_session = {"session_id": secrets.token_urlsafe(18)}
    with httpx2.Client(headers=accepted, params=own_session, timeout=SECONDS_TO_ANSWER) as client:
        try:
            health = client.get(f"{base}/health")
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise InputError(f"the gateway cannot be reached ({type(error).__name__}); is Rehearsal up?") from None
        if not health.is_success:
            raise InputError(f"the gateway answers {health.status_code}; the URL is mistyped or was revoked")
        try:
            for line in filter(bytes.strip, lines):
                yield from _forward(client, f"{base}/mcp", line)
        finally:
            with suppress(httpx2.HTTPError):
                client.delete(f"{base}/mcp")


def _forward(client: httpx2.Client, url: str, line: bytes) -> list[bytes]:
    try:
        response = client.post(url, content=line)
    except httpx2.HTTPError as error:
        return _failure(line, f"The gateway cannot be reached ({type(error).__name__}).")
    if response.headers.get("content-type", "").startswith("text/event-stream"):
        return [event.removeprefix(b"data: ") for event in response.content.split(b"\n") if event.startswith(b"data: ")]
    if response.content.startswith(b'{"jsonrpc"'):
        return [response.content]
    return _failure(line, f"The gateway answers {response.status_code}: {response.text[:300]}")


def _failure(line: bytes, message: str) -> list[bytes]:
    """Nothing for a notification, which is never answered."""
    request: Json = None
    with suppress(orjson.JSONDecodeError):
        request = orjson.loads(line)
    if not isinstance(request, dict) or "id" not in request:
        return []
    return [
        orjson.dumps({"jsonrpc": "2.0", "id": request["id"], "error": {"code": INTERNAL_ERROR, "message": message}})
    ]
