"""What can be told from a batch without storing it."""

import datetime as dt
from collections.abc import Set

from db.batch_row import BatchRow
from db.codes import BatchStatus, LineStatus

STUCK_AFTER = dt.timedelta(minutes=15)


def looks_stuck(batch: BatchRow) -> bool:
    if batch.is_finished or batch.due_at is None:
        return False
    return batch.now - max(batch.due_at, batch.updated_at) >= STUCK_AFTER


def estimated_completion(batch: BatchRow) -> dt.datetime | None:
    """At the pace that the batch has kept since it last started."""
    done = batch.ended_lines - batch.ended_before_running
    if batch.status is not BatchStatus.PROCESSING or batch.running_since is None or done <= 0:
        return None
    return batch.now + (batch.now - batch.running_since) * min(batch.pending_lines / done, 10_000)


def counted_lines(batch: BatchRow, statuses: Set[LineStatus] | None) -> int | None:
    """How many lines have one of the statuses, if the counters can tell."""
    wanted = set(LineStatus) if statuses is None else statuses
    if batch.has_deleted_lines or (LineStatus.PENDING in wanted) != (LineStatus.PROCESSING in wanted):
        return None
    return sum(getattr(batch, f"{status.lower()}_lines") for status in wanted - {LineStatus.PROCESSING})
