"""Deleting a saved document."""

from db.core.database import Transaction, transactional
from db.documents import document_lines, documents, drops, open_documents, pools, unsaved_versions
from db.model.activity import Action
from db.model.codes import DocumentStatus, EventType, Role
from db.model.documents import UnsavedVersion
from db.outbox import events
from db.postings import counts
from domain.basics.errors import not_found
from domain.documents.buyers import marks_of
from domain.documents.guard import load_guard
from domain.documents.loading import with_lines
from domain.documents.saving import deletions
from domain.documents.saving.withdrawing import withdraw_returns_of
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import logged


@transactional
async def delete_document(tx: Transaction, caller: Caller, document_id: int) -> None:
    """A batch that holds the document fails those lines when it reaches them."""
    caller.require(Role.OPERATOR)
    await tx.run(documents.lock(caller.tenant_id, [document_id]))
    document = await tx.first(documents.by_ids(caller.reach, [document_id]))
    if document is None:
        raise not_found("This document", "documentId")
    guard = await load_guard(tx, caller.reach)
    guard.check_delete(document, await tx.all(pools.summed_by_field([document_id])), "documentId")
    await with_lines(tx, [document])
    line_ids = [line.id for line in document.lines]
    marks = marks_of(document.buyer.name, document.buyer.email)
    named = {"kind": document.kind, "number": document.number}
    await tx.run(
        documents.delete(document_id),
        documents.remember_deletion(document_id, deletions.content_of(document), marks),
        document_lines.remember_as_sources(line_ids),
        document_lines.delete(line_ids),
        pools.delete(line_ids),
        counts.delete(line_ids),
        events.add(
            caller.tenant_id,
            EventType.DOCUMENTS_DELETED,
            document.company,
            document.branch,
            [document_id],
            named,
        ),
    )
    await tx.run(drops.follow_pools([document_id]))
    await tx.run(open_documents.close_exhausted([document_id]))
    if document.status_as_saved is DocumentStatus.CANCELLED:
        key = document.kind, document.company, document.number
        last = UnsavedVersion(*key, document.date, document.source_updated_at, True, document.branch, marks)
        await tx.run(unsaved_versions.remember(caller.tenant_id, [last]))
    with logged(tx, caller) as log:
        worth = f"it was dated {document.date} and came to {document.total:,f} {document.currency}"
        log.document(Action.DOCUMENT_DELETED, "Deleted {}", document, worth)
        await withdraw_returns_of(tx, caller, log, document)
