"""Keeps one caller from using up what all callers share."""

import asyncio
import time
from collections import Counter
from weakref import WeakValueDictionary

from graph.transport import limits


class Turns:
    """Lets a few pieces of work run at once under each key. The others wait, in order."""

    def __init__(self) -> None:
        self._in_use: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, key: str) -> asyncio.Semaphore:
        return self._in_use.setdefault(key, asyncio.Semaphore(limits.RUNNING_OPERATIONS))


class RateLimit:
    """Counts requests under each key, and starts afresh every second."""

    def __init__(self, per_second: int) -> None:
        self._per_second = per_second
        self._counts: Counter[str] = Counter()
        self._resets_at = 0.0

    def allows(self, key: str) -> bool:
        if (now := time.monotonic()) >= self._resets_at:
            self._counts.clear()
            self._resets_at = now + 1
        self._counts[key] += 1
        return self._counts[key] <= self._per_second
