"""Giving standing credit notes the effect of `rebill`. What they state stays, even in a closed period."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction, transactional
from db.core.session import Session
from db.documents import credits, documents, lineage
from db.model.access import Reach
from db.model.activity import Action
from db.model.codes import DocumentStatus, EventType, Reason, Role
from db.model.corrections import NO_CORRECTIONS
from db.model.documents import Document
from db.model.kinds import CREDIT_NOTE
from db.outbox import events
from domain.basics.errors import Fault, Refusal
from domain.documents import rebilled_stock, rebilling
from domain.documents.corrections.review import review_edited
from domain.documents.loading import check_line_count, named_documents, with_lines
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import logged


async def invoices_of(session: Session, rows: Sequence[Document]) -> dict[int, int]:
    """For each credit note that has an order to go back to, the id of its invoice."""
    ids = [row.id for row in rows if row.kind == CREDIT_NOTE and row.batch_id is not None]
    return dict(await session.all(credits.of_made_invoices(ids))) if ids else {}


def obstacle(row: Document, *, has_invoice: bool) -> Fault | None:
    if not has_invoice:
        why = "only a credit note for lines of one made invoice can, and none that came from a return."
        if row.original_id and row.source_number != row.original_number:
            why = (
                f"it came from the return {row.source_number}. Void it and credit {row.original_number} "
                "with rebill, or add what is to be billed again to the order."
            )
        return Fault(Reason.INVALID_INPUT, f"{row.number} cannot rebill: {why}", document_id=row.id)
    if row.status is DocumentStatus.VOID:
        return Fault(Reason.DOCUMENT_LOCKED, f"{row.number} cannot rebill: it is void.", document_id=row.id)
    return None


@transactional
async def rebill_credit_notes(tx: Transaction, caller: Caller, ids: Sequence[int]) -> None:
    caller.require(Role.OPERATOR)
    rows = await named_documents(tx, caller.reach, ids)
    check_line_count(rows)
    invoice_of = await invoices_of(tx, rows)  # a made document's lines never change
    invoice_ids = list(set(invoice_of.values()))
    order_ids = await tx.all(lineage.source_document_ids(invoice_ids))
    await tx.run(documents.lock(caller.tenant_id, [*ids, *invoice_ids, *order_ids]))
    rows = await named_documents(tx, caller.reach, ids)
    faults = [
        replace(fault, path=("documentIds", ids.index(row.id)))
        for row in rows
        if (fault := caller.barred_from(row) or obstacle(row, has_invoice=row.id in invoice_of))
    ]
    if faults:
        raise Refusal(*faults)

    notes = await with_lines(tx, [row for row in rows if not row.rebills])
    with logged(tx, caller) as log:
        for note in notes:
            log.document(Action.DOCUMENT_REBILLED, "Made what {} credits pending again", note)
    if not notes:
        return
    found = await with_lines(tx, await tx.all(documents.by_ids(Reach(caller.tenant_id), invoice_ids)))
    invoices = {invoice.id: invoice for invoice in found}
    pairs = [(note, invoices[invoice_of[note.id]]) for note in notes]
    await rebilled_stock.settle(tx, caller.tenant_id, pairs)
    await rebilling.move(tx, caller.tenant_id, pairs, -1)
    await _note_kept_payments(tx, caller.tenant_id, [invoice.id for _, invoice in pairs if invoice.paid])
    touched = [events.Touched(note.id, note.company, note.branch) for note in notes]
    await tx.run(
        documents.rebill([note.id for note in notes]),
        events.add_by_place(caller.tenant_id, EventType.DOCUMENTS_SAVED, touched),
    )
    await review_edited(tx, caller.tenant_id, order_ids)


async def _note_kept_payments(tx: Transaction, tenant_id: int, paid_ids: Sequence[int]) -> None:
    """Their credit notes state that they are owed in full, so no payment goes back to the order."""
    if paid_ids:
        order_ids = await tx.all(lineage.source_document_ids(paid_ids))
        corrected = [
            documents.Corrected(order.id, replace(order.corrections or NO_CORRECTIONS, has_kept_payment=True))
            for order in await tx.all(documents.by_ids(Reach(tenant_id), order_ids))
        ]
        await tx.run(documents.correct(corrected))
