"""Calls the configured model. Calls are counted and retried, and a permanent failure stops the run."""

import json
import math
import random
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

import httpx
from socksio import SOCKSError

from kit.errors import OptionError
from kit.llm.calls import Answer, Attempt, Prompt
from kit.llm.connection import connect
from kit.llm.failures import (
    NOT_AN_API,
    STILL_LOADING,
    Failure,
    connection_failure,
    http_failure,
    reply_failure,
)
from kit.llm.ledger import Ledger, LedgerError
from kit.llm.providers import PROVIDERS
from kit.llm.request import build_request, output_limit
from kit.llm.settings import NO_MODEL, ModelSettings

TRIES = 3
FIRST_RETRY_SECONDS = 0.5
SECONDS_BETWEEN_LOADING_CHECKS = 2


class ModelClient:
    """A `Call` that threads may share. Use one for a whole run: it remembers what the server refused."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.stop_reason: str | None = None if settings.is_set_up else NO_MODEL
        self._provider = PROVIDERS[settings.provider]
        self._ledger = Ledger()
        self._refused: frozenset[str] = frozenset()
        self._has_answered = False
        self._stopped = threading.Event()
        self._http: httpx.Client | None = None
        try:
            self._http = connect(settings)
        except OptionError as error:  # reported for each file, so that files read without a model are kept
            self.stop(f"This file was not sent. {error}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._http:
            self._http.close()

    def __call__(self, prompt: Prompt) -> Answer:
        attempts: list[Attempt] = []
        failure = self._try_once(prompt, attempts)
        for retry in range(TRIES - 1):
            if failure is None or failure.action != "retry":
                break
            backoff = FIRST_RETRY_SECONDS * (
                2**retry + random.random() / 2
            )  # threads should not retry as one
            self._pause(backoff if failure.wait is None else failure.wait)
            failure = self._try_once(prompt, attempts)
        if failure is None:
            return Answer(attempts[-1].text, tuple(attempts))
        if failure.action == "stop" or not self._has_answered:
            self.stop(f"This file was not sent. {failure.message}")
        tried = f" It was tried {TRIES} times." if failure.action == "retry" else ""
        return Answer(None, tuple(attempts), failure.message + tried)

    def stop(self, reason: str) -> None:
        """Make no more calls. Calls in progress are already paid for, so they finish."""
        self.stop_reason = self.stop_reason or reason
        self._stopped.set()

    def _pause(self, seconds: float) -> None:
        self._stopped.wait(seconds)

    def _try_once(self, prompt: Prompt, attempts: list[Attempt]) -> Failure | None:
        """Send the prompt. If the server refuses an optional feature, send it again without that."""
        settings = self.settings
        while self.stop_reason is None:
            refused = self._refused
            try:
                entry = self._ledger.reserve(
                    settings.provider, settings.model or "", settings.max_calls_per_day
                )
            except LedgerError as error:
                self.stop(f"This file was not sent. {error}")
                break
            attempt, failure = self._send_when_loaded(prompt, refused)
            if failure is STILL_LOADING:
                with suppress(LedgerError):
                    self._ledger.cancel(entry)
                return failure
            attempts.append(attempt)
            with suppress(LedgerError):  # the call is already counted, and its reply must not be lost
                self._ledger.record(entry, attempt)
            if failure is None or failure.action == "stop":
                return failure
            if not (feature := self._refused_feature(attempt, refused)):
                return failure
            self._refused |= {feature}
        return Failure(self.stop_reason or "", "stop")

    def _refused_feature(self, attempt: Attempt, already: frozenset[str]) -> str | None:
        if attempt.status not in (400, 422):
            return None
        message = (attempt.error or "").lower()
        named = (name for name, words in self._provider.features.items() if any(w in message for w in words))
        return next((name for name in named if name not in already), None)

    def _send_when_loaded(self, prompt: Prompt, refused: frozenset[str]) -> tuple[Attempt, Failure | None]:
        """Wait up to MODEL_TIMEOUT for a server that is loading its model. Waiting uses up no calls."""
        attempt, failure = self._send(prompt, refused)
        for _ in range(math.ceil(self.settings.model_timeout / SECONDS_BETWEEN_LOADING_CHECKS)):
            if failure is not STILL_LOADING:
                break
            self._pause(SECONDS_BETWEEN_LOADING_CHECKS)
            if self.stop_reason:
                break
            attempt, failure = self._send(prompt, refused)
        return attempt, failure

    def _send(self, prompt: Prompt, refused: frozenset[str]) -> tuple[Attempt, Failure | None]:
        assert self._http  # without one, the client is stopped
        request = build_request(prompt, self.settings, refused)
        started, clock = datetime.now(UTC).replace(microsecond=0), time.perf_counter()
        try:
            response = self._http.post(request.url, content=json.dumps(request.body))
        except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, UnicodeError) as error:
            if isinstance(error, httpx.ReadTimeout | httpx.WriteTimeout):
                self._has_answered = True  # a server is there, and a shorter file may finish in time
            lost = connection_failure(error, self.settings)
            return Attempt(started=started, seconds=time.perf_counter() - clock, error=lost.message), lost
        self._has_answered = True
        attempt = Attempt(started=started, seconds=time.perf_counter() - clock, status=response.status_code)
        try:
            content = json.loads(self.settings.without_key(response.text))
        except (ValueError, RecursionError):
            content = None
        failure = http_failure(response.status_code, response.headers, content, self.settings)
        if isinstance(content, dict):
            completion = self._provider.completion(content)
            text = completion.text if failure is None and completion.ending != "malformed" else ""
            attempt = attempt.model_copy(update={"usage": completion.usage, "text": text})
            failure = failure or reply_failure(completion, output_limit(prompt, self.settings))
        else:
            failure = failure or NOT_AN_API
        return attempt.model_copy(update={"error": failure and failure.message}), failure
