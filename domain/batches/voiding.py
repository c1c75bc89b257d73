"""Voiding all of a batch's documents, in the background."""

from db import batches, documents, job_runs
from db.batch_row import BatchRow
from db.codes import Reason, Task
from db.database import Transaction, transactional
from domain import slicing
from domain.access.caller import Caller
from domain.batches import lifecycle
from domain.batches.control import lock_batch
from domain.batches.lease import lock_leased
from domain.documents.void import void_where_allowed
from domain.errors import refusal
from domain.wording import counted


@transactional
async def void_batch_documents(tx: Transaction, caller: Caller, batch_id: int, *, hold_sources: bool) -> None:
    batch = await lock_batch(tx, caller, batch_id)
    if not batch.is_finished:
        message = (
            f"{batch.number} may still make documents. Let it finish, or cancel it, before voiding them."
        )
        raise refusal(Reason.BATCH_BUSY, message, "batchId")
    if batch.task is not Task.VOID:
        batch.job_run_id = None
    lifecycle.assign(batch, Task.VOID)
    batch.void_after = batch.void_refusals = 0
    batch.void_holds_sources, batch.void_message = hold_sources, None
    tx.wakes_workers = True
    await batches.save(tx, batch)


@transactional
async def void_slice(tx: Transaction, leased: BatchRow) -> None:
    """A document that may not be voided is left standing, and counted."""
    standing = await tx.all(
        documents.standing_in_batch(leased.id, leased.void_after, slicing.RECORDS_IN_SLICE)
    )
    ids = next(slicing.slices([d.id for d in standing], [d.line_count for d in standing]), [])
    faults = await void_where_allowed(tx, leased.tenant_id, ids, hold_sources=leased.void_holds_sources)
    batch = await lock_leased(tx, leased)
    batch.void_refusals += len(faults)
    batch.void_message = batch.void_message or next((fault.message for fault in faults), None)
    if ids:
        batch.void_after = ids[-1]
        await batches.save(tx, batch)
        return
    if batch.void_refusals:
        batch.void_message = (
            f"{counted(batch.void_refusals, 'document')} stayed. The first: {batch.void_message}"
        )
    else:
        batch.void_message = "All of its documents are void."
    lifecycle.assign(batch, None)
    await batches.save(
        tx, batch, job_runs.end(batch.job_run_id, batch.void_message, failed=batch.void_refusals > 0)
    )
