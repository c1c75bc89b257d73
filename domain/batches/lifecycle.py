"""A batch's statuses and what moves it between them. These functions change a locked row in memory."""

import datetime as dt
from enum import Enum, auto

from db.model.batches import BatchRow
from db.model.codes import BatchStatus, Reason, Task

DRAFT, SCHEDULED, QUEUED = BatchStatus.DRAFT, BatchStatus.SCHEDULED, BatchStatus.QUEUED
PROCESSING, PAUSED, CANCELLING = BatchStatus.PROCESSING, BatchStatus.PAUSED, BatchStatus.CANCELLING
COMPLETED, WITH_ERRORS = BatchStatus.COMPLETED, BatchStatus.COMPLETED_WITH_ERRORS
FAILED, CANCELLED = BatchStatus.FAILED, BatchStatus.CANCELLED

END_STATUSES = {COMPLETED, WITH_ERRORS, FAILED, CANCELLED}

LONGEST_BACKOFF = dt.timedelta(minutes=30)


class Cause(Enum):
    STAGED = auto()
    CLAIMED = auto()
    PAUSED = auto()
    RESUMED = auto()
    CANCEL_REQUESTED = auto()
    ATTEMPT_FAILED = auto()
    RETRIED = auto()
    LAST_LINE_ENDED = auto()


# cause: (the statuses it can leave, the statuses it can reach)
TRANSITIONS: dict[Cause, tuple[set[BatchStatus], set[BatchStatus]]] = {
    Cause.STAGED: ({DRAFT}, {QUEUED, SCHEDULED}),
    Cause.CLAIMED: ({QUEUED, SCHEDULED, FAILED}, {PROCESSING}),
    Cause.PAUSED: ({QUEUED, PROCESSING}, {PAUSED}),
    Cause.RESUMED: ({PAUSED}, {QUEUED}),
    Cause.CANCEL_REQUESTED: ({DRAFT, SCHEDULED, QUEUED, PROCESSING, PAUSED, FAILED}, {CANCELLING}),
    Cause.ATTEMPT_FAILED: ({DRAFT, PROCESSING}, {FAILED}),
    Cause.RETRIED: (END_STATUSES, {QUEUED}),
    Cause.LAST_LINE_ENDED: ({DRAFT, QUEUED, PROCESSING, CANCELLING, FAILED}, END_STATUSES),
}


def allows(batch: BatchRow, cause: Cause) -> bool:
    return batch.status in TRANSITIONS[cause][0] and (cause is Cause.RETRIED or not batch.is_finished)


def _move(batch: BatchRow, cause: Cause, status: BatchStatus) -> None:
    if not allows(batch, cause) or status not in TRANSITIONS[cause][1]:
        raise RuntimeError(f"{cause.name} cannot take batch {batch.id} from {batch.status} to {status}")
    batch.status = status


def assign(batch: BatchRow, task: Task | None, due_at: dt.datetime | None = None) -> None:
    """Give the batch its next task, due now unless told otherwise, and take it from any worker."""
    batch.task = task
    batch.due_at = (due_at or batch.now) if task else None
    batch.lease_owner = batch.lease_expires_at = None
    batch.lease_token += 1
    batch.chunk_first = batch.chunk_last = 0


def has_live_lease(batch: BatchRow) -> bool:
    return batch.lease_expires_at is not None and batch.lease_expires_at > batch.now


def _queue(batch: BatchRow, cause: Cause) -> None:
    _move(batch, cause, QUEUED)
    assign(batch, Task.CONVERT)
    batch.queued_at = batch.queued_at or batch.now
    batch.last_turn_at = batch.now


def mark_staged(batch: BatchRow) -> None:
    if batch.run_at and batch.run_at > batch.now:
        _move(batch, Cause.STAGED, SCHEDULED)
        assign(batch, Task.CONVERT, batch.run_at)
    else:
        _queue(batch, Cause.STAGED)


def start(batch: BatchRow) -> None:
    _move(batch, Cause.CLAIMED, PROCESSING)
    if batch.attempt_count == 0 or batch.next_attempt_at:  # not after a pause
        batch.attempt_count += 1
    batch.next_attempt_at = batch.error_message = None
    batch.queued_at = batch.queued_at or batch.due_at
    batch.started_at = batch.started_at or batch.now
    batch.running_since, batch.ended_before_running = batch.now, batch.ended_lines


def pause(batch: BatchRow) -> None:
    _move(batch, Cause.PAUSED, PAUSED)
    assign(batch, None)


def resume(batch: BatchRow) -> None:
    _queue(batch, Cause.RESUMED)


def request_cancel(batch: BatchRow) -> None:
    has_chunk_in_hand = batch.status is PROCESSING and has_live_lease(batch)
    _move(batch, Cause.CANCEL_REQUESTED, CANCELLING)
    batch.retry_after = batch.next_attempt_at = batch.failure = batch.error_message = None
    if has_chunk_in_hand:
        batch.task = Task.CANCEL  # its worker keeps the lease, and stops after that chunk
    else:
        assign(batch, Task.CANCEL)


def backoff(attempt: int, first_wait: dt.timedelta) -> dt.timedelta:
    return min(first_wait * (1 << min(attempt - 1, 20)), LONGEST_BACKOFF)


def fail_attempt(batch: BatchRow, reason: Reason, message: str, first_wait: dt.timedelta) -> None:
    if batch.attempt_count >= batch.max_attempts:
        give_up(batch, reason, message)
        return
    _move(batch, Cause.ATTEMPT_FAILED, FAILED)
    batch.error_message = message
    batch.next_attempt_at = batch.now + backoff(batch.attempt_count, first_wait)
    assign(batch, Task.CONVERT, batch.next_attempt_at)


def give_up(batch: BatchRow, reason: Reason, message: str) -> None:
    """The pending lines are still to be failed and released."""
    _move(batch, Cause.ATTEMPT_FAILED, FAILED)
    batch.failure, batch.error_message, batch.retry_after = reason, message, None
    assign(batch, Task.FAIL)


def waits_for_attempt(batch: BatchRow) -> bool:
    return batch.status is FAILED and batch.next_attempt_at is not None


def failed_as_draft(batch: BatchRow) -> bool:
    return batch.failure is not None and batch.queued_at is None


def retry(batch: BatchRow) -> None:
    """A batch that is queued or running just goes on."""
    if batch.is_finished:
        batch.attempt_count = batch.cursor = batch.suspect_until = 0
        batch.completed_at = batch.failure = batch.error_message = batch.queued_at = None
    elif waits_for_attempt(batch):
        batch.next_attempt_at = batch.now
    else:
        return
    _queue(batch, Cause.RETRIED)


def end_status(batch: BatchRow) -> BatchStatus:
    was_cancelled_unstaged = batch.status is CANCELLING and batch.queued_at is None
    if batch.cancelled_lines or was_cancelled_unstaged:
        return CANCELLED
    if not batch.failed_lines and not failed_as_draft(batch):
        return COMPLETED
    return WITH_ERRORS if batch.succeeded_lines else FAILED


def summary(batch: BatchRow) -> str:
    counts = {
        "failed": batch.failed_lines,
        "succeeded": batch.succeeded_lines,
        "skipped": batch.skipped_lines,
        "cancelled": batch.cancelled_lines,
    }
    listed = [f"{count:,} {outcome}" for outcome, count in counts.items() if count]
    return f"Lines: {', '.join(listed) or 'none'}."


def finish(batch: BatchRow) -> None:
    _move(batch, Cause.LAST_LINE_ENDED, end_status(batch))
    cause = batch.error_message if batch.failure else None
    batch.error_message = (
        " ".join(filter(None, [cause, summary(batch) if batch.failed_lines else None])) or None
    )
    batch.completed_at, batch.next_attempt_at = batch.now, None
    assign(batch, None)
