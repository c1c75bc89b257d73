"""Limits the requests a second, so that one caller cannot use up the server."""

import time
from collections import Counter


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
