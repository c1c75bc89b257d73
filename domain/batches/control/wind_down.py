"""Releasing the pending lines of a batch that is cancelled, failed for good or deleted, a slice at a time."""

from db.batches import batch_lines, batches, job_runs, picks
from db.batches.batches import Position
from db.core.database import Database, Transaction, transactional
from db.model.batches import BatchRow, HeldLine, LineResult
from db.model.codes import WINDING_DOWN, LineStatus, Task
from domain.basics import limits
from domain.basics.slicing import LINES_IN_SLICE
from domain.batches import planning
from domain.batches.finishing import finish_if_done
from domain.batches.settling import Settlement, lock_sources


async def wind_down_now(db: Database, batch: BatchRow) -> None:
    """A very large batch, and one with a chunk in hand, are left to the workers."""
    lines = batch.total_lines if batch.task is Task.DELETE else batch.pending_lines
    left = batch if batch.lease_owner is None and lines <= limits.LINES_STAGED_AT_ONCE else None
    while left:
        left = await release_slice(db, left)


@transactional
async def release_slice(tx: Transaction, seen: BatchRow) -> BatchRow | None:
    """Returns the batch if there is more to do. It needs no lease, since a line settles only once."""
    spans = await planning.pending_ahead(tx, seen, LINES_IN_SLICE) if seen.pending_lines else []
    if spans:
        await lock_sources(tx, seen, spans)
    batch = await tx.first(batches.lock(seen.id))
    if batch is None or batch.task not in WINDING_DOWN:
        return None
    tx.changed_batches.add((batch.tenant_id, batch.id))
    if spans:
        lines = await tx.all(batch_lines.within(HeldLine, batch, LineStatus.PENDING, spans))
        position = Position(max(span.last for span in spans))
        results = [_result(batch, line) for line in lines]
        await Settlement(batch, results, position=position, is_attempt=False).write(tx)
    elif batch.task is not Task.DELETE:
        await finish_if_done(tx, batch.id, found_none_pending=True)
    elif not await tx.one(batch_lines.delete_some(batch.id, LINES_IN_SLICE)):
        ending_job = job_runs.end(batch.job_run_id, "The batch was deleted.")
        await tx.run(batches.delete(batch.id), picks.remove_all(batch.id), ending_job)
    batch = await tx.first(batches.by_id(batch.id))
    return batch if batch and batch.task in WINDING_DOWN else None


def _result(batch: BatchRow, line: HeldLine) -> LineResult:
    if batch.task is Task.FAIL:
        message = f"{line.document_number} was not converted. {batch.error_message}"
        return LineResult(line, LineStatus.FAILED, batch.failure, message)
    return LineResult(line, LineStatus.CANCELLED)
