"""A batch's lines, and what became of each."""

from collections.abc import AsyncIterator
from operator import attrgetter

from db.core.session import Session
from db.documents import exports
from db.model.access import Reach
from domain.exchange.exports.formats import csv_bytes, json_lines

PAGE_LINES = 500  # Other requests wait while a page is made.

_STORED = {
    "sequence": "sequence",
    "status": "status",
    "sourceDocumentNumber": "document_number",
    "sourceLineNumber": "line_number",
    "item": "item",
    "requestedQuantity": "requested_quantity",
    "processedQuantity": "processed_quantity",
    "reason": "reason",
    "message": "message",
    "attemptCount": "attempt_count",
    "completedAt": "completed_at",
}
_COLUMNS = [*_STORED, "resultDocumentNumber"]
_stored_values = attrgetter(*_STORED.values())


async def as_csv(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    yield csv_bytes([_COLUMNS])
    async for rows in _pages(session, reach, batch_id):
        yield csv_bytes(rows)


async def as_json_lines(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    async for rows in _pages(session, reach, batch_id):
        yield json_lines(dict(zip(_COLUMNS, row, strict=True)) for row in rows)


async def _pages(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[list[tuple[object, ...]]]:
    async for lines in exports.batch_lines(reach, batch_id).in_pages(session, PAGE_LINES):
        made = {line.result_document_id for line in lines if line.result_document_id}
        numbers: dict[int | None, str] = dict(await session.all(exports.document_numbers(list(made))))
        yield [(*_stored_values(line), numbers.get(line.result_document_id)) for line in lines]
