"""A scripted model server on loopback that speaks OpenAI's and Anthropic's protocols, streamed or not.

    model_server.solve(scenario)                 # answer as the reference would
    model_server.script(Reply("Hello."))         # or give these replies first, in order
    model_server.fail("429", "hang")             # before that, meet the next requests with these faults
    model_server.fail_every(3)                   # or every third one, with each transport fault in turn
    EndpointModel(model_server.config("anthropic", stream=True))

It refuses a history that the real servers would: unanswered calls, broken arguments, lost signatures.
"""

import itertools
import json
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmark.agents import ModelConfig, Reference, drive, prompt_at
from benchmark.episode import Episode, Settings
from benchmark.simulation.plain import strings
from tests.support import model_protocols
from tests.support.model_protocols import Reply

ROUTES = {"/v1/chat/completions": "openai", "/v1/responses": "openai-responses", "/v1/messages": "anthropic"}
TRANSPORT_FAULTS = ("429", "500", "hang", "garbage", "drop")
REFUSALS = {
    "429": (429, "Slow down.", {"Retry-After": "0"}),
    "500": (500, "Something broke.", {}),
    "401": (401, "Incorrect API key provided.", {}),
    "400": (400, "Unsupported parameter.", {}),
    "overflow": (400, "This model's maximum context length is 8192 tokens.", {}),
}


@dataclass
class Received:
    """`fault` is what the request was met with, if it got no reply."""

    protocol: str
    headers: dict
    body: dict
    fault: object = None
    texts: list = field(default_factory=list)
    results: list = field(default_factory=list)
    replies: int = 0


class ModelServer:
    """latency: seconds before each reply.
    key:     if set, any other is refused.
    respond: a function from `Received` to a `Reply` or a fault, used when nothing is scripted.
    busiest: the most requests that were ever open at once.
    """

    def __init__(self):
        self.latency, self.key, self.respond = 0.0, None, self._solution
        self.requests, self.busiest = [], 0
        self._scripted, self._faults, self._solutions = deque(), deque(), {}
        self._regular_faults = itertools.repeat(None)
        self._open, self._lock, self.stopping = 0, threading.Lock(), threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def config(self, protocol="openai", **settings):
        return ModelConfig(**{"protocol": protocol, "model": "scripted", "base_url": self.url, **settings})

    @property
    def answered(self):
        return [request for request in self.requests if request.fault is None]

    def script(self, *replies):
        self._scripted += replies

    def fail(self, *faults):
        """Each is a name in TRANSPORT_FAULTS or REFUSALS, "trickle", "cut", or (status, message, headers)."""
        self._faults += faults

    def fail_every(self, nth, faults=TRANSPORT_FAULTS):
        self._regular_faults = itertools.cycle([met for fault in faults for met in [None] * (nth - 1) + [fault]])

    def solve(self, *scenarios, settings=None, seed=0):
        """Scenarios are told apart by their first message. The seed matters only for noise and for events' ids."""
        settings = (settings or Settings()).model_copy(update={"thinking": "instant"})
        for scenario in scenarios:
            episode = Episode(scenario, settings, seed)
            drive(episode, Reference(episode))
            for step in (step for step in episode.steps if step.is_call):
                first = prompt_at(scenario, settings, seed, episode.steps, step.number).messages[0].text
                moves = self._solutions.setdefault(first, {})
                earlier = sum(other.is_call and other.parent == step.parent for other in episode.steps[: step.number])
                moves[earlier] = step.exchange.requests[0], episode.shown(step)

    def stop(self):
        self.stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def _solution(self, received):
        """It keeps no state, so a resumed or repeated request gets the same reply."""
        moves = next((moves for first, moves in self._solutions.items() if received.texts[0].startswith(first)), {})
        if received.replies not in moves:
            return Reply("I did nothing.")
        request = moves[received.replies][0]
        arguments = json.dumps(request.args)
        # Under another seed the same calls return other ids.
        for (_, expected), actual in zip(moves.values(), received.results, strict=False):
            with suppress(ValueError):
                actual = actual if isinstance(expected, str) else json.loads(actual)
            for old, new in zip(strings(expected), strings(actual), strict=False):
                if old != new and len(old) > 7 and old.replace("-", "").isalnum():
                    arguments = arguments.replace(old, new)
        if received.body.get("tools"):
            return Reply(calls=[(request.tool, arguments)])
        return Reply(f"Thought: This is next.\nAction: {request.tool}\nAction Input: {arguments}")

    def _answer(self, received):
        problem = model_protocols.read(received)
        with self._lock:
            self.requests.append(received)
            if self.key and self.key not in (received.headers.get("x-api-key"), received.headers["authorization"][7:]):
                answer = "401"
            elif problem:
                answer = (400, problem, {})
            else:
                answer = self._faults.popleft() if self._faults else next(self._regular_faults)
                answer = answer or (self._scripted.popleft() if self._scripted else None)
            self._open += 1
            self.busiest = max(self.busiest, self._open)
        try:
            answer = answer or self.respond(received)
            if isinstance(answer, Reply):
                self.stopping.wait(self.latency)
            else:
                received.fault = answer
            return answer
        finally:
            with self._lock:
                self._open -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        with suppress(ConnectionError):  # A client that gave up or was killed.
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server, content = self.server.owner, self.rfile.read(int(self.headers["Content-Length"]))
        protocol = ROUTES.get(self.path)
        if protocol is None:
            return self.refuse(404, "Not found.", {})
        received = Received(
            protocol, {name.lower(): value for name, value in self.headers.items()}, json.loads(content)
        )
        answer = server._answer(received)
        if isinstance(answer, Reply):
            return self.send(200, *model_protocols.write(answer, received))
        if answer == "garbage":
            return self.send(200, "<html>Bad gateway</html>", "text/html")
        if answer == "cut":
            text, kind = model_protocols.write(Reply("Half of this never arrives."), received)
            return self.send(200, re.sub(r"(?s)(?<=\n\n)(?!.*\n\n).*", "", text[: len(text) // 2]), kind)
        if answer not in ("hang", "drop", "trickle"):
            return self.refuse(*REFUSALS[answer] if isinstance(answer, str) else answer)
        self.close_connection = True
        if answer == "hang":
            server.stopping.wait()
        elif answer == "trickle":
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n")
            while not server.stopping.wait(0.02):
                self.wfile.write(b" ")
        return None

    def refuse(self, status, message, headers):
        """Slashes are escaped, as PHP's and some other JSON writers do."""
        self.send(status, json.dumps({"error": {"message": message}}).replace("/", "\\/"), "application/json", headers)

    def send(self, status, text, kind, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(text.encode()), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def model_server():
    server = ModelServer()
    yield server
    server.stop()
