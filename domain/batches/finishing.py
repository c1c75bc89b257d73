"""Finishing a batch."""

import structlog

from db.batches import batches, job_runs, picks, problems
from db.core.database import Transaction
from db.model.batches import BatchRow
from db.model.codes import BatchStatus, EventType, Task
from db.outbox import events
from db.setup import waiting_runs
from domain.batches import lifecycle

log = structlog.get_logger()


async def recount(tx: Transaction, batch: BatchRow) -> BatchRow:
    """Count a locked batch's lines afresh."""
    await tx.run(problems.recount(batch.id))
    return await tx.one(batches.recount(batch.id))


async def finish_if_done(tx: Transaction, batch_id: int, *, found_none_pending: bool = False) -> BatchStatus:
    batch = await tx.first(batches.lock(batch_id))
    if batch is None:
        return BatchStatus.CANCELLED
    if found_none_pending and batch.pending_lines:  # a retry has just added some, or the counter is wrong
        batch = await recount(tx, batch)
    ends_with_last_line = batch.task in (Task.CONVERT, Task.CANCEL, Task.FAIL) and batch.retry_after is None
    if ends_with_last_line and not batch.pending_lines:
        await finish(tx, batch)
    return batch.status


async def finish(tx: Transaction, batch: BatchRow, note: str | None = None) -> None:
    lifecycle.finish(batch)
    batch.error_message = note or batch.error_message
    event_data = {
        "id": str(batch.id),
        "number": batch.number,
        "status": batch.status,
        "conversionKey": batch.conversion_key,
        "submissionKey": batch.submission_key,
        "totalLines": batch.total_lines,
        "succeededLines": batch.succeeded_lines,
        "failedLines": batch.failed_lines,
        "skippedLines": batch.skipped_lines,
        "cancelledLines": batch.cancelled_lines,
        "shortLines": batch.short_lines,
    }
    await batches.save(
        tx,
        batch,
        picks.remove_all(batch.id),
        job_runs.end(batch.job_run_id, lifecycle.summary(batch), failed=batch.status is BatchStatus.FAILED),
        events.add(batch.tenant_id, EventType.BATCH_FINISHED, batch.company, batch.branch, data=event_data),
        waiting_runs.add_after(batch),
    )
    log.info("batch_finished", batch_id=batch.id, batch=batch.number, status=batch.status)
