"""Finding the record that is to blame when a chunk fails, so that the others still convert."""

from collections.abc import Sequence

import structlog

from db.batches import batch_lines
from db.batches.batch_lines import Span
from db.batches.batches import Position
from db.core.database import Database, Transaction, transactional
from db.core.errors import DatabaseUnavailable
from db.model.batches import BatchRow, HeldLine, LineResult
from db.model.codes import LineStatus, Reason
from domain.basics import limits
from domain.batches.lease import LeaseLost, take_in_hand
from domain.batches.planning import Chunk, position, spans_of
from domain.batches.run.chunk import Run, convert_under_locks, rehearse
from domain.batches.run.pipeline import PipelineSlot
from domain.batches.settling import Settlement, lock_sources
from domain.conversions.actions.isolation import ActionOverran

log = structlog.get_logger()


def is_suspect(batch: BatchRow, chunk: Chunk) -> bool:
    """Whether a worker died with these records in hand."""
    return spans_of(chunk)[0].first <= batch.suspect_until


async def isolate(db: Database, run: Run, chunk: Chunk, error: Exception) -> None:
    cause, spans = _blame(error), spans_of(chunk)
    if len(spans) == 1:
        await _charge(db, run.batch, spans, cause, spans[0].last)
    else:
        await run_singly(db, run, chunk)


async def run_singly(db: Database, run: Run, chunk: Chunk) -> None:
    for unit in chunk:
        before, after = unit[0].first - 1, unit[-1].last
        sound = unit
        if len(unit) > 1:  # find the faulty records first, so that the others still make one document
            sound = [span for span in unit if await _attempt(db, run, [span], before, None)]
        if sound:
            await _attempt(db, run, sound, before, after)


async def _attempt(db: Database, run: Run, spans: list[Span], cursor: int, cursor_after: int | None) -> bool:
    """Without a `cursor_after`, it is only a rehearsal."""
    if not await transactional(take_in_hand)(db, run.batch, position(cursor, [spans])):
        return False
    try:
        if cursor_after is None:
            await rehearse(db, run, spans)
        else:
            await convert_under_locks(db, run, spans, Position(cursor_after), PipelineSlot())
    except Exception as error:
        await _charge(db, run.batch, spans, _blame(error), cursor_after or cursor)
        return False
    return True


def _blame(error: Exception) -> str:
    """What to tell the user. An error that is no record's fault is raised again."""
    if isinstance(error, LeaseLost | DatabaseUnavailable):
        raise error
    log.error("chunk_failed", exc_info=error)
    return (
        "its action overran its deadline"
        if isinstance(error, ActionOverran)
        else "it met an unexpected error"
    )


async def charge_for_death(db: Database, batch: BatchRow) -> None:
    """The last worker died while it was trying suspect records singly, so the one in hand pays."""
    before = batch.chunk_first - 1
    ahead = await db.all(batch_lines.ahead(batch.id, LineStatus.PENDING, before, limits.LINES_IN_DOCUMENT))
    if in_hand := [span for span in ahead if span.first <= batch.chunk_last]:
        await _charge(db, batch, in_hand, "its worker died while converting it", batch.cursor)


@transactional
async def _charge(tx: Transaction, batch: BatchRow, spans: Sequence[Span], cause: str, cursor: int) -> None:
    """Each line loses an attempt, and fails if that was its last."""
    await lock_sources(tx, batch, spans)
    results = []
    for line in await tx.all(batch_lines.within(HeldLine, batch, LineStatus.PENDING, spans)):
        attempts = line.attempt_count + 1
        if attempts < batch.max_line_attempts:
            results.append(LineResult(line, LineStatus.PENDING))
        else:
            message = (
                f"{line.document_number} was given up after attempt {attempts}: {cause}. "
                "The worker's log has the details. Retry once the cause is fixed."
            )
            results.append(LineResult(line, LineStatus.FAILED, Reason.UNEXPECTED_ERROR, message))
    await Settlement(batch, results, position=Position(cursor), is_attempt=True).write(tx)
