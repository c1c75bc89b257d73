"""Holding a shop's order whose invoices no longer come to what the shop asks for the same goods."""

from collections.abc import Mapping

from db.core.database import Transaction
from db.documents import billed_differences
from db.documents.documents import Key
from db.model.codes import DocumentStatus
from domain.documents.corrections import difference
from domain.documents.saving.editing import Stored
from domain.documents.saving.save import Saved, lock_stored
from domain.documents.saving.setting_aside import Faulty, set_aside
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log


async def hold_repriced(
    tx: Transaction, caller: Caller, log: Log, saved: Saved, before: Mapping[Key, Stored]
) -> set[int]:
    """Returns their ids. One that a person has released is held again only if its amounts change."""
    noted = {note.document_id for note in saved.notes}
    noted |= {each.document.id for each in before.values() if each.pools and each.document.hold_reason}
    orders = {x.id: x for x in saved.changed if x.id in noted and x.status is DocumentStatus.CONFIRMED}
    amounts = dict(await tx.all(billed_differences.shown(list(orders)))) if orders else {}
    if not amounts:
        return set()
    off = [orders[order_id] for order_id in amounts]
    reasons = {each.id: difference.note(each, amounts[each.id], ()).message for each in off}
    stored = await lock_stored(tx, caller.tenant_id, [Key(x.kind, x.company, x.number) for x in off])
    holds = [
        Faulty(each, DocumentStatus.ON_HOLD, None, reasons[each.document.id]) for each in stored.values()
    ]
    held = (await set_aside(tx, caller, log, holds)).switched
    for order_id in held:
        orders[order_id].status, orders[order_id].hold_reason = DocumentStatus.ON_HOLD, reasons[order_id]
    return held
