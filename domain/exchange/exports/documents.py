"""Documents with their lines."""

import asyncio
import datetime as dt
from collections.abc import AsyncIterator, Callable, Sequence

from db.core.session import Session
from db.model.documents import Document
from db.setup.closings import NEVER
from domain.basics.slicing import slices
from domain.documents.loading import with_lines
from domain.exchange.exports.document_fields import MIXED_KINDS, ONE_KIND, columns, record
from domain.exchange.exports.formats import csv_bytes, csv_of_columns, json_lines
from domain.exchange.exports.lines import PAGE_LINES

PAGE_DOCUMENTS = 500

Pages = AsyncIterator[Sequence[Document]]  # still without their lines


async def as_csv(
    session: Session, pages: Pages, old_through: dt.date = NEVER, *, is_mixed: bool = False
) -> AsyncIterator[bytes]:
    """A row for each line, with its document's fields repeated."""
    names = MIXED_KINDS if is_mixed else ONE_KIND
    yield csv_bytes([names])
    async for chunk in _written(
        session, pages, lambda group: csv_of_columns(columns(names, group, old_through))
    ):
        yield chunk


def as_json_lines(session: Session, pages: Pages, old_through: dt.date = NEVER) -> AsyncIterator[bytes]:
    """A record for each document, with its lines inside."""
    return _written(session, pages, lambda group: json_lines(record(each, old_through) for each in group))


async def _written(
    session: Session, pages: Pages, write: Callable[[Sequence[Document]], bytes]
) -> AsyncIterator[bytes]:
    """The database reads the next group while this process writes one."""

    async def written(group: Sequence[Document]) -> bytes:
        await asyncio.sleep(0)  # until the query has left
        chunk = write(group)
        for document in group:
            document.lines.clear()  # The rest of the page would keep them in memory.
        return chunk

    groups = _whole(session, pages)
    group = await anext(groups, None)
    while group:
        group, chunk = await asyncio.gather(anext(groups, None), written(group))
        yield chunk


async def _whole(session: Session, pages: Pages) -> Pages:
    async for documents in pages:
        for group in slices(documents, [each.line_count for each in documents], PAGE_DOCUMENTS, PAGE_LINES):
            yield await with_lines(session, group)
