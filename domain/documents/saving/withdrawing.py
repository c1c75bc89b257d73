"""Taking back a return that an import saved."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction
from db.documents import imported_returns, lineage
from db.documents.documents import Key
from db.model.codes import DocumentStatus, Reason
from db.model.documents import Document
from db.model.imports import ImportedReturn
from db.model.kinds import SALES_ORDER, SALES_RETURN
from domain.basics.errors import Fault, Path
from domain.documents.saving.editing import Stored
from domain.documents.saving.save import lock_stored
from domain.documents.saving.setting_aside import Faulty, set_aside
from domain.foundation.access.caller import Caller
from domain.foundation.activity import wording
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
    await withdraw_returns(tx, caller, log, await _lock_imported(tx, caller.tenant_id, [deleted]))


async def withdraw_cancellations(
    tx: Transaction, caller: Caller, log: Log, reopened: Sequence[Document], paths: dict[int, Path]
) -> list[Fault]:
    """Withdraws the returns that no refund stands behind, and tells of each.

    Also a credited one, which would wait again once its credit note is void.
    """
    found = await _lock_imported(tx, caller.tenant_id, reopened)
    caused = [(own, x) for own, x in found if not (own.is_withdrawn or x.document.prepaid)]
    if not caused:
        return []
    done = await withdraw_returns(tx, caller, log, caused)
    # One that a person has cancelled would otherwise count against a later refund.
    ruled_out = [own for own, x in caused if x.document.status is DocumentStatus.CANCELLED]
    await tx.run(
        imported_returns.remember(caller.tenant_id, [replace(x, is_withdrawn=True) for x in ruled_out])
    )
    standing = await tx.all(lineage.standing_targets([x.document.id for _, x in caused]))
    credit_notes = {each.id: each.numbers for each in standing}
    orders = {(each.company, each.number): each.id for each in reopened if each.kind == SALES_ORDER}
    notes = []
    for own, stored in caused:
        order_id, said = orders[own.company, own.order_number], []
        named = f"The return {own.number}, which the cancellation of {own.order_number} caused,"
        if stored.document.id in done:
            said.append((Reason.SAVE_IGNORED, f"{named} is cancelled."))
        elif own not in ruled_out:
            said.append((Reason.FORBIDDEN, f"{named} could not be cancelled. Have it cancelled."))
        if numbers := credit_notes.get(stored.document.id):
            credit = wording.several(numbers)
            message = f"{own.order_number} is still credited by {credit}. Void that if the buyer is to pay."
            said.append((Reason.ALREADY_CONVERTED, message))
        notes += [Fault(reason, message, paths[order_id], order_id) for reason, message in said]
    return notes


async def _lock_imported(
    tx: Transaction, tenant_id: int, documents: Sequence[Document]
) -> list[tuple[ImportedReturn, Stored]]:
    orders = [Key(each.kind, each.company, each.number) for each in documents if each.kind == SALES_ORDER]
    found = await tx.all(imported_returns.of_orders(tenant_id, orders)) if orders else []
    own = {Key(SALES_RETURN, each.company, each.number): each for each in found}
    stored = await lock_stored(tx, tenant_id, list(own)) if own else {}
    return [(own[key], each) for key, each in stored.items()]
