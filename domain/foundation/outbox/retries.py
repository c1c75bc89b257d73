"""How long an attempt may take, recording its outcome, and when a delivery is tried again."""

import datetime as dt
import random
from dataclasses import dataclass
from typing import Literal, get_args

import structlog
from prometheus_client import Counter

from db.core.database import Database
from db.model.outbox import Outcome
from db.outbox import attempts
from db.outbox.attempts import Attempt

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


Channel = Literal["webhook", "mail"]

log = structlog.get_logger()

FAILED_ATTEMPTS = Counter("batchwright_failed_delivery_attempts", "Attempts that failed", ["channel"])
FAILED_DELIVERIES = Counter("batchwright_failed_deliveries", "Deliveries that were given up", ["channel"])
for _channel in get_args(Channel):
    FAILED_ATTEMPTS.labels(_channel)
    FAILED_DELIVERIES.labels(_channel)


async def conclude(
    db: Database,
    table: str,
    attempt: Attempt,
    outcome: Outcome,
    retries: Retries,
    channel: Channel,
    **facts: int,
) -> bool:
    """Records the outcome, and returns whether the delivery has arrived."""
    wait = retries.next_wait(attempt.attempt_count, outcome)
    if outcome.error:
        FAILED_ATTEMPTS.labels(channel).inc()
        FAILED_DELIVERIES.labels(channel).inc(wait is None)
        # Neither the address nor the answer, since either may hold a secret.
        log.warning(
            f"{channel}_failed",
            **facts,
            delivery_id=attempt.id,
            attempt=attempt.attempt_count,
            response_status=outcome.response_status,
            gave_up=wait is None,
        )
    await db.run(attempts.record(table, attempt, outcome, wait))
    return outcome.error is None
