"""How much of what the buyer has paid is a part's."""

from collections.abc import Sequence
from decimal import Decimal, localcontext

from db.model.documents import EXACT, ZERO, Document
from db.model.kinds import CREDIT_NOTE, traits
from db.model.sources import Source
from domain.documents.money import rounded, total


def give_share(part: Document, source: Source, billed_elsewhere: Decimal, *, completes: bool) -> None:
    """Completes a part that has its figures."""
    with localcontext(EXACT):
        if part.kind == CREDIT_NOTE:
            paid = _given_back(part, source) if part.rebills else ZERO
        elif source.paid_amount:
            paid = _unused(source) - max(billed_elsewhere, ZERO)
            part.source_paid_amount = source.paid_amount
        elif source.prepaid and source.corrections and source.corrections.has_kept_payment:
            owed_to_buyer = _due(source.rebilled_parts) - _due(source.earlier_parts)
            if owed_to_buyer <= 0:
                return
            part.prepaid, paid = False, part.payable - owed_to_buyer
        else:
            return
    # Tax may yet be added to a delivery note, so the last one takes all that is left.
    is_booked = traits(part.kind).is_booked
    if is_booked or not completes:
        paid = min(paid, part.payable)
    if paid > 0:
        part.prepaid = is_booked and part.kind != CREDIT_NOTE and paid == part.payable
        part.paid_amount = None if part.prepaid else rounded(paid, part.currency)


def _given_back(credit: Document, invoice: Source) -> Decimal:
    """A credit that rebills first lowers what is due. Past that, it returns the payment to the order."""
    still_due = max(invoice.due_amount - _due(invoice.earlier_parts), ZERO)
    return min(credit.payable - still_due, invoice.paid - _paid(invoice.earlier_parts))


def _unused(source: Source) -> Decimal:
    """What was paid after a part was made goes to that part first, although it cannot say so."""
    paid_late = ZERO
    for part in sorted(source.earlier_parts, key=lambda part: part.source_paid_amount or ZERO, reverse=True):
        own_lines = {line.id for line in part.lines}
        credits = [each for each in source.rebilled_parts if each.lines[0].source_line_id in own_lines]
        paid_since = source.paid - (part.source_paid_amount or ZERO)
        paid_late = max(paid_late, min(paid_late + part.due_amount - _due(credits), paid_since))
    return source.paid - _paid(source.earlier_parts) + _paid(source.rebilled_parts) - paid_late


def _paid(parts: Sequence[Document]) -> Decimal:
    return total([part.paid for part in parts])


def _due(parts: Sequence[Document]) -> Decimal:
    return total([part.due_amount for part in parts])
