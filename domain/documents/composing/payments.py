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


def catch_up(made: Source, origins: Sequence[tuple[Source, Decimal]]) -> None:
    """Gives a delivery note or the like its share of what was paid since it was made.

    Each origin has its standing parts, and comes with what another system has billed of it.
    """
    prepaid_lines = {line.id for origin, _ in origins if origin.prepaid for line in origin.lines}
    if all(line.source_line_id in prepaid_lines for line in made.lines):
        made.prepaid, made.paid_amount = True, None
        return
    with localcontext(EXACT):
        if late := total([_late_share(made.id, *each) for each in origins]):
            made.paid_amount = rounded(made.paid + late, made.currency)


def _late_share(part_id: int, origin: Source, billed_elsewhere: Decimal) -> Decimal:
    if origin.prepaid:
        return _due([part for part in origin.earlier_parts if part.id == part_id])
    shares = _paid_late(origin, billed_elsewhere)
    own = total([share for part, share in shares if part.id == part_id])
    # Tax may yet be added to it, so the last one takes all that is left.
    if shares and shares[-1][0].id == part_id and all(line.pending <= 0 for line in origin.lines):
        own += max(_unused(origin) - billed_elsewhere, ZERO)
    return own


def _paid_late(source: Source, used: Decimal = ZERO) -> list[tuple[Document, Decimal]]:
    """What was paid after a part was made goes to that part first, although it cannot say so."""
    shares = []
    for part in sorted(source.earlier_parts, key=lambda part: (part.source_paid_amount or ZERO, part.id)):
        own_lines = {line.id for line in part.lines}
        credits = [each for each in source.rebilled_parts if each.lines[0].source_line_id in own_lines]
        used = max(used, part.source_paid_amount or ZERO)
        share = max(min(part.due_amount - _due(credits), source.paid - used), ZERO)
        shares.append((part, share))
        used += share
    return shares


def _unused(source: Source) -> Decimal:
    paid_late = total([share for _, share in _paid_late(source)])
    sent_back = source.sent_back.paid_amount or ZERO if source.sent_back else ZERO
    return source.paid - _paid(source.earlier_parts) + _paid(source.rebilled_parts) - paid_late - sent_back


def beyond(source: Source, rest: Document | None) -> Decimal | None:
    """What is paid of it, and that neither its parts nor its pending rest need."""
    with localcontext(EXACT):
        return max(_unused(source) - (rest.payable if rest else ZERO), ZERO) or None


def _paid(parts: Sequence[Document]) -> Decimal:
    return total([part.paid for part in parts])


def _due(parts: Sequence[Document]) -> Decimal:
    return total([part.due_amount for part in parts])
