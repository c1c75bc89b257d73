"""Working off one queue of the outbox."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, TypeVar, get_args

import structlog
from prometheus_client import Counter

from db.core.database import Database
from db.core.statement import Statement
from db.model.outbox import Outcome
from db.outbox import attempts
from db.outbox.attempts import Attempt
from domain.foundation.outbox.pace import Pace
from domain.foundation.outbox.retries import Retries

Claimed = TypeVar("Claimed", bound=Attempt)

Channel = Literal["webhook", "mail"]

log = structlog.get_logger()

FAILED_ATTEMPTS = Counter("batchwright_failed_delivery_attempts", "Attempts that failed", ["channel"])
FAILED_DELIVERIES = Counter("batchwright_failed_deliveries", "Deliveries that were given up", ["channel"])
for _channel in get_args(Channel):
    FAILED_ATTEMPTS.labels(_channel)
    FAILED_DELIVERIES.labels(_channel)


async def work_off(
    db: Database,
    claim: Statement[Claimed],
    attempt: Callable[[list[Claimed]], Awaitable[Sequence[bool]]],
    pace: Pace,
) -> None:
    """`attempt` tells which arrived. When none has, this stops, so that a dead receiver costs little."""
    while claimed := await db.all(claim):
        arrived = await attempt(claimed)
        await pace.rest_after(db.tenant, len(claimed))
        if not any(arrived):
            return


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
