"""The server's CPU time for one recorded calendar call, in each protocol. Linux only.

python -m tests.speed.gateway [--calls N]
"""

import argparse
import json
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx2
from websockets.sync.client import connect

from tests.support.installation import Installation

CALLS_AN_EPISODE = 40


def cpu_seconds(pid):
    return sum(int(stat.read_text().split()[0]) for stat in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def nth_call(number):
    """Writes and reads by turns."""
    if number % 2:
        return "list_events", {"calendarId": "primary", "maxResults": 5}
    start, end = ({"dateTime": f"2027-02-{number % 28 + 1:02}T{hour}:00:00Z"} for hour in (14, 15))
    return "create_event", {"calendarId": "primary", "summary": f"Meeting {number}", "start": start, "end": end}


def websocket(base, stack):
    socket = stack.enter_context(connect(f"ws{base.removeprefix('http')}/ws", proxy=None))

    def call(tool, args):
        socket.send(json.dumps({"type": "step", "data": {"tool_name": tool, "arguments": args}}))
        return json.loads(socket.recv())["data"]["observation"]["error"]

    return call


def http(base, stack):
    client = stack.enter_context(httpx2.Client(trust_env=False))
    client.post(f"{base}/reset")

    def call(tool, args):
        action = {"tool_name": tool, "arguments": args}
        return client.post(f"{base}/step", json={"action": action}).json()["observation"]["error"]

    return call


def mcp(base, stack):
    client = stack.enter_context(httpx2.Client(trust_env=False))
    opened = client.post(f"{base}/mcp", json={"jsonrpc": "2.0", "id": 0, "method": "initialize"})
    client.headers["mcp-session-id"] = opened.headers["mcp-session-id"]

    def call(tool, args):
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": args}}
        return client.post(f"{base}/mcp", json=request).json()["result"]["structuredContent"]["error"]

    return call


def play(protocol, base, episodes):
    for _ in range(episodes):
        with ExitStack() as stack:
            call = protocol(base, stack)
            for number in range(CALLS_AN_EPISODE - 1):
                assert call(*nth_call(number)) is None
            assert call("AgentUserInterface__send_message_to_user", {"content": "Done."}) is None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1000)
    episodes = max(parser.parse_args().calls // CALLS_AN_EPISODE, 1)
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as installation:
        site = installation.web()
        base = installation.manage("gateway_url", "calendar-sandbox", "--port", site.url.rpartition(":")[2]).stdout
        server = site.process.children()["web"]
        for protocol in (websocket, http, mcp):
            play(protocol, base.strip(), 1)
            before = cpu_seconds(server)
            play(protocol, base.strip(), episodes)
            each = (cpu_seconds(server) - before) / (episodes * CALLS_AN_EPISODE)
            print(f"{protocol.__name__:<10}{each * 1000:.2f} ms a call, with connecting, starting and grading")


if __name__ == "__main__":
    main()
