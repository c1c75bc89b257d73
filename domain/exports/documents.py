"""Documents with their lines."""

from collections.abc import AsyncIterator, Sequence

from db.core.session import Session
from db.model.documents import Document
from domain.documents.loading import with_lines
from domain.exports.document_fields import MIXED_KINDS, ONE_KIND, record
from domain.exports.formats import csv_bytes, json_lines
from domain.exports.lines import PAGE_LINES
from domain.slicing import slices

PAGE_DOCUMENTS = 500

Pages = AsyncIterator[Sequence[Document]]  # still without their lines


async def as_csv(session: Session, pages: Pages, *, is_mixed: bool = False) -> AsyncIterator[bytes]:
    """A row for each line, with its document's fields repeated."""
    table = MIXED_KINDS if is_mixed else ONE_KIND
    yield csv_bytes([table.columns])
    async for page in _whole(session, pages):
        yield csv_bytes(row for document in page for row in table.rows(document))


async def as_json_lines(session: Session, pages: Pages) -> AsyncIterator[bytes]:
    """A record for each document, with its lines inside."""
    async for page in _whole(session, pages):
        yield json_lines(map(record, page))


async def _whole(session: Session, pages: Pages) -> Pages:
    async for documents in pages:
        for group in slices(documents, [each.line_count for each in documents], PAGE_DOCUMENTS, PAGE_LINES):
            yield await with_lines(session, group)
            for document in group:
                document.lines.clear()  # The rest of the page would keep them in memory.
