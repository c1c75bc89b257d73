"""Deleting a batch, or one of its lines. The documents that it made stay."""

from db.batches import batch_lines, batch_lists, batches
from db.core.database import Database, Transaction, transactional
from db.documents import open_documents, pools
from db.model.activity import Action
from db.model.batches import BatchRow
from db.model.codes import LineStatus, Reason, Role, Task
from domain.access.caller import Caller
from domain.activity.recording import record_batch
from domain.batches import lifecycle
from domain.batches.control.control import lock_batch
from domain.batches.control.wind_down import wind_down_now
from domain.batches.finishing import recount
from domain.batches.settling import lock_documents
from domain.batches.submit.selection import line_name
from domain.errors import not_found, refusal


async def delete_batch(db: Database, caller: Caller, batch_id: int) -> None:
    await wind_down_now(db, await _mark_for_deletion(db, caller, batch_id))


@transactional
async def _mark_for_deletion(tx: Transaction, caller: Caller, batch_id: int) -> BatchRow:
    batch = await lock_batch(tx, caller, batch_id)
    if batch.task is Task.VOID:
        message = f"The documents of {batch.number} are being voided. Delete it once that is done."
        raise refusal(Reason.BATCH_BUSY, message, "batchId")
    lifecycle.assign(batch, Task.DELETE)
    record_batch(tx, caller, Action.BATCH_DELETED, batch, f"Deleted batch {batch.number}.")
    return await batches.save(tx, batch)


@transactional
async def delete_batch_line(
    tx: Transaction, caller: Caller, batch_id: int, line_id: int, *, recounts: bool = False
) -> None:
    caller.require(Role.OPERATOR)
    line = await tx.first(batch_lists.line(caller.reach, batch_id, line_id))
    seen = await tx.first(batches.by_id(batch_id))
    if line is None or seen is None:
        raise not_found("This batch line", "lineId")
    await lock_documents(tx, seen, [line.document_id])
    batch = await lock_batch(tx, caller, batch_id)
    removed = await tx.first(batch_lines.delete(batch_id, line_id))
    if removed is None:
        raise not_found("This batch line", "lineId")
    status, reserved = removed
    summary = (
        f"Took {line_name(line.document_number, line.line_number, line.item)} out of batch {batch.number}."
    )
    record_batch(tx, caller, Action.BATCH_LINE_DELETED, batch, summary)
    if status == LineStatus.PENDING:
        await tx.run(pools.shift(batch.pending_quantity_field, [pools.Shift(line_id, reserved)]))
        await tx.run(open_documents.open_available([line.document_id]))
    if recounts or not batch.is_finished:
        await recount(tx, batch)
    batch.has_deleted_lines = batch.is_finished and not recounts
    if batch.is_finished and recounts and not batch.failure:  # the message gave the old counts
        batch.error_message = "Lines were deleted after it ended."
    await batches.save(tx, batch)
