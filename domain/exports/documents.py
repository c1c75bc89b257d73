"""The documents that a batch made, with their lines."""

from collections.abc import AsyncIterator, Sequence

from db.core.session import Session
from db.documents import exports
from db.model.access import Reach
from db.model.documents import Document
from domain.documents.loading import with_lines
from domain.exports.document_fields import COLUMNS, record, rows
from domain.exports.formats import csv_bytes, json_lines
from domain.exports.lines import PAGE_LINES
from domain.slicing import slices

PAGE_DOCUMENTS = 500


async def as_csv(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    """A row for each line, with its document's fields repeated."""
    yield csv_bytes([COLUMNS])
    async for page in _pages(session, reach, batch_id):
        yield csv_bytes(row for document in page for row in rows(document))


async def as_json_lines(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    """A record for each document, with its lines inside."""
    async for page in _pages(session, reach, batch_id):
        yield json_lines(map(record, page))


async def _pages(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[Sequence[Document]]:
    async for documents in exports.made_documents(reach, batch_id).in_pages(session, PAGE_DOCUMENTS):
        for group in slices(documents, [each.line_count for each in documents], PAGE_DOCUMENTS, PAGE_LINES):
            yield await with_lines(session, group)
