"""A Chat Completions server that takes a fixed time for each call, and next to no CPU."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request, due = self.rfile.read(int(self.headers["Content-Length"])), time.monotonic() + self.server.seconds
        # Searched, not parsed: a request holds every tool's schema and the whole history.
        body = _completion(self.server.calls, request.count(b'"tool_call_id"'), len(request) // 4)
        time.sleep(max(due - time.monotonic(), 0))
        head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        self.wfile.write(head.encode() + body)


def _completion(calls, made, tokens):
    function = {"name": calls[made]["tool"], "arguments": json.dumps(calls[made]["args"])}
    message = {"role": "assistant", "tool_calls": [{"id": f"call_{made}", "type": "function", "function": function}]}
    choice = {"message": message, "finish_reason": "tool_calls"}
    return json.dumps({"choices": [choice], "usage": {"prompt_tokens": tokens, "completion_tokens": 30}}).encode()


@contextmanager
def slow_model():
    """Set its `calls`, which it makes in every episode, and its `seconds`."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
