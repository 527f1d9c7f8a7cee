"""A few recent results, which the app's threads share."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

Result = TypeVar("Result")


class Recent(Generic[Result]):
    def __init__(self, most: int) -> None:
        self._results: LRUCache[Hashable, Result] = LRUCache(most)
        self._lock = Lock()

    def get(self, key: Hashable) -> Result | None:
        with self._lock:
            return self._results.get(key)

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """The lock is not held during the work, so one visitor never waits for another."""
        if (found := self.get(key)) is None:
            found = work()
            with self._lock:
                self._results[key] = found
        return found
