"""A turn at converting: chunk after chunk, with faulty records set apart."""

import time
from collections.abc import Sequence

import structlog

from db import batch_lines, batches
from db.batch_lines import HeldLine, Span
from db.batch_row import BatchRow
from db.batches import Position
from db.codes import BatchStatus, LineStatus, Reason
from db.database import Database, Transaction, transactional
from db.errors import DatabaseUnavailable
from db.scope import Reach
from domain import limits
from domain.batches import planning
from domain.batches.chunk import Run, convert_chunk
from domain.batches.ending import finish_if_done
from domain.batches.lease import LeaseLost, Worker
from domain.batches.planning import Chunk
from domain.batches.retry import retry_slice
from domain.batches.settling import Ending, lock_sources, settle
from domain.conversions.actions.isolation import ActionOverran
from domain.conversions.usable import usable

TURN_SECONDS = 0.1  # then the batch gives way to any other that is due

log = structlog.get_logger()


async def convert_some(db: Database, worker: Worker, batch: BatchRow) -> None:
    if batch.retry_after is not None:
        await retry_slice(db, batch)
        return
    if batch.hand_last:
        await _charge_for_death(db, batch)
        return
    ends_at = time.monotonic() + TURN_SECONDS
    run, planned = await _plan(db, batch, worker)
    for chunk, following in zip(planned, [*planned[1:], None], strict=False):
        if _is_suspect(batch, chunk):
            await _run_singly(db, run, chunk)
            return
        spans = _spans(chunk)
        try:
            status = await convert_chunk(db, run, spans, _position(spans[-1].last, following))
        except Exception as error:
            _raise_if_not_the_records_fault(error)
            if len(spans) == 1:
                await _charge(db, batch, spans, _explain(error), spans[0].last)
            else:
                await _run_singly(db, run, chunk)
            return
        if status is not BatchStatus.PROCESSING or time.monotonic() > ends_at:
            return


@transactional
async def _plan(tx: Transaction, batch: BatchRow, worker: Worker) -> tuple[Run, list[Chunk]]:
    definition = await usable(tx, Reach(batch.tenant_id), batch.conversion_key)
    planned = await planning.next_chunks(tx, batch, one_unit_each=definition.transaction_per_record)
    if not planned:
        await finish_if_done(tx, batch.id, found_none_pending=True)
    else:
        first = None if _is_suspect(batch, planned[0]) else planned[0]
        if not await _take_in_hand(tx, batch, _position(planned[0][0][0].first - 1, first)):
            planned = []
    return Run(batch, definition, worker.action_seconds), planned


def _spans(chunk: Chunk) -> list[Span]:
    return [span for unit in chunk for span in unit]


def _position(cursor: int, in_hand: Chunk | None) -> Position:
    return Position(cursor, in_hand[0][0].first, in_hand[-1][-1].last) if in_hand else Position(cursor)


def _is_suspect(batch: BatchRow, chunk: Chunk) -> bool:
    return chunk[0][0].first <= batch.careful_until


async def _take_in_hand(tx: Transaction, batch: BatchRow, position: Position) -> bool:
    """Committed before the work, so that whoever takes over knows what a dead worker was doing."""
    status = await tx.first(batches.stand_at(batch.id, batch.lease_token, position))
    if status is None:
        raise LeaseLost
    return status is BatchStatus.PROCESSING


async def _run_singly(db: Database, run: Run, chunk: Chunk) -> None:
    for unit in chunk:
        before, after = unit[0].first - 1, unit[-1].last
        sound = unit
        if len(unit) > 1:  # find the faulty records first, so that the others still make one document
            sound = [span for span in unit if await _attempt(db, run, [span], before, before, rehearse=True)]
        if sound:
            await _attempt(db, run, sound, before, after)


async def _attempt(
    db: Database, run: Run, spans: list[Span], before: int, after: int, *, rehearse: bool = False
) -> bool:
    if not await transactional(_take_in_hand)(db, run.batch, _position(before, [spans])):
        return False
    try:
        await convert_chunk(db, run, spans, Position(after), rehearse=rehearse)
    except Exception as error:
        _raise_if_not_the_records_fault(error)
        await _charge(db, run.batch, spans, _explain(error), after)
        return False
    return True


def _raise_if_not_the_records_fault(error: Exception) -> None:
    if isinstance(error, LeaseLost | DatabaseUnavailable):
        raise error
    log.error("chunk_failed", exc_info=error)


def _explain(error: Exception) -> str:
    return (
        "its action overran its deadline"
        if isinstance(error, ActionOverran)
        else "it met an unexpected error"
    )


async def _charge_for_death(db: Database, batch: BatchRow) -> None:
    before = batch.hand_first - 1
    ahead = await db.all(batch_lines.ahead(batch.id, LineStatus.PENDING, before, limits.LINES_IN_DOCUMENT))
    in_hand = [span for span in ahead if span.first <= batch.hand_last]
    if in_hand:
        await _charge(db, batch, in_hand, "its worker died while converting it", batch.cursor)


@transactional
async def _charge(tx: Transaction, batch: BatchRow, spans: Sequence[Span], cause: str, cursor: int) -> None:
    """Each line loses an attempt, and fails if that was its last."""
    await lock_sources(tx, batch, spans)
    endings = []
    for line in await tx.all(batch_lines.within(HeldLine, batch, LineStatus.PENDING, spans)):
        attempts = line.attempt_count + 1
        if attempts < batch.max_line_attempts:
            endings.append(Ending(line, LineStatus.PENDING))
        else:
            message = (
                f"{line.document_number} was given up after attempt {attempts}: {cause}. "
                "The worker's log has the details. Retry once the cause is fixed."
            )
            endings.append(Ending(line, LineStatus.FAILED, Reason.UNEXPECTED_ERROR, message))
    await settle(tx, batch, endings, position=Position(cursor), is_attempt=True)
