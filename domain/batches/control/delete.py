"""Deleting a batch, or one of its lines. The documents that it made stay."""

from db.batches import batch_lines, batch_lists, batches
from db.core.database import Database, Transaction, transactional
from db.documents import documents, open_documents, pools
from db.model.activity import Action
from db.model.batches import BatchRow
from db.model.codes import BatchStatus, LineStatus, Reason, Role, Task
from domain.basics.errors import not_found, refusal
from domain.basics.wording import counted
from domain.batches import lifecycle
from domain.batches.control.control import lock_batch
from domain.batches.control.wind_down import wind_down_now
from domain.batches.finishing import recount
from domain.batches.settling import lock_documents
from domain.batches.submit.selection import line_name
from domain.foundation.access.caller import Caller
from domain.foundation.activity.recording import record_batch
from domain.foundation.activity.wording import spoken


async def delete_batch(
    db: Database,
    caller: Caller,
    batch_id: int,
    expected: BatchStatus | None = None,
    version: int | None = None,
) -> None:
    await wind_down_now(db, await _mark_for_deletion(db, caller, batch_id, expected, version))


@transactional
async def _mark_for_deletion(
    tx: Transaction, caller: Caller, batch_id: int, expected: BatchStatus | None, version: int | None
) -> BatchRow:
    batch = await lock_batch(tx, caller, batch_id)
    has_other_status = expected not in (None, batch.status)
    if has_other_status or version not in (None, batch.version):
        message = (
            f"{batch.number} was changed after you opened it. It has the status {spoken(batch.status)} now, "
            f"and has converted {counted(batch.succeeded_lines, 'line')}. Nothing was deleted."
        )
        raise refusal(
            Reason.VERSION_CHANGED, message, "expectedStatus" if has_other_status else "expectedVersion"
        )
    if batch.task is Task.VOID:
        message = f"The documents of {batch.number} are being voided. Delete it once that is done."
        raise refusal(Reason.BATCH_BUSY, message, "batchId")
    lifecycle.assign(batch, Task.DELETE)
    record_batch(tx, caller, Action.BATCH_DELETED, batch, f"Deleted batch {batch.number}.")
    return await batches.save(tx, batch)


@transactional
async def delete_batch_line(
    tx: Transaction,
    caller: Caller,
    batch_id: int,
    line_id: int,
    *,
    recounts: bool = False,
    expected: LineStatus | None = None,
) -> None:
    caller.require(Role.OPERATOR)
    line = await tx.first(batch_lists.line(caller.reach, batch_id, line_id))
    seen = await tx.first(batches.by_id(batch_id))
    if line is None or seen is None:
        raise not_found("This batch line", "lineId")
    await lock_documents(tx, seen, [line.document_id])
    batch = await lock_batch(tx, caller, batch_id)
    if expected:
        await _check_status(tx, caller, batch_id, line_id, expected)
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


async def _check_status(
    tx: Transaction, caller: Caller, batch_id: int, line_id: int, expected: LineStatus
) -> None:
    """Reads the line again, now that no chunk can be ending it."""
    line = await tx.first(batch_lists.line(caller.reach, batch_id, line_id))
    waiting = {LineStatus.PENDING, LineStatus.PROCESSING}
    if line is None or line.status is expected or {line.status, expected} == waiting:
        return
    made = await tx.first(documents.by_ids(caller.reach, [line.result_document_id or 0]))
    message = (
        f"{line_name(line.document_number, line.line_number, line.item)} has the status "
        f"{spoken(line.status)} now{f', and is on {made.number}' if made else ''}. Nothing was deleted."
    )
    raise refusal(Reason.VERSION_CHANGED, message, "expectedStatus")
