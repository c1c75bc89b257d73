"""The goods that a shop's refund was for. It is money and uses up no quantity, so they still look open."""

from decimal import Decimal
from typing import NamedTuple

from db.model.codes import Reason
from db.model.documents import ZERO, Document
from db.model.sources import Source, SourceLine
from domain.basics.errors import Fault
from domain.basics.wording import listed
from domain.documents.credits.balance import Balance, as_part
from domain.documents.money import rounded, total
from domain.documents.tax_categories import shown


class RefundedLine(NamedTuple):
    line: SourceLine
    amount: Decimal  # with tax
    credit_note_numbers: list[str]


def refunded_lines(invoice: Source) -> list[RefundedLine]:
    """A refund names only the item, so each open line of that item in its order has it."""
    refunds = [
        (credit.number, made)
        for credit in invoice.credits
        if credit.refund_total is not None
        for made in credit.lines
        if made.amount and not made.credited_line_id and made.credited_position is None
    ]
    balance, found = Balance(invoice), []
    for line in invoice.lines if refunds else ():
        own = [
            (n, x) for n, x in refunds if x.item == line.item and x.order_number in (None, line.order_number)
        ]
        if own and line.pending > 0 and not line.is_negative:
            stated = total([made.amount or ZERO for _, made in own])
            part = balance.invoiced[shown(line.rate)].part(
                stated, invoice.prices_include_tax, invoice.currency
            )
            numbers = list(dict.fromkeys(number for number, _ in own))
            found.append(RefundedLine(line, rounded(part.gross, invoice.currency), numbers))
    return found


def given_again(invoice: Source, credit: Document) -> list[Fault]:
    """One for each refunded line that the credit note takes, unless it deducts the earlier money."""
    if any(each.deducts_credits for each in credit.adjustments):
        return []
    taken = {made.source_line_id for made in as_part(credit).lines}
    return [
        Fault(
            Reason.ALREADY_REFUNDED,
            f"{line.item} on {invoice.number} was already refunded with {amount} {invoice.currency} by "
            f"{listed(numbers)}. Credit it only if these are further units. To just put the refunded goods "
            f"back in stock, raise the stock level of {line.item} in {invoice.branch}.",
            document_id=invoice.id,
            line_id=line.id,
        )
        for line, amount, numbers in refunded_lines(invoice)
        if line.id in taken
    ]
