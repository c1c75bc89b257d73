"""Voiding all of a batch's documents, in the background."""

from dataclasses import replace

from db.batches import batches, job_runs
from db.core.database import Transaction, transactional
from db.documents import documents
from db.model.activity import Action
from db.model.batches import BatchRow, Voiding
from db.model.codes import Task
from domain.basics import slicing
from domain.basics.wording import counted
from domain.batches import lifecycle
from domain.batches.control.control import lock_batch, require_finished
from domain.batches.lease import lock_leased
from domain.documents.void import checked_reason, not_held, void_where_allowed
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import logged
from domain.foundation.activity.recording import Author, record_batch


@transactional
async def void_batch_documents(
    tx: Transaction, caller: Caller, batch_id: int, *, hold_sources: bool, reason: str | None = None
) -> None:
    batch = await lock_batch(tx, caller, batch_id)
    reason = checked_reason(reason)
    require_finished(batch, "voiding")
    if batch.task is not Task.VOID:
        batch.job_run_id = None
    lifecycle.assign(batch, Task.VOID)
    batch.voiding = Voiding(
        hold_sources,
        voided=batch.voiding.voided if batch.voiding else 0,
        user_id=caller.user_id,
        reason=reason,
    )
    summary = f"Began to void the documents of batch {batch.number}."
    record_batch(tx, caller, Action.BATCH_VOIDED, batch, summary, reason)
    tx.wakes_workers = True
    await batches.save(tx, batch)


@transactional
async def void_slice(tx: Transaction, leased: BatchRow) -> None:
    """A document that may not be voided is left standing, and counted."""
    assert leased.voiding
    job = replace(leased.voiding)  # a copy, since a conflict runs this again
    standing = await tx.all(documents.standing_in_batch(leased.id, job.after_id, slicing.RECORDS_IN_SLICE))
    ids = next(slicing.slices([d.id for d in standing], [d.line_count for d in standing]), [])
    by = Author(leased.tenant_id, job.user_id or leased.modified_by)
    with logged(tx, by, reason=job.reason) as log:
        faults = await void_where_allowed(tx, log, leased.tenant_id, ids, hold_sources=job.holds_sources)
    unheld = await not_held(tx, batch_id=leased.id) if job.holds_sources and not ids else []
    batch = await lock_leased(tx, leased)
    batch.voiding = job
    job.refusals += len(faults)
    job.voided += len(ids) - len(faults)
    job.message = job.message or next((fault.message for fault in faults), None)
    if ids:
        job.after_id = ids[-1]
        await batches.save(tx, batch)
        return
    stayed = f"{counted(job.refusals, 'document')} stayed. The first: {job.message}"
    job.message = stayed if job.refusals else "All of its documents are void."
    if unheld:
        job.message += f" {counted(len(unheld), 'source')} stayed open. The first: {unheld[0].message}"
    lifecycle.assign(batch, None)
    record_batch(tx, by, Action.BATCH_VOIDED, batch, f"Finished voiding batch {batch.number}. {job.message}")
    await batches.save(tx, batch, job_runs.end(batch.job_run_id, job.message, failed=job.refusals > 0))
