"""Why a document may not be voided."""

from collections.abc import Mapping
from decimal import Decimal

from db.model.codes import Reason
from db.model.documents import Document
from db.model.kinds import CREDIT_NOTE, DELIVERY_NOTE, INVOICE
from db.model.postings import Posting
from db.model.setup import CompanyRow
from domain.basics.errors import Fault
from domain.basics.wording import plain
from domain.documents import closing

_REMEDIES = {
    INVOICE: "Credit it instead.",
    CREDIT_NOTE: "Invoice the amount again instead.",
    DELIVERY_NOTE: "Drop its lines instead.",
}


def _refused(document: Document, why: str, code: Reason = Reason.DOCUMENT_LOCKED) -> Fault:
    return Fault(code, f"{document.number} cannot be voided: {why}", document_id=document.id)


def of_delivery(document: Document, posting: Posting | None, *, is_sent: bool) -> Fault | None:
    """Someone else has it."""
    remedy = _REMEDIES.get(document.kind, "Correct it there instead.")
    if posting:
        how = "being posted" if posting.in_progress else "posted"
        return _refused(document, f"it is {how} to {posting.system}. {remedy}")
    return _refused(document, f"it has been sent, or may have been. {remedy}") if is_sent else None


def of_state(document: Document, company: CompanyRow, *, is_in_use: bool) -> Fault | None:
    is_invoice = document.kind == INVOICE
    if document.batch_id is None:
        why = "no batch made it. Save it as CANCELLED, or delete it."
        return _refused(document, why, Reason.INVALID_INPUT)
    if closed := closing.closed_period(company.code, company.closed_through, document.date):
        return _refused(document, closed.message + f" {_REMEDIES[INVOICE]}" * is_invoice, closed.code)
    if is_in_use and is_invoice:
        return _refused(document, "it is credited, converted or held. Credit whatever is left of it.")
    if is_in_use:
        return _refused(document, "it is itself converted or held. Void or cancel that first.")
    return None


def of_drops(document: Document) -> Fault:
    return _refused(document, "some of it is dropped. Restore its lines first.")


def of_stock(
    document: Document, returns: Mapping[str, Decimal], on_hand: Mapping[str, Decimal]
) -> Fault | None:
    for item, quantity in returns.items():
        if on_hand[item] + quantity < 0:
            why = f"it added {plain(-quantity)} of {item} to stock, and only {plain(on_hand[item])} is left."
            return _refused(document, why, Reason.NO_STOCK)
    return None


def of_rate(credit: Document, invoice_number: str, at_rate: str) -> Fault:
    why = f"without its discount, the other credit notes would exceed {invoice_number} {at_rate}."
    return _refused(credit, f"{why} Void the later ones first.")


def of_rebilling(credit: Document) -> Fault:
    return _refused(credit, "what it gave back has been held, billed again or changed since.")
