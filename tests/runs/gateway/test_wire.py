"""The protocols as they are on the wire, over two web processes."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from benchmark.apps.user_interface import REPLY
from benchmark.simulation import InputError
from runs.gateway.bridge import bridge
from runs.gateway.refusals import MAX_MESSAGE_BYTES
from runs.gateway.standard_mcp import STATELESS_VERSION, VERSION_KEY
from tests.support.gateway import DONE, DOOR_CODE, TEXT, Served, action, http_client
from tests.support.waiting import wait_until

WHEN = {"start": {"dateTime": "2027-02-01T14:00:00Z"}, "end": {"dateTime": "2027-02-01T15:00:00Z"}}


@pytest.fixture(scope="module")
def client():
    """It keeps no cookies."""
    with http_client() as made:
        made.cookies.jar.set_cookie = lambda cookie: None
        yield made


def ask(socket, kind, data=None):
    socket.send(json.dumps({"type": kind, "data": data}))
    return json.loads(socket.recv(60))["data"]


def create(summary):
    return action("create_event", {"calendarId": "primary", "summary": summary, **WHEN})


def summaries(step):
    return sorted(event["summary"] for event in step["observation"]["result"]["data"]["items"])


def crowd(served, client, sessions):
    """Each session goes back and forth between a socket on one process and HTTP on the other."""

    def play(number):
        url, here = ("calendar", "training")[number % 2], number // 2 % 2
        with connect(served.socket(url, here), proxy=None, open_timeout=60) as socket:
            name = ask(socket, "reset")["observation"]["session_id"]
            ask(socket, "step", create(f"{number} a"))
            client.post(f"{served.url(url, 1 - here)}/step", json={"action": create(f"{number} b"), "session_id": name})
            found = summaries(ask(socket, "step", action("list_events", {"calendarId": "primary"})))
            return found, ask(socket, "step", action(REPLY, DONE))["done"]

    with ThreadPoolExecutor(sessions) as threads:
        assert list(threads.map(play, range(sessions))) == [([f"{n} a", f"{n} b"], True) for n in range(sessions)]


def race(served, client, url):
    name = client.post(f"{served.url(url)}/reset").json()["observation"]["session_id"]

    def step(number, chosen=None):
        sent = {"action": chosen or create(str(number)), "session_id": name}
        return client.post(f"{served.url(url, number % 2)}/step", json=sent).json()

    with ThreadPoolExecutor(8) as threads:
        made = list(threads.map(step, range(8)))
        assert len({each["observation"]["result"]["data"]["id"] for each in made}) == 8
        assert summaries(step(0, action("list_events", {"calendarId": "primary"}))) == list("01234567")
        ends = list(threads.map(lambda number: step(number, action(REPLY, DONE)), range(4)))
    assert sum(end["observation"]["error"] is None for end in ends) == 1


def test_32_sessions_over_two_processes_show_no_cross_talk(served, client):
    crowd(served, client, 32)


@pytest.mark.parametrize("url", ["calendar", "training"])
def test_racing_calls_never_share_a_step(served, client, url):
    race(served, client, url)


def test_it_holds_on_postgresql_through_a_restart_until_expiry(team_installation, client):
    offers = {
        "calendar": "find_scenario('calendar-sandbox')",
        "training": "find_scenario('calendar-sandbox'), records=False",
    }
    served = Served(team_installation, offers)
    crowd(served, client, 8)
    race(served, client, "calendar")
    with connect(served.socket("training"), proxy=None) as socket:
        name = ask(socket, "reset")["observation"]["session_id"]
        ask(socket, "step", create("kept"))
        served.sites[0].process.stop()
    with connect(f"{served.socket('training', 1)}?session_id={name}", proxy=None) as socket:
        assert summaries(ask(socket, "step", action("list_events", {"calendarId": "primary"}))) == ["kept"]
    team_installation.python(
        "from runs.models import GatewaySession as S; S.objects.exclude(expires_at=None).update(expires_at=1)"
    )
    wait_until(lambda: client.get(f"{served.url('training', 1)}/state?session_id={name}").json()["done"])


def test_the_command_prints_only_a_url_and_http_carries_an_episode_over(served, client):
    port = served.sites[0].url.rpartition(":")[2]
    printed = served.installation.manage("gateway_url", "text-a-friend", "--port", port).stdout
    assert re.fullmatch(rf"http://127\.0\.0\.1:{port}/gateway/[\w-]{{48}}\n", printed)
    url = printed.strip()
    with http_client() as with_cookies:
        with_cookies.post(f"{url}/reset", json={"episode_id": "mine"})
        assert client.post(f"{url}/reset").json()["observation"]["task"].startswith("Send a text")
        client.post(f"{url}/step", json={"action": action(TEXT, DOOR_CODE)})
        assert with_cookies.post(f"{url}/step", json={"action": action(REPLY, DONE)}).json()["reward"] == 0
        assert with_cookies.get(f"{url}/state").json()["episode_id"] == "mine"
    assert client.get(f"{url}/state").json()["step_count"] == 1
    assert client.post(f"{url}/step", json={"action": action(REPLY, DONE)}).json()["reward"] == 1


def test_a_stateless_client_without_cookies_shares_an_episode_unless_it_names_its_own(served, client):
    def rpc(method, query="", version=STATELESS_VERSION, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"_meta": {VERSION_KEY: version}, **params}}
        headers = {"Mcp-Method": method, "Mcp-Name": params.get("name", "")}
        return client.post(f"{served.url('cookieless')}/mcp{query}", json=message, headers=headers).json()

    rpc("tools/call", name=TEXT, arguments=DOOR_CODE)
    ends = [rpc("tools/call", query, name=REPLY)["result"]["structuredContent"] for query in ("?session_id=own", "")]
    assert [end["outcome"] for end in ends] == ["fail", "pass"]
    rpc("server/discover")
    assert not rpc("tools/call", name=TEXT, arguments=DOOR_CODE)["result"]["isError"]
    assert STATELESS_VERSION in rpc("tools/list", version="2099-01-01")["error"]["data"]["supported"]


@pytest.mark.parametrize("headers", [{}, {"Mcp-Method": "tools/list", "Mcp-Name": TEXT}, {"Mcp-Method": "tools/call"}])
def test_a_stateless_request_has_to_repeat_its_method_and_tool_in_headers(served, client, headers):
    params = {"_meta": {VERSION_KEY: STATELESS_VERSION}, "name": TEXT, "arguments": DOOR_CODE}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    response = client.post(f"{served.url('cookieless')}/mcp", json=message, headers=headers)
    assert (response.status_code, response.json()["error"]["code"]) == (400, -32020)


def test_a_dropped_socket_fails_its_ranked_episode(served, client):
    with connect(served.socket("ranked"), proxy=None) as socket:
        episode = ask(socket, "reset")["metadata"]["replay"].split("/")[2]
    wait_until(lambda: json.loads(served.sites[1].get(f"/api/v1/episodes/{episode}/").text)["status"] == "failed")


def test_bad_frames_are_answered_and_a_large_one_closes_the_socket(served):
    frames = {
        "{": "INVALID_JSON",
        "[" * 5000: "INVALID_JSON",
        "[]": "VALIDATION_ERROR",
        '{"type": "dance"}': "UNKNOWN_TYPE",
        '{"type": "step", "data": {"type": "list_tools", "more": 1}}': "VALIDATION_ERROR",
        '{"type": "reset", "data": {"seed": -1}}': "VALIDATION_ERROR",
    }
    with connect(served.socket("text"), proxy=None) as socket:
        for frame, code in frames.items():
            socket.send(frame)
            assert json.loads(socket.recv(60))["data"]["code"] == code
        nested = json.loads("[" * 300 + "]" * 300)
        for odd in (action("\x00" * 500, {}), action(TEXT, "text"), action(TEXT, {"content": nested})):
            step = ask(socket, "step", odd)
            assert step["observation"]["result"]["is_error"] and not step["done"]
        assert ask(socket, "mcp", {"id": 1, "method": "tools/list"})["result"]["tools"]
        socket.send(" " * (MAX_MESSAGE_BYTES + 1))
        with pytest.raises(ConnectionClosed, match=r"1009.*at most 2 MB"):
            socket.recv(60)
    with connect(f"{served.socket('text')}?session_id=unknown", proxy=None) as socket:
        assert json.loads(socket.recv(60))["data"]["code"] == "SESSION_ERROR"
    with connect(served.socket("text").removesuffix("ws") + "mcp", proxy=None) as socket:
        socket.send('{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}')
        assert json.loads(socket.recv(60))["result"]["tools"]


def test_the_mount_guards_itself(served, client):
    url, wrong = served.url("text"), f"{served.sites[0].url}/gateway/rhg1_wrong"
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    statuses = [
        (404, client.get(f"{wrong}/health")),
        (403, client.get(f"{url}/health", headers={"Host": "elsewhere.example"})),
        (403, client.post(f"{url}/reset", headers={"Origin": "http://elsewhere.example"})),
        (200, client.get(f"{url}/health", headers={"Origin": served.sites[0].url})),
        (413, client.post(f"{url}/mcp", content=b" " * (MAX_MESSAGE_BYTES + 1))),
        (422, client.post(f"{url}/step", content=b"{")),
        (422, client.post(f"{url}/step", json={})),
        (422, client.post(f"{url}/reset", json={"session_id": "\x00"})),
        (404, client.get(f"{url}/state?session_id=unknown")),
        (404, client.post(f"{url}/mcp", json=listing, headers={"Mcp-Session-Id": "unknown"})),
        (405, client.get(f"{url}/mcp")),
    ]
    assert [response.status_code for _, response in statuses] == [status for status, _ in statuses]
    name = client.post(f"{url}/reset").json()["observation"]["session_id"]
    elsewhere = client.post(f"{served.url('lunch')}/mcp", json=listing | {"params": {"session_id": name}})
    assert elsewhere.json()["error"]["code"] == -32602
    for address, origin in ((f"ws{wrong[4:]}/ws", None), (served.socket("text"), "http://elsewhere.example")):
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin=origin, proxy=None)
    with pytest.raises(InputError, match="mistyped or was revoked"):
        list(bridge(wrong, []))


def test_secrets_stay_out_of_the_log(served):
    with connect(served.socket("text"), proxy=None) as socket:
        ask(socket, "state")
    assert "/gateway/[secret]/ws" in served.sites[0].process.output
    assert all("rhg1_" not in site.process.output and "Traceback" not in site.process.output for site in served.sites)
