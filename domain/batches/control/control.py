"""Cancelling, pausing and resuming a batch."""

from db.batches import batch_lists, batches, job_runs
from db.core.database import Database, Transaction, transactional
from db.model.activity import Action
from db.model.batches import BatchRow
from db.model.codes import BatchStatus, Reason, Role
from domain.basics.errors import Refusal, not_found, refusal
from domain.batches import lifecycle
from domain.batches.control.wind_down import wind_down_now
from domain.batches.lifecycle import Cause
from domain.batches.submit.rights import may_retry_or_cancel
from domain.foundation.access.caller import Caller
from domain.foundation.activity.recording import record_batch, record_no_change


async def find_batch(tx: Transaction, caller: Caller, batch_id: int, role: Role = Role.OPERATOR) -> BatchRow:
    """`role` is the least that will do for the caller's own batch."""
    caller.require(role)
    batch = await tx.first(batch_lists.by_ids(caller.reach, [batch_id]))
    if batch is None:
        raise not_found("This batch", "batchId")
    if not may_retry_or_cancel(caller, batch):
        message = f"Someone else submitted {batch.number}, so this needs the role OPERATOR."
        raise refusal(Reason.FORBIDDEN, message, "batchId")
    return batch


async def lock_batch(tx: Transaction, caller: Caller, batch_id: int, role: Role = Role.OPERATOR) -> BatchRow:
    """Locks a batch that the caller may control, and notes them as the last to change it."""
    await find_batch(tx, caller, batch_id, role)
    await tx.run(batches.lock(batch_id))
    batch = await find_batch(tx, caller, batch_id, role)
    batch.modified_by = caller.user_id
    return batch


def refusal_for_status(batch: BatchRow, verb: str) -> Refusal:
    if batch.is_finished:
        message = f"{batch.number} has finished as {batch.status}, so it cannot be {verb}."
        return refusal(Reason.BATCH_FINISHED, message, "batchId")
    if batch.status is BatchStatus.SCHEDULED:
        message = f"{batch.number} is waiting for its run time, so it cannot be {verb}. You can cancel it."
        return refusal(Reason.BATCH_SCHEDULED, message, "batchId")
    return refusal(
        Reason.BATCH_BUSY, f"{batch.number} is {batch.status}, so it cannot be {verb} now.", "batchId"
    )


def require_finished(batch: BatchRow, doing: str) -> None:
    """For what is done to all of its documents."""
    if not batch.is_finished:
        message = (
            f"{batch.number} may still make documents. Let it finish, or cancel it, before {doing} them."
        )
        raise refusal(Reason.BATCH_BUSY, message, "batchId")


async def cancel_batch(db: Database, caller: Caller, batch_id: int) -> None:
    await wind_down_now(db, await _request_cancel(db, caller, batch_id))


@transactional
async def _request_cancel(tx: Transaction, caller: Caller, batch_id: int) -> BatchRow:
    batch = await lock_batch(tx, caller, batch_id, Role.SUBMITTER)
    if batch.status is BatchStatus.CANCELLING:
        record_no_change(tx)
        return batch
    if not lifecycle.allows(batch, Cause.CANCEL_REQUESTED):
        raise refusal_for_status(batch, "cancelled")
    lifecycle.request_cancel(batch)
    record_batch(tx, caller, Action.BATCH_CANCELLED, batch, f"Cancelled batch {batch.number}.")
    return await batches.save(tx, batch)


@transactional
async def pause_batch(tx: Transaction, caller: Caller, batch_id: int) -> None:
    """Takes the lease away, so a chunk in hand rolls back and nothing changes once this has answered."""
    batch = await lock_batch(tx, caller, batch_id)
    if batch.status is BatchStatus.PAUSED:
        record_no_change(tx)
        return
    if not lifecycle.allows(batch, Cause.PAUSED):
        raise refusal_for_status(batch, "paused")
    lifecycle.pause(batch)
    record_batch(tx, caller, Action.BATCH_PAUSED, batch, f"Paused batch {batch.number}.")
    await batches.save(tx, batch, job_runs.end(batch.job_run_id, "Paused."))


@transactional
async def resume_batch(tx: Transaction, caller: Caller, batch_id: int) -> None:
    batch = await lock_batch(tx, caller, batch_id)
    if batch.status in (BatchStatus.QUEUED, BatchStatus.PROCESSING):
        record_no_change(tx)
        return
    if not lifecycle.allows(batch, Cause.RESUMED):
        raise refusal_for_status(batch, "resumed")
    lifecycle.resume(batch)
    record_batch(tx, caller, Action.BATCH_RESUMED, batch, f"Resumed batch {batch.number}.")
    tx.wakes_workers = True
    await batches.save(tx, batch)
