"""Cancelling saved documents without saving them whole again, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction, transactional
from db.core.session import Session
from db.core.statement import Statement
from db.documents import credits, documents, open_documents
from db.model.activity import Action
from db.model.codes import DocumentStatus, EventType, Role
from db.model.documents import Credited, Document
from db.model.kinds import INVOICE
from db.outbox import events
from domain.basics.errors import Path
from domain.documents.guard import load_guard
from domain.documents.loading import lock_named
from domain.documents.saving import cancelling, statuses
from domain.documents.saving.save import Saved
from domain.documents.saving.withdrawing import withdraw_cancellations
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import logged


@transactional
async def cancel_documents(tx: Transaction, caller: Caller, ids: Sequence[int]) -> Saved:
    """A batch that holds one of them checks its criteria again when it reaches it."""
    caller.require(Role.OPERATOR)
    guard, rows = await load_guard(tx, caller.reach), await lock_named(tx, caller.reach, ids)
    paths: dict[int, Path] = {row.id: ("documentIds", ids.index(row.id)) for row in rows}
    credited = await credited_among(tx, rows)
    for row in rows:
        guard.check_cancel(row, credited.get(row.id), *paths[row.id])
    # Also those that a save has cancelled, so that the next save cannot confirm them.
    switched = [row for row in rows if row.saved_status is None]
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
    caller.require(Role.OPERATOR)
    guard, rows = await load_guard(tx, caller.reach), await lock_named(tx, caller.reach, ids)
    paths: dict[int, Path] = {row.id: ("documentIds", ids.index(row.id)) for row in rows}
    for row in rows:
        guard.check_reopen(row, *paths[row.id])
    cancelled = [row for row in rows if row.status is DocumentStatus.CANCELLED]
    reopened = [replace(row, status=statuses.when_reopened(row)) for row in cancelled]
    with logged(tx, caller) as log:
        for row in reopened:
            log.document(Action.DOCUMENT_REOPENED, "Reopened {}", row)
        notes = await withdraw_cancellations(tx, caller, log, reopened, paths)
    await tx.run(documents.reopen(reopened), _announced(caller, reopened))
    await tx.run(open_documents.refresh([row.id for row in reopened]))
    return Saved(list(ids), notes=notes)


async def credited_among(session: Session, rows: Sequence[Document]) -> dict[int, Credited]:
    ids = [row.id for row in rows if row.kind == INVOICE and row.batch_id is None]
    return (
        {each.invoice_id: each for each in await session.all(credits.of_saved_invoices(ids))} if ids else {}
    )


def _announced(caller: Caller, rows: Sequence[Document]) -> Statement[object]:
    touched = [events.Touched(row.id, row.company, row.branch) for row in rows]
    return events.add_by_place(caller.tenant_id, EventType.DOCUMENTS_SAVED, touched)
