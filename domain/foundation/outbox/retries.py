"""How long an attempt may take, and when a delivery is tried again."""

import datetime as dt
import random
from dataclasses import dataclass

from db.model.outbox import Outcome

LONGEST_WAIT = dt.timedelta(hours=1)
TRIED_FOR = dt.timedelta(days=3)
JITTER = 0.25  # the most that is added to a wait, as a share of it


@dataclass(frozen=True)
class Retries:
    backoff_seconds: float = 5
    timeout_seconds: float = 15

    @property
    def lease(self) -> dt.timedelta:
        return dt.timedelta(seconds=2 * self.timeout_seconds)

    def wait_after(self, attempts: int) -> dt.timedelta | None:
        """None once the waits add up to TRIED_FOR. Time in which no worker ran does not count."""
        wait, waited = dt.timedelta(seconds=self.backoff_seconds), dt.timedelta()
        for _ in range(attempts - 1):
            wait, waited = min(2 * wait, LONGEST_WAIT), waited + wait
        return wait if waited < TRIED_FOR else None

    def next_wait(self, attempts: int, outcome: Outcome) -> dt.timedelta | None:
        """None if the delivery has arrived, or that was its last attempt."""
        wait = self.wait_after(attempts) if outcome.error and not outcome.is_final else None
        if outcome.is_endless:
            wait = wait or LONGEST_WAIT
        # The jitter keeps deliveries that failed together from being tried again together.
        return wait and max(wait, outcome.retry_after or wait) + wait * random.uniform(0, JITTER)
