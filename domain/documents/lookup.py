"""Finding the documents that a call names by id."""

from collections.abc import Sequence

from db import documents
from db.codes import Reason
from db.documents import DocumentRow
from db.scope import Reach
from db.session import Session
from domain import limits
from domain.errors import NO_ACCESS, Fault, Refusal


async def named_documents(session: Session, reach: Reach, ids: Sequence[int]) -> list[DocumentRow]:
    """In the order given, each once. Refuses the call if any is missing or out of reach."""
    limits.at_most(limits.RECORDS_IN_PRINT_OR_VOID, ids, "documents in one call", "documentIds")
    found = {row.id: row for row in await session.all(documents.by_ids(reach, ids))}
    missing = [
        Fault(Reason.NOT_FOUND, f"This document {NO_ACCESS}", ("documentIds", position), document_id)
        for position, document_id in enumerate(ids)
        if document_id not in found
    ]
    if missing:
        raise Refusal(*missing)
    return [found[document_id] for document_id in dict.fromkeys(ids)]


def check_line_count(rows: Sequence[DocumentRow]) -> None:
    count = sum(row.line_count for row in rows)
    limits.at_most(limits.LINES_IN_PRINT_OR_VOID, count, "lines in one call", "documentIds")
