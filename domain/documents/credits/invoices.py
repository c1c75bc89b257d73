"""The credit note for some lines of an invoice, which returns may have credited before."""

import datetime as dt
from decimal import localcontext

from db.model.codes import Reason
from db.model.documents import EXACT, ZERO, Document, Line, Share
from db.model.kinds import CREDIT_NOTE
from db.model.sources import Source
from domain.basics.errors import refusal
from domain.documents import pricing
from domain.documents.composing import compose
from domain.documents.composing.compose import Quantities
from domain.documents.credits.balance import Balance
from domain.documents.credits.draft import (
    AmountsByRate,
    Draft,
    at_rate,
    check_within,
    exceeds,
    goods_of,
    name_of,
    takes_last_lines,
)
from domain.documents.money import total
from domain.documents.tax_categories import shown


def credit_note(invoice: Source, quantities: Quantities, date: dt.date, *, rebills: bool) -> Document:
    """The one that takes the last lines of the invoice, or of a merged order, deducts earlier money."""
    whole = Balance(invoice)
    if not whole.has_returns:
        return compose.part_of(invoice, quantities, CREDIT_NOTE, date, rebills=rebills)
    with localcontext(EXACT):
        draft = Draft(whole, goods_of(whole, quantities, date, rebills=rebills))
        for balance in _refunded_orders(invoice, draft.document):
            if takes_last_lines(balance, quantities):
                draft.deduct_earlier_money(_amounts(draft.document, balance), balance)
        if takes_last_lines(whole, quantities):
            draft.deduct_earlier_money(draft.amounts, whole)
        draft.take_rounding()
        return draft.priced()


def check(invoice: Source, credit: Document) -> None:
    whole = Balance(invoice)
    left = EXACT.subtract(invoice.total, total([each.total for each in invoice.credits]))
    if credit.total > left and not whole.has_returns:
        message = (
            f"This would credit {credit.total} {credit.currency}, and only {left} is left of "
            f"{invoice.number}. Credit more of its discounts too, or all the rest of it."
        )
        raise refusal(Reason.NEGATIVE_TOTAL, message)
    with localcontext(EXACT):
        check_within(whole, credit)
        for balance in _refunded_orders(invoice, credit):
            for rate, amount in _amounts(credit, balance).items():
                room, is_gross = balance.left[rate], invoice.prices_include_tax
                if amount > max(room.amount(is_gross), ZERO):
                    own = balance.invoiced[rate].part(amount, is_gross, credit.currency)
                    what = f"{own.gross} {credit.currency} {at_rate(rate, own)}"
                    raise exceeds(what, str(room.gross), name_of(balance))


def _refunded_orders(invoice: Source, credit: Document) -> list[Balance]:
    """The merged orders that the credit note has lines of, and that returns have given money back on."""
    returned = (line for each in invoice.credits if each.is_from_named_return for line in each.lines)
    refunded = {line.order_number for line in returned if line.order_number and not line.credited_line_id}
    return [Balance(invoice, [each]) for each in sorted(refunded & {x.order_number for x in credit.lines})]


def _amounts(credit: Document, balance: Balance) -> AmountsByRate:
    lines = [line for line in credit.lines if balance.covers(line.order_number)]
    shares = [
        share for each in credit.adjustments if balance.covers(each.order_number) for share in each.shares
    ]
    entries: list[Line | Share] = [*lines, *shares]
    sums = pricing.by_rate((shown(each.rate), each.amount or ZERO) for each in entries)
    return {shown(rate): amount for rate, amount in sums.items()}
