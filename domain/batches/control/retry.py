"""Reserving a batch's failed lines again."""

from collections.abc import Sequence

from db.batches import batch_lines, batches
from db.batches.batch_lines import FailedLine, Outcome, Span
from db.batches.problems import ProblemCount
from db.core.database import Transaction, transactional
from db.core.errors import Conflict
from db.documents import open_documents, pools
from db.model.activity import Action
from db.model.batches import BatchRow
from db.model.codes import BatchStatus, LineStatus, Reason, Role, Task
from domain.basics.errors import Fault, Refusal, refusal
from domain.basics.slicing import LINES_IN_SLICE
from domain.basics.wording import counted, plain
from domain.batches import lifecycle
from domain.batches.control import confirmed_retry
from domain.batches.control.control import find_batch, lock_batch, refusal_for_status
from domain.batches.finishing import finish_if_done, recount
from domain.batches.lease import lock_leased
from domain.batches.settling import lock_sources
from domain.batches.submit.drafts import put_in_order
from domain.batches.submit.selection import line_name
from domain.conversions.options import consolidates
from domain.conversions.usable import usable
from domain.foundation.access.caller import Caller
from domain.foundation.activity.recording import record_batch

_NOT_RETRYABLE = (BatchStatus.SCHEDULED, BatchStatus.DRAFT, BatchStatus.PAUSED, BatchStatus.CANCELLING)


def why_refused(batch: BatchRow) -> Refusal | None:
    """None if its state allows a retry. The caller checks that its definition is usable."""
    if batch.status in _NOT_RETRYABLE:
        return refusal_for_status(batch, "retried")
    if batch.task in (Task.FAIL, Task.VOID):
        return refusal(
            Reason.BATCH_BUSY, f"{batch.number} is still being wound up. Try again shortly.", "batchId"
        )
    if batch.is_voided:  # more documents would have the date and options that it was voided for
        message = f"{batch.number} was voided, so it cannot be retried. Submit its records again."
        return refusal(Reason.BATCH_FINISHED, message, "batchId")
    if lifecycle.failed_as_draft(batch):  # its lines are only a part of what was submitted
        message = f"{batch.number} failed before all of its lines were staged. Submit the selection again."
        return refusal(Reason.BATCH_FINISHED, message, "batchId")
    if not batch.failed_lines and not lifecycle.waits_for_attempt(batch):
        return refusal(Reason.NO_FAILED_LINES, f"{batch.number} has no failed lines to retry.", "batchId")
    return None


@transactional
async def retry_failed_lines(tx: Transaction, caller: Caller, batch_id: int) -> None:
    seen = await find_batch(tx, caller, batch_id, Role.SUBMITTER)
    if seen.status is not BatchStatus.SCHEDULED:
        await usable(tx, caller.reach, seen.conversion_key, "batchId")
    spans = await _lock_failed(tx, seen, after=0) if seen.failed_lines else []
    batch = await lock_batch(tx, caller, batch_id, Role.SUBMITTER)
    if batch.has_deleted_lines:
        batch = await recount(tx, batch)
        batch.modified_by = caller.user_id
    if refused := why_refused(batch):
        raise refused
    if batch.failed_lines and not spans:
        raise Conflict  # they failed just now, after the search for them
    failed = f", with {counted(batch.failed_lines, 'failed line')}" if batch.failed_lines else ""
    record_batch(tx, caller, Action.BATCH_RETRIED, batch, f"Retried batch {batch.number}{failed}.")
    lifecycle.retry(batch)
    batch.needs_sorting = consolidates(batch.options)  # a failed record may have got another account
    tx.wakes_workers = True
    await _reserve_again(tx, batch, spans)


@transactional
async def retry_slice(tx: Transaction, leased: BatchRow) -> None:
    """A worker goes on where a retry of very many lines left off."""
    spans = await _lock_failed(tx, leased, after=leased.retry_after or 0)
    batch = await lock_leased(tx, leased)
    if batch.retry_after == leased.retry_after:  # else it was cancelled, or retried anew
        await _reserve_again(tx, batch, spans)


@transactional
async def regroup(tx: Transaction, leased: BatchRow) -> None:
    """Brings each account's records together again. Only a worker may, between two chunks."""
    batch = await lock_leased(tx, leased)
    await put_in_order(tx, batch)
    await batches.save(tx, batch)


async def _lock_failed(tx: Transaction, batch: BatchRow, after: int) -> list[Span]:
    spans = await tx.all(batch_lines.ahead(batch.id, LineStatus.FAILED, after, LINES_IN_SLICE))
    await lock_sources(tx, batch, spans)
    return spans


async def _reserve_again(tx: Transaction, batch: BatchRow, spans: Sequence[Span]) -> None:
    lines = await tx.all(batch_lines.within(FailedLine, batch, LineStatus.FAILED, spans)) if spans else []
    barred = await confirmed_retry.obstacles(tx, batch, lines) if batch.is_confirmed else {}
    holds, skipped = [], []
    tally, problems = batches.Tally(), ProblemCount()
    for line in lines:
        problems.remove(line.reason)
        if fault := barred.get(line.document_id) or _obstacle(line):
            skipped.append(
                Outcome(line.line_id, LineStatus.FAILED, line.attempt_count, fault.code, fault.message)
            )
            problems.add(fault.code, fault.message)
        else:
            quantity = min(line.first_quantity, line.available)
            holds.append(pools.Hold(line.line_id, line.line_quantity, quantity))
            tally.requested_quantity += quantity - line.requested_quantity
    tally.pending_lines, tally.failed_lines = len(holds), -len(holds)

    await tx.run(
        batches.count(batch.id, tally),
        batch_lines.reopen(batch.id, holds),
        batch_lines.record(batch.id, skipped),
        pools.hold(batch, holds),
        *problems.writes(batch.id),
    )
    is_full_slice = sum(span.line_count for span in spans) == LINES_IN_SLICE
    batch.retry_after = max(span.last for span in spans) if is_full_slice else None
    await batches.save(tx, batch, open_documents.close_exhausted([span.document_id for span in spans]))
    await finish_if_done(tx, batch.id)


def _obstacle(line: FailedLine) -> Fault | None:
    if not (why := _why_not_reservable(line)):
        return None
    name = line_name(line.document_number, line.line_number, line.item)
    return Fault(Reason.RETRY_SKIPPED, f"{name} was not retried: {why}")


def _why_not_reservable(line: FailedLine) -> str | None:
    if not line.source_exists:
        return "it has been deleted or moved."
    if not line.is_unchanged:
        return "its branch, item or unit has changed. Submit it anew."
    if not line.available:
        held = "none of it" if line.pending <= 0 else "all of it"
        return (
            f"it asked for {plain(line.first_quantity)}; {plain(line.pending)} is pending, "
            f"and other batches hold {held}."
        )
    return None
