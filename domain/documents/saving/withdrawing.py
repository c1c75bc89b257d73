"""Taking back a return that an import saved, and that nobody has ruled out or converted."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction
from db.documents import imported_returns
from db.documents.documents import Key
from db.model.codes import DocumentStatus
from db.model.documents import Document
from db.model.imports import ImportedReturn
from db.model.kinds import SALES_ORDER, SALES_RETURN
from domain.documents.saving.editing import Stored
from domain.documents.saving.save import lock_stored
from domain.documents.saving.setting_aside import Faulty, set_aside
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log


async def withdraw_returns(
    tx: Transaction, caller: Caller, log: Log, returns: Sequence[tuple[ImportedReturn, Stored]]
) -> set[int]:
    """Returns the ids of those that the caller could cancel."""
    done = await set_aside(tx, caller, log, [Faulty(x, DocumentStatus.CANCELLED, None) for _, x in returns])
    if withdrawn := [replace(own, is_withdrawn=True) for own, x in returns if x.document.id in done.switched]:
        await tx.run(imported_returns.remember(caller.tenant_id, withdrawn))
    return done.switched


async def withdraw_returns_of(tx: Transaction, caller: Caller, log: Log, deleted: Document) -> None:
    """Or they would wait for the next order that has its number."""
    if deleted.kind != SALES_ORDER:
        return
    key = Key(deleted.kind, deleted.company, deleted.number)
    found = await tx.all(imported_returns.of_orders(caller.tenant_id, [key]))
    if own := {Key(SALES_RETURN, each.company, each.number): each for each in found}:
        stored = await lock_stored(tx, caller.tenant_id, list(own))
        await withdraw_returns(tx, caller, log, [(own[key], each) for key, each in stored.items()])
