"""Claiming, leasing and ending the attempts at a delivery, in any table that has the outbox's columns."""

import datetime as dt
from dataclasses import dataclass
from enum import auto
from typing import Any

from db.core.statement import Statement, sql
from db.model.codes import Code
from db.model.outbox import Outcome


class DeliveryStatus(Code):
    PENDING = auto()
    DELIVERED = auto()
    FAILED = auto()


@dataclass(slots=True)
class Attempt:
    id: int
    attempt_count: int
    leased_until: dt.datetime


# A claimed delivery falls due again when its lease ends, unless its outcome is recorded first.
LEASED = """attempt_count = attempt_count + 1, last_attempt_at = now(),
    next_attempt_at = now() + $lease::interval"""
STILL_LEASED = "id = $id and next_attempt_at is not distinct from $leased_until"
RESTARTED = "status = 'PENDING', attempt_count = 0, next_attempt_at = now()"


def due(table: str, queue: str) -> str:
    """The ids of the next $limit deliveries whose column `queue` is $queue."""
    return f"""array(select id from {table} where {queue} = $queue and next_attempt_at <= now()
        order by next_attempt_at, id limit $limit for no key update skip locked)"""


def record(table: str, attempt: Attempt, outcome: Outcome, wait: dt.timedelta | None) -> Statement[Any]:
    """A failure without a wait is the last. Changes nothing if the lease is lost."""
    failing = DeliveryStatus.PENDING if wait else DeliveryStatus.FAILED
    return sql(
        f"""update {table} set status = $status, next_attempt_at = now() + $wait::interval,
            response_status = $response, error = $error
        where {STILL_LEASED}""",
        status=failing if outcome.error else DeliveryStatus.DELIVERED,
        wait=wait,
        response=outcome.response_status,
        error=outcome.error,
        id=attempt.id,
        leased_until=attempt.leased_until,
    )
