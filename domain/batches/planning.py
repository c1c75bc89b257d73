"""Cutting a batch's pending lines into chunks."""

from collections.abc import Sequence

from db.batches import batch_lines
from db.batches.batch_lines import Span
from db.batches.batches import Position
from db.core.session import Session
from db.model.batches import BatchRow
from db.model.codes import LineStatus
from domain.basics import limits
from domain.conversions import options

Unit = list[Span]  # records that must be converted together
Chunk = list[Unit]

LOOK_AHEAD_LINES = 4_000


def spans_of(chunk: Chunk) -> list[Span]:
    return [span for unit in chunk for span in unit]


def position(cursor: int, in_hand: Chunk | None) -> Position:
    return Position(cursor, in_hand[0][0].first, in_hand[-1][-1].last) if in_hand else Position(cursor)


def units(spans: Sequence[Span], *, consolidate: bool) -> list[Unit]:
    """An account's records go to the action together, which decides what to merge."""
    result: list[Unit] = []
    account, lines = None, 0
    for span in spans:
        # A deleted record must not come between the records of its account.
        belongs = consolidate and result and (span.is_deleted or (span.account and span.account == account))
        if not belongs or lines + span.line_count > limits.LINES_IN_DOCUMENT:
            result.append([])
            account, lines = span.account, 0
        result[-1].append(span)
        lines += span.line_count
    return result


def chunks(whole_units: Sequence[Unit], size: int) -> list[Chunk]:
    """Up to `size` lines each. A larger unit goes alone."""
    result: list[Chunk] = []
    lines = size
    for unit in whole_units:
        unit_lines = sum(span.line_count for span in unit)
        if lines + unit_lines > size:
            result.append([])
            lines = 0
        result[-1].append(unit)
        lines += unit_lines
    return result


async def pending_ahead(session: Session, batch: BatchRow, limit: int) -> list[Span]:
    """From the cursor on, and then from the start, where lines that are pending again may wait."""
    spans = await session.all(batch_lines.ahead(batch.id, LineStatus.PENDING, batch.cursor, limit))
    if spans or not batch.cursor:
        return spans
    return await session.all(batch_lines.ahead(batch.id, LineStatus.PENDING, 0, limit))


async def next_chunks(session: Session, batch: BatchRow, *, one_unit_each: bool) -> list[Chunk]:
    limit = LOOK_AHEAD_LINES + batch.chunk_size
    while True:
        spans = await pending_ahead(session, batch, limit)
        found = units(spans, consolidate=options.consolidates(batch.options))
        planned = chunks(found, 1 if one_unit_each else batch.chunk_size)
        if sum(span.line_count for span in spans) < limit:
            return planned
        if len(planned) > 1:
            return planned[:-1]  # the look ahead may have cut the last one short
        limit *= 4
