"""Exporting one batch."""

from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from db.batches import batch_lists
from db.core.session import Session
from db.documents import exports
from db.model.access import Reach
from db.model.codes import BatchStatus, Reason
from domain.basics.errors import not_found, refusal
from domain.exchange.exports import documents, lines


def _made(session: Session, reach: Reach, batch_id: int) -> documents.Pages:
    return exports.made_documents(reach, batch_id).in_pages(session, documents.PAGE_DOCUMENTS)


FILES: dict[str, Callable[[Session, Reach, int], AsyncIterator[bytes]]] = {
    "lines.csv": lines.as_csv,
    "lines.jsonl": lines.as_json_lines,
    "documents.csv": lambda session, *batch: documents.as_csv(session, _made(session, *batch)),
    "documents.jsonl": lambda session, *batch: documents.as_json_lines(session, _made(session, *batch)),
}


class Export(NamedTuple):
    file_name: str
    content: AsyncIterator[bytes]


class ExportCutShort(Exception):
    """The batch was deleted while it was read, so what was sent is not all of it."""


async def export_batch(session: Session, reach: Reach, batch_id: int, file: str) -> Export:
    """`file` is one of FILES. No connection is held between pages, so a slow reader costs nothing."""
    return await batch_export(session, reach, batch_id, file, FILES[file](session, reach, batch_id))


async def batch_export(
    session: Session, reach: Reach, batch_id: int, file: str, chunks: AsyncIterator[bytes]
) -> Export:
    """Reads `chunks` only of a batch that is within reach."""
    visible = batch_lists.by_ids(reach, [batch_id])
    batch = await session.first(visible)
    if batch is None:
        raise not_found("This batch")
    if batch.status is BatchStatus.DRAFT:
        # Its lines are still being added and put in order, so pages could miss or repeat some.
        raise refusal(Reason.BATCH_BUSY, f"Batch {batch.number} is still a draft. Export it once queued.")

    async def content() -> AsyncIterator[bytes]:
        async for chunk in chunks:
            yield chunk
        if await session.first(visible) is None:
            raise ExportCutShort(batch.number)

    return Export(f"{batch.number}-{file}", content())
