"""Putting documents on hold and releasing them. For a made document it is the only way."""

from collections.abc import Sequence

from db.core.database import Transaction, transactional
from db.documents import documents
from db.model.activity import Action
from db.model.codes import DocumentStatus, EventType, Role
from db.model.documents import Document
from db.outbox import events
from domain.documents.guard import load_guard
from domain.documents.loading import lock_named
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log, logged


@transactional
async def hold_documents(tx: Transaction, caller: Caller, ids: Sequence[int], *, on_hold: bool) -> None:
    caller.require(Role.OPERATOR)
    guard = await load_guard(tx, caller.reach)
    locked = await lock_named(tx, caller.reach, ids)
    for row in locked:
        guard.check_hold(row, "documentIds", ids.index(row.id))
    with logged(tx, caller) as log:
        await switch_hold(tx, log, caller.tenant_id, locked, on_hold=on_hold)


async def switch_hold(
    tx: Transaction, log: Log, tenant_id: int, locked: Sequence[Document], *, on_hold: bool
) -> None:
    """The hold also covers a document that a save has set aside, so that the next save cannot confirm it."""
    before = DocumentStatus.CONFIRMED if on_hold else DocumentStatus.ON_HOLD
    switched = [row for row in locked if row.status is before or row.is_on_manual_hold != on_hold]
    deed = (Action.DOCUMENT_HELD, "Put {} on hold") if on_hold else (Action.DOCUMENT_RELEASED, "Released {}")
    for row in switched:
        log.document(*deed, row)
    touched = [events.Touched(row.id, row.company, row.branch) for row in locked if row.status is before]
    await tx.run(
        documents.set_held([row.id for row in switched], is_held=on_hold),
        events.add_by_place(tenant_id, EventType.DOCUMENTS_SAVED, touched),
    )
