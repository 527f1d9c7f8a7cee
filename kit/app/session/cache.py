"""Results that the pages need at every click, worked out once for the data in hand."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache, cached

from kit.app.session.data import Data

T = TypeVar("T")
_CACHE_SIZE = 32

# A workspace gives new `Data` whenever it changes, so these go out of date with it.
_cache: WeakKeyDictionary[Data, LRUCache[Hashable, Any]] = WeakKeyDictionary()
_lock = Lock()


def cached_for(data: Data, key: Hashable, work: Callable[[], T]) -> T:
    own = _cache.setdefault(data, LRUCache(_CACHE_SIZE))
    return cached(own, key=lambda: key, lock=_lock)(work)()
