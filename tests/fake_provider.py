"""A scripted HTTP server on loopback that speaks both providers' protocols. It is no model.

with FakeProvider(says(reply), fails(429)) as provider:
    provider.configure(monkeypatch)
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-0123456789abcdef"


class Received(NamedTuple):
    path: str
    headers: dict
    raw: str

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def document(self):
        return self.body["messages"][-1]["content"]


class Response(NamedTuple):
    body: object
    status: int = 200
    headers: dict | None = None


HANG = Response("answers only once the server is closing")
HANG_UP = Response("closes the connection with no answer")


def says(reply, finish=None, usage=None):
    """A step that answers with this text, or this object as JSON, in the protocol that was asked in."""
    text = reply if isinstance(reply, str) else json.dumps(reply)

    def step(request):
        if request.path.endswith("/messages"):
            content = [{"type": "text", "text": text}]
            return Response({"content": content, "stop_reason": finish or "end_turn", "usage": usage})
        choice = {"message": {"content": text}, "finish_reason": finish or "stop"}
        return Response({"choices": [choice], "usage": usage})

    return step


def fails(status, headers=None, **error):
    return Response({"error": {"message": "scripted failure", **error}}, status, headers)


class FakeProvider:
    """Takes the steps in turn, and repeats the last. A step is a `Response`, or a function of the request."""

    def __init__(self, *steps, tls=None):
        self.steps = list(steps)
        self.requests = []
        self._turn = threading.Lock()
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), Handler)
        self._server.provider = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_exception):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def environment(self, **settings):
        return {"BASE_URL": self.url, "MODEL": "fake", "API_KEY": KEY} | settings

    def configure(self, monkeypatch, **settings):
        for name, value in self.environment(**settings).items():
            monkeypatch.setenv(name, str(value))

    def respond(self, request):
        with self._turn:
            step = self.steps[min(len(self.requests), len(self.steps) - 1)]
            self.requests.append(request)
        while callable(step):
            step = step(request)
        if step is HANG:
            self._closing.wait()
        return step


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"])).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.provider.respond(Received(self.path, headers, raw))
        if response is HANG or response is HANG_UP:
            return
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in {"content-length": len(data), **(response.headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_arguments):
        """Keeps the tests' output clean."""
