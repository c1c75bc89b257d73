"""By how much what is billed of an order would now come to more, with tax."""

from decimal import Decimal, localcontext

from db.model.codes import Reason
from db.model.documents import EXACT, ZERO, Document
from db.model.kinds import INVOICE
from db.model.sources import Source
from domain.basics.errors import Fault, Path
from domain.documents import pricing
from domain.documents.composing import compose, sharing
from domain.documents.composing.sharing import Billed
from domain.documents.money import fraction_of, rounded
from domain.documents.tax_categories import shown


def billed_difference(order: Source, billed: Billed) -> Decimal:
    """The order comes to what is billed, its pending rest, and this."""
    pending = {line.id: line.pending for line in order.lines if line.pending > 0}
    is_agreed = sharing.is_total_agreed(order)
    with localcontext(EXACT):
        if any(line.elsewhere for line in order.lines) or (order.unknown and (pending or not is_agreed)):
            return rounded(_by_prices_alone(order, billed), order.currency)
        rest = compose.part_of(order, pending, INVOICE, order.date) if pending else None
        if is_agreed:
            return order.payable - billed.payable - (rest.payable if rest else ZERO)
        # Each part's tax is rounded by itself, and those cents are no difference.
        if not (billed.is_repriced or _has_other_adjustments(order, billed, rest) or _has_other_taxes(order)):
            return ZERO
        amounts, later = sharing.amounts_of(order), sharing.amounts_of(rest) if rest else {}
        now = {rate: amount - later.get(rate, ZERO) for rate, amount in amounts.items()}
        taxes = (pricing.taxes_on(net, pricing.taxes_at(rate, order), order) for rate, net in now.items())
        return sum(now.values(), ZERO) + sum(map(sum, taxes)) - billed.payable


def note(order: Document, amount: Decimal, path: Path) -> Fault:
    way, remedy = ("more", "") if amount > 0 else ("less", "credit that amount, ")
    message = (
        f"What is billed of it would now come to {abs(amount)} {order.currency} {way}, and no invoice has "
        "changed. Credit the invoice with rebill and invoice the order again, "
        f"{remedy}or dismiss the difference."
    )
    return Fault(Reason.BILLED_DIFFERENCE, message, path, order.id)


def _by_prices_alone(order: Source, billed: Billed) -> Decimal:
    """Where the rest cannot be priced, the lines' new prices bear tax as their invoices did."""
    change = sum((sharing.change_of_price(line, order.currency) for line in order.lines), ZERO)
    return fraction_of(change, billed.payable, billed.amount) if billed.amount else change


def _has_other_adjustments(order: Source, billed: Billed, rest: Document | None) -> bool:
    later = {each.source_position: each.signed_amount for each in (rest.adjustments if rest else ())}
    return any(
        each.signed_amount != sum(billed.adjustments[n].values()) + later.get(n, ZERO)
        or (
            each.has_own_rate and any(shown(rate)[0] != shown(each.rate)[0] for rate in billed.adjustments[n])
        )
        for n, each in enumerate(order.adjustments)
    )


def _has_other_taxes(order: Source) -> bool:
    percents = [tax.percent for tax in order.taxes]
    return any(part.taxes and [tax.percent for tax in part.taxes] != percents for part in order.earlier_parts)
