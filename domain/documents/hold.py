"""Putting documents on hold and releasing them. For a made document it is the only way."""

from collections.abc import Sequence

from db import documents, events
from db.codes import DocumentStatus, EventType, Role
from db.database import Transaction, transactional
from db.documents import DocumentRow
from domain.access.caller import Caller
from domain.documents.lookup import named_documents


@transactional
async def hold_documents(tx: Transaction, caller: Caller, ids: Sequence[int], *, on_hold: bool) -> None:
    caller.require(Role.OPERATOR)
    await named_documents(tx, caller.reach, ids)
    await tx.run(documents.lock(caller.tenant_id, ids))
    await switch_hold(tx, caller.tenant_id, await named_documents(tx, caller.reach, ids), on_hold=on_hold)


async def switch_hold(
    tx: Transaction, tenant_id: int, locked: Sequence[DocumentRow], *, on_hold: bool
) -> None:
    """Moves between CONFIRMED and ON_HOLD only, so that a release never confirms a draft."""
    before, after = DocumentStatus.ON_HOLD, DocumentStatus.CONFIRMED
    if on_hold:
        before, after = after, before
    touched = [events.Touched(row.id, row.company, row.branch) for row in locked if row.status is before]
    await tx.run(
        documents.set_status([row.id for row in touched], after),
        events.add_by_place(tenant_id, EventType.DOCUMENTS_SAVED, touched),
    )
