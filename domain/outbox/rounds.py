"""Working off one queue of the outbox."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import structlog

from db.core.database import Database
from db.core.statement import Statement
from db.model.outbox import Outcome
from db.outbox import attempts
from db.outbox.attempts import Attempt
from domain.outbox.pace import Pace
from domain.outbox.retries import Retries

Claimed = TypeVar("Claimed", bound=Attempt)

log = structlog.get_logger()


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
    db: Database, table: str, attempt: Attempt, outcome: Outcome, retries: Retries, event: str, **facts: int
) -> bool:
    """Records the outcome, and returns whether the delivery has arrived. A failure is logged as `event`."""
    wait = retries.next_wait(attempt.attempt_count, outcome)
    if outcome.error:
        # Neither the address nor the answer, since either may hold a secret.
        log.warning(
            event,
            **facts,
            delivery_id=attempt.id,
            attempt=attempt.attempt_count,
            response_status=outcome.response_status,
            gave_up=wait is None,
        )
    await db.run(attempts.record(table, attempt, outcome, wait))
    return outcome.error is None
