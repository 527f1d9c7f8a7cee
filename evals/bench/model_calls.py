"""What the model reader adds to a server's own time, with many calls at once.

The server is a stand-in on loopback that waits, then answers from the rules reader. It is no model.
"""

import json
import math
import os
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from unittest import mock

from evals.tasks.hold_file.reading import PAYMENT
from kit import resources
from kit.formats.text import SourceText
from kit.read.holdfile import read_hold_file
from kit.read.model import Reply, prompt_for, read_with_model
from kit.read.options import ReadOptions


class Timing(NamedTuple):
    files: int
    workers: int
    seconds: float
    ideal_seconds: float  # whole rounds of calls, and nothing else


def time_model_calls(workers: int = 12, call_seconds: float = 0.5) -> Timing:
    """Time the whole path over the sample corpus: selection, ledger, HTTP, parsing and grounding."""
    options = ReadOptions()
    paths = sorted(resources.SAMPLE_CORPUS.glob("*.txt"))
    documents = [SourceText(path.name, path.read_text(encoding="utf-8")) for path in paths]
    replies = {
        prompt_for(document, options).document: _true_reply(document, options) for document in documents
    }
    with _slow_server(replies, call_seconds) as address, tempfile.TemporaryDirectory() as home:
        # None of the user's own settings, key or ledger takes part.
        settings = {
            "PROVIDER": "openai-compatible",
            "BASE_URL": address,
            "MODEL": "stand-in",
            "API_KEY": "none",
        }
        settings |= {"EVAL_WORKERS": str(workers), "MAX_CALLS_PER_DAY": str(len(documents))}
        with mock.patch.dict(os.environ, settings | {"HOLD_REASON_HOME": home, "MODEL_TIMEOUT": "60"}):
            started = time.perf_counter()
            readings = read_with_model(documents, options)
            seconds = time.perf_counter() - started
    if problems := [problem for reading in readings for problem in reading.problems]:
        raise RuntimeError(f"Not every file was read, so the time means nothing: {problems[0]}")
    return Timing(len(documents), workers, seconds, math.ceil(len(documents) / workers) * call_seconds)


def _true_reply(document: SourceText, options: ReadOptions) -> str:
    (payment,) = read_hold_file(document, options).payments
    return Reply.model_validate(PAYMENT.dump_python(payment, mode="json")).model_dump_json()


@contextmanager
def _slow_server(replies: Mapping[str, str], call_seconds: float) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            time.sleep(call_seconds)
            message = {"content": replies[request["messages"][-1]["content"]]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
            )

        def log_message(self, *_arguments: object) -> None:
            """Requests are not logged."""

    class Server(ThreadingHTTPServer):
        request_queue_size = 128  # the default of 5 makes the other workers wait a second to connect

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
