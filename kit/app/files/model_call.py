"""One call to the model from the app. It continues through page reruns, and can be cancelled."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from typing import Generic, TypeVar

from kit.llm.calls import Call
from kit.llm.client import ModelClient
from kit.llm.settings import ModelSettings

Read = TypeVar("Read")

_USUAL_SECONDS = 180  # shorter than the command's limit, because someone is waiting
CANCELLED = "The call was cancelled. A provider may still charge for a request that it had received."


def time_limit(settings: ModelSettings) -> float:
    """In seconds, for the whole call with any second try."""
    return settings.model_timeout if "model_timeout" in settings.model_fields_set else _USUAL_SECONDS


class ModelCall(Generic[Read]):
    def __init__(self, read: Callable[[Call], Read], settings: ModelSettings) -> None:
        self.limit, self._started = time_limit(settings), time.monotonic()
        self._client = ModelClient(settings.model_copy(update={"model_timeout": self.limit}))
        self._outcome: Future[Read | str] = Future()
        too_slow = f"The model did not answer within {self.limit:g} seconds. MODEL_TIMEOUT sets that limit."
        self._timer = threading.Timer(self.limit, self.cancel, [too_slow])
        for thread in (self._timer, threading.Thread(target=self._run, args=(read,))):
            thread.daemon = True
            thread.start()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self._outcome], seconds).done)

    def result(self) -> Read | str:
        """The reading, or why the call was stopped. It waits for one or the other."""
        return self._outcome.result()

    def cancel(self, reason: str = CANCELLED) -> None:
        """Nothing more is sent, and a reply that still comes is dropped."""
        with suppress(InvalidStateError):
            self._outcome.set_result(reason)
        self._client.stop(reason)

    def _run(self, read: Callable[[Call], Read]) -> None:
        with self._client, suppress(InvalidStateError):
            try:
                self._outcome.set_result(read(self._client))
            except Exception as error:  # raised again in the page, which is waiting for it
                self._outcome.set_exception(error)
            finally:
                self._timer.cancel()
