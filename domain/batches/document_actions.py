"""What a caller may do with documents, by the rules of the use cases that would do it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import auto
from typing import NamedTuple

from db.core.session import Session
from db.documents import billed_differences, pools
from db.model.access import Reach
from db.model.codes import Code, DocumentStatus, Reason, Role
from db.model.conversions import ConversionRow
from db.model.documents import Document
from db.model.kinds import INVOICE, SALES_RETURN, SENDABLE, traits
from db.setup import conversions
from domain.basics.errors import Fault, Refusal
from domain.batches.submit import picking
from domain.batches.submit.selection import Selection
from domain.conversions.usable import first_crediting
from domain.documents import cancel, rebill_afterwards, void
from domain.documents.credits.balance import Balance
from domain.documents.credits.loading import load_invoices
from domain.documents.dropping import offering
from domain.documents.guard import load_guard
from domain.documents.loading import check_line_count
from domain.exchange.mail import asking
from domain.exchange.mail.availability import require_mail_server
from domain.foundation.access.caller import Caller


class ActionName(Code):
    EDIT = auto()
    SEND = auto()
    CREDIT = auto()
    VOID = auto()
    HOLD = auto()
    RELEASE = auto()
    CANCEL = auto()
    REOPEN = auto()
    DELETE = auto()
    REBILL = auto()
    DISMISS_DIFFERENCE = auto()
    DROP = auto()
    RESTORE = auto()


class DocumentAction(NamedTuple):
    name: ActionName
    applies: bool
    refusal: Fault | None
    conversion: str | None


async def actions_of(
    session: Session, caller: Caller, rows: Sequence[Document], *, can_send: bool
) -> list[list[DocumentAction]]:
    """Of each document alone. Nothing is locked, and the statements do not grow with the rows."""
    guard = await load_guard(session, caller.reach)
    credited = await cancel.credited_among(session, rows)
    pools_of = defaultdict(list)
    for pool in await session.all(pools.summed_by_field([row.id for row in rows])):
        pools_of[pool.document_id].append(pool)
    unvoidable = await void.obstacles(session, caller.tenant_id, rows)
    definitions = await session.all(conversions.visible(caller.reach))
    crediting = first_crediting(definitions, INVOICE)
    uncreditable = await _uncreditable(session, caller.reach, crediting, rows, set(pools_of))
    if first_crediting(definitions, SALES_RETURN):
        for invoice_id in await _with_money_left(session, caller.tenant_id, uncreditable):
            del uncreditable[invoice_id]
    invoice_of = await rebill_afterwards.invoices_of(session, rows)
    differences = dict(await session.all(billed_differences.shown([row.id for row in rows])))
    offers = await offering.offers(session, caller, rows)

    def actions(row: Document) -> list[DocumentAction]:
        is_made, is_booked, status = row.batch_id is not None, traits(row.kind).is_booked, row.status
        stands, offer = status is not DocumentStatus.VOID, offers[row.id]

        def action(name: ActionName, applies: bool, *rules: Callable[[], Fault | None]) -> DocumentAction:
            key = crediting.key if crediting and name is ActionName.CREDIT else None
            return DocumentAction(name, applies, _first_fault(caller, rules), key)

        return [
            action(
                ActionName.EDIT,
                not (is_made or is_booked or traits(row.kind).is_bought),
                lambda: guard.check_edit(row),
            ),
            action(
                ActionName.SEND,
                is_made and row.kind in SENDABLE and stands,
                lambda: asking.obstacle(caller, row),
                lambda: require_mail_server(can_send),
            ),
            action(ActionName.CREDIT, row.kind == INVOICE and stands, lambda: uncreditable.get(row.id)),
            action(
                ActionName.VOID,
                is_made and stands,
                lambda: check_line_count([row]),
                lambda: caller.barred_from(row) or unvoidable.get(row.id),
            ),
            action(
                ActionName.HOLD,
                status is DocumentStatus.CONFIRMED and not is_booked,
                lambda: guard.check_hold(row),
            ),
            action(ActionName.RELEASE, status is DocumentStatus.ON_HOLD, lambda: guard.check_hold(row)),
            action(
                ActionName.CANCEL,
                not is_made and status is not DocumentStatus.CANCELLED,
                lambda: guard.check_cancel(row, credited.get(row.id)),
            ),
            action(ActionName.REOPEN, status is DocumentStatus.CANCELLED, lambda: guard.check_reopen(row)),
            action(ActionName.DELETE, not is_made, lambda: guard.check_delete(row, pools_of.get(row.id, ()))),
            action(
                ActionName.REBILL,
                row.id in invoice_of and stands and not row.rebills,
                lambda: check_line_count([row]),
                lambda: (
                    caller.barred_from(row)
                    or rebill_afterwards.obstacle(row, has_invoice=row.id in invoice_of)
                ),
            ),
            action(ActionName.DISMISS_DIFFERENCE, row.id in differences, lambda: guard.check_hold(row)),
            action(ActionName.DROP, offer.has_available, lambda: offer.undroppable)._replace(
                conversion=offer.conversion
            ),
            action(ActionName.RESTORE, offer.has_dropped, lambda: offer.unrestorable)._replace(
                conversion=offer.conversion
            ),
        ]

    return [actions(row) for row in rows]


def _first_fault(caller: Caller, rules: Sequence[Callable[[], Fault | None]]) -> Fault | None:
    try:
        caller.require(Role.OPERATOR)
        return next(filter(None, (rule() for rule in rules)), None)
    except Refusal as refused:
        return refused.faults[0]


async def _with_money_left(session: Session, tenant_id: int, faults: dict[int | None, Fault]) -> list[int]:
    """Returns may have used up all its lines, and left its shipping."""
    ids = [each for each, fault in faults.items() if each and fault.code is Reason.NOTHING_PENDING]
    invoices = await load_invoices(session, tenant_id, ids)
    return [each.id for each in invoices.values() if Balance(each).left_total > 0]


async def _uncreditable(
    session: Session, reach: Reach, definition: ConversionRow | None, rows: Sequence[Document], used: set[int]
) -> dict[int | None, Fault]:
    """As a submission would find them, given a late enough date. Only those `used` can have nothing left."""
    ids = [row.id for row in rows]
    if definition is None:
        message = "None of your conversions credits invoices."
        return dict.fromkeys(ids, Fault(Reason.CONVERSION_NOT_AVAILABLE, message))
    selection = Selection(definition.key, ids)
    records, faults = await picking.screen(
        session, reach, definition, selection, lambda _: dt.date.max, lock=False
    )
    begun = [record for record in records if record.head.id in used]
    chosen = await picking.choose_lines(session, definition.pending_quantity_field or "", begun)
    faults += picking.unavailable(chosen.choices, selection)
    return {fault.document_id: fault for fault in reversed(faults)}
