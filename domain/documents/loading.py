"""Reading what a use case works on: the documents that a call names, their lines, and the tenant's kinds."""

from collections.abc import Sequence

from db.core.database import Transaction
from db.core.session import Session
from db.documents import document_lines, documents
from db.model.access import Reach
from db.model.codes import Reason
from db.model.documents import Document
from domain.basics import limits
from domain.basics.errors import NO_ACCESS, Fault, Refusal


async def named_documents(session: Session, reach: Reach, ids: Sequence[int]) -> list[Document]:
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


async def lock_named(tx: Transaction, reach: Reach, ids: Sequence[int]) -> list[Document]:
    await named_documents(tx, reach, ids)  # so that nothing out of reach is locked
    await tx.run(documents.lock(reach.tenant_id, ids))
    return await named_documents(tx, reach, ids)


def check_line_count(rows: Sequence[Document]) -> None:
    count = sum(row.line_count for row in rows)
    limits.at_most(limits.LINES_IN_PRINT_OR_VOID, count, "lines in one call", "documentIds")


async def with_lines(session: Session, rows: Sequence[Document]) -> Sequence[Document]:
    """Makes the documents whole."""
    by_id = {row.id: row for row in rows}
    for line in await session.all(document_lines.with_sources(list(by_id))):
        by_id[line.document_id].lines.append(line)
    return rows
