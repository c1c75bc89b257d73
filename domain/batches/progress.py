"""What can be told from a batch without storing it."""

import datetime as dt
from collections.abc import Set

from db.model.batches import BatchRow
from db.model.codes import BatchStatus, LineStatus

STUCK_AFTER = dt.timedelta(minutes=15)

_LONGEST_ESTIMATE_SECONDS = 365 * 86_400


def looks_stuck(batch: BatchRow) -> bool:
    if batch.is_finished or batch.due_at is None:
        return False
    return batch.now - max(batch.due_at, batch.updated_at) >= STUCK_AFTER


def estimated_completion(batch: BatchRow) -> dt.datetime | None:
    """At the pace that the batch has kept since it last started."""
    done = batch.ended_lines - batch.ended_before_running
    if batch.status is not BatchStatus.PROCESSING or batch.running_since is None or done <= 0:
        return None
    seconds_left = (batch.now - batch.running_since).total_seconds() * batch.pending_lines / done
    return batch.now + dt.timedelta(seconds=min(seconds_left, _LONGEST_ESTIMATE_SECONDS))


def counted_lines(batch: BatchRow, statuses: Set[LineStatus] | None) -> int | None:
    """How many lines have one of the statuses, if the counters can tell."""
    wanted = set(LineStatus) if statuses is None else statuses
    if batch.has_deleted_lines or (LineStatus.PENDING in wanted) != (LineStatus.PROCESSING in wanted):
        return None
    return sum(getattr(batch, f"{status.lower()}_lines") for status in wanted - {LineStatus.PROCESSING})
