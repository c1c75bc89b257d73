"""Ending pending lines. Every way in which a reservation is given up passes through here."""

from collections.abc import Sequence
from typing import Any

from prometheus_client import Counter

from db.batches import batch_lines, batches
from db.batches.batch_lines import Outcome, Span
from db.batches.batches import Position, Tally
from db.core import locks
from db.core.database import Transaction
from db.core.statement import Statement, together
from db.documents import documents, open_documents, pools
from db.model.batches import BatchRow, LineResult
from db.model.codes import BatchStatus, LineStatus
from domain.batches.finishing import finish_if_done
from domain.batches.lease import LeaseLost
from domain.batches.problem_count import ProblemCount

LINES_ENDED = Counter("batchwright_lines", "Batch lines ended by this process", ["status"])


async def lock_sources(tx: Transaction, batch: BatchRow, spans: Sequence[Span]) -> None:
    await lock_documents(tx, batch, [span.document_id for span in spans])


async def lock_documents(tx: Transaction, batch: BatchRow, ids: Sequence[int]) -> None:
    if len(await tx.all(documents.lock(batch.tenant_id, ids))) < len(ids):
        await tx.run(locks.deleted_sources(batch.id))


async def settle(
    tx: Transaction,
    batch: BatchRow,
    results: Sequence[LineResult],
    *others: Statement[Any],
    position: Position,
    is_attempt: bool,
) -> BatchStatus:
    """Write the results and `others` in one statement, provided that the lease is as `batch` has it."""
    outcomes, shifts, freed = [], [], set()
    tally, problems = Tally(), ProblemCount()
    ended = dict.fromkeys(LineStatus, 0)
    for result in results:
        line, status, processed = result.line, result.status, result.processed
        attempts = line.attempt_count + is_attempt
        outcomes.append(
            Outcome(
                line.line_id,
                status,
                attempts,
                result.reason,
                result.message,
                processed,
                result.result_document_id,
            )
        )
        if status is LineStatus.PENDING:
            continue
        ended[status] += 1
        tally.processed_quantity += processed
        shifts.append(
            pools.Shift(line.line_id, line.requested_quantity, processed, result.exact_amount, result.amount)
        )
        if processed != line.requested_quantity:
            freed.add(line.document_id)
        if result.reason:
            problems.add(result.reason, result.message or "")
            tally.short_lines += status is LineStatus.SUCCEEDED

    tally.pending_lines = -len(shifts)
    tally.succeeded_lines, tally.failed_lines = ended[LineStatus.SUCCEEDED], ended[LineStatus.FAILED]
    tally.skipped_lines, tally.cancelled_lines = ended[LineStatus.SKIPPED], ended[LineStatus.CANCELLED]
    writes = batch_lines.record(batch.id, outcomes), pools.shift(batch.pending_quantity_field, shifts)
    counting = batches.count(batch.id, tally, batch.lease_token, position)
    progress = await tx.first(together(counting, *writes, *problems.writes(batch.id), *others))
    if progress is None:
        raise LeaseLost
    if freed:
        await tx.run(open_documents.open_available(list(freed)))
    for status, count in ended.items():
        if count:
            LINES_ENDED.labels(status).inc(count)
    return progress.status if progress.pending_lines else await finish_if_done(tx, batch.id)
