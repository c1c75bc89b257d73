"""Cancelling saved documents without saving them whole again, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction, transactional
from db.core.statement import Statement
from db.documents import credits, documents, open_documents
from db.model.activity import Action
from db.model.codes import DocumentStatus, EventType, Role
from db.model.documents import Document
from db.model.kinds import INVOICE
from db.outbox import events
from domain.basics.errors import Path
from domain.documents import closing
from domain.documents.loading import lock_named
from domain.documents.saving import cancelling, credited, editing, statuses
from domain.documents.saving.save import Saved
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import logged
from domain.foundation.setup.places import load_kinds, load_places


@transactional
async def cancel_documents(tx: Transaction, caller: Caller, ids: Sequence[int]) -> Saved:
    """A batch that holds one of them checks its criteria again when it reaches it."""
    rows = {row.id: row for row in await _lock_changeable(tx, caller, ids)}
    paths: dict[int, Path] = {each: ("documentIds", ids.index(each)) for each in rows}
    if invoice_ids := [row.id for row in rows.values() if row.kind == INVOICE]:
        for each in await tx.all(credits.of_saved_invoices(invoice_ids)):
            invoice = rows[each.invoice_id]
            credited.check_status(invoice, DocumentStatus.CANCELLED, each, *paths[invoice.id])
    # Also those that a save has cancelled, so that the next save cannot confirm them.
    switched = [row for row in rows.values() if row.saved_status is None]
    with logged(tx, caller) as log:
        for row in switched:
            log.document(Action.DOCUMENT_CANCELLED, "Cancelled {}", row)
    standing = [row for row in switched if row.status is not DocumentStatus.CANCELLED]
    await tx.run(documents.cancel([row.id for row in switched]), _announced(caller, standing))
    await tx.run(open_documents.refresh([row.id for row in standing]))
    return Saved(list(ids), notes=await cancelling.what_still_stands(tx, paths))


@transactional
async def reopen_documents(tx: Transaction, caller: Caller, ids: Sequence[int]) -> Saved:
    """However they were cancelled."""
    reopened = [
        replace(row, status=statuses.when_reopened(row))
        for row in await _lock_changeable(tx, caller, ids)
        if row.status is DocumentStatus.CANCELLED
    ]
    with logged(tx, caller) as log:
        for row in reopened:
            log.document(Action.DOCUMENT_REOPENED, "Reopened {}", row)
    await tx.run(documents.reopen(reopened), _announced(caller, reopened))
    await tx.run(open_documents.refresh([row.id for row in reopened]))
    return Saved(list(ids))


async def _lock_changeable(tx: Transaction, caller: Caller, ids: Sequence[int]) -> list[Document]:
    caller.require(Role.OPERATOR)
    kinds, places = await load_kinds(tx, caller.tenant_id), await load_places(tx, caller.tenant_id)
    rows = await lock_named(tx, caller.reach, ids)
    for row in rows:
        path = ("documentIds", ids.index(row.id))
        kinds.check_writable(caller.reach, row.kind, *path)
        editing.check_not_made(row, *path)
        closing.check_changeable(row, places.company(row.company), *path)
    return rows


def _announced(caller: Caller, rows: Sequence[Document]) -> Statement[object]:
    touched = [events.Touched(row.id, row.company, row.branch) for row in rows]
    return events.add_by_place(caller.tenant_id, EventType.DOCUMENTS_SAVED, touched)
