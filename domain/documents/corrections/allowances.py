"""Money that a credit note with rebill deducts was given back before, so the next invoice allows for it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal, localcontext

from db.model.codes import AdjustmentBilling, AdjustmentType
from db.model.corrections import Refund, RefundedItem
from db.model.documents import EXACT, ZERO, Adjustment, Document, Line, Share
from db.model.sources import Source
from db.model.tidying import tidy
from domain.documents import pricing
from domain.documents.composing import sharing
from domain.documents.money import fraction_of, rounded, share_out, total, worth
from domain.documents.tax_categories import ShownRate, shown


def has_deductions(credit: Document) -> bool:
    return any(each.deducts_credits for each in credit.adjustments)


def deducted(
    credit: Document, invoice: Document, credits: Sequence[Document], order_of: Mapping[int | None, int]
) -> Iterator[tuple[int, Refund]]:
    """With the id of the order that each goes to. `order_of` has that for each of the invoice's lines."""
    others = [each for each in credits if each.id != credit.id]
    deductions = [each for each in credit.adjustments if each.deducts_credits]
    shares = [(each, share) for each in deductions for share in each.shares]
    with localcontext(EXACT):
        for rate in dict.fromkeys(shown(share.rate) for _, share in shares):
            own = [(each, -share.amount) for each, share in shares if shown(share.rate) == rate]
            amounts = [amount for _, amount in own]
            taxes = _deducted_taxes(total(amounts), rate, credit, invoice)
            added = share_out(ZERO if credit.prices_include_tax else total(taxes), amounts, credit.currency)
            for (each, amount), tax in zip(own, added, strict=True):
                lines = [x for x in credit.lines if x.order_number == each.order_number] or credit.lines
                weights = _weights(lines, rate, order_of)
                parts = share_out(amount + tax, [*weights.values()], credit.currency)
                for order_id, part in zip(weights, parts, strict=True):
                    # The part of a merged invoice is taxed afresh, without the deduction.
                    told, taxes = () if invoice.source_number is None else tuple(taxes), [ZERO] * len(taxes)
                    numbers = {x.order_number for x in lines if order_of[x.source_line_id] == order_id}
                    stated = fraction_of(amount, part, amount + tax) if part else ZERO
                    items = _given_for(rounded(stated, credit.currency), rate, numbers, credit, others)
                    yield order_id, Refund(credit.id, each.reason, *rate, part, told, items)


def _given_for(
    amount: Decimal, rate: ShownRate, orders: set[str | None], credit: Document, others: Sequence[Document]
) -> tuple[RefundedItem, ...]:
    """Money that names an item is that item's. The rest is shared by what that leaves of each."""
    values: defaultdict[str, Decimal] = defaultdict(Decimal)
    named = values.copy()
    for note in (credit, *others):
        for line in note.lines:
            if shown(line.rate) != rate or line.order_number not in (None, *orders):
                continue
            if note is credit or note.rebills:
                values[tidy(line.item)] += line.amount or ZERO
            elif note.is_from_named_return and not line.credited_line_id and line.credited_position is None:
                named[tidy(line.item)] += line.amount or ZERO
    own = {item: max(named[item], ZERO) for item, value in values.items() if value > 0}
    if not own:
        return ()
    rest = max(amount - total([*own.values()]), ZERO)
    shares = share_out(
        rest, [max(values[item] - given, ZERO) for item, given in own.items()], credit.currency
    )
    weights = {item: own[item] + share for item, share in zip(own, shares, strict=True)}
    return tuple(RefundedItem(item, weight) for item, weight in weights.items() if weight)


def _deducted_taxes(amount: Decimal, rate: ShownRate, credit: Document, invoice: Document) -> list[Decimal]:
    """What the credit note's taxes would be without the deduction, less what they are."""
    whole, taxes = pricing.taxes_of(invoice).get(rate, (ZERO, []))
    left, borne = pricing.taxes_of(credit).get(rate, (ZERO, [ZERO] * len(taxes)))
    return [
        rounded(fraction_of(tax, left + amount, whole), credit.currency) - own if whole else ZERO
        for tax, own in zip(taxes, borne, strict=False)
    ]


def handed_back(note: Document, order_of: Mapping[int | None, int]) -> Iterator[tuple[int, Refund]]:
    """Of a voided note. Nothing of it stands on its orders, so there is no tax to make up for."""
    for refund in note.corrections.refunds if note.corrections else ():
        weights = _weights(note.lines, (refund.tax_percent, refund.tax_category), order_of)
        parts = share_out(refund.amount, [*weights.values()], note.currency)
        for order_id, part in zip(weights, parts, strict=True):
            yield order_id, replace(refund, amount=part, taxes=())


def _weights(
    lines: Sequence[Line], rate: ShownRate, order_of: Mapping[int | None, int]
) -> dict[int, Decimal]:
    """By the value of each order's lines, as far as they are the ones that the money was given on."""
    weights: defaultdict[int, Decimal] = defaultdict(Decimal)
    for line in [line for line in lines if shown(line.rate) == rate] or lines:
        weights[order_of[line.source_line_id]] += line.amount or ZERO
    return {order_id: max(weight, ZERO) for order_id, weight in weights.items()}


def allow_for_refunds(order: Source) -> None:
    """Its rates are settled. Afterwards it comes to just that much less, with tax."""
    if not (refunds := order.corrections and order.corrections.refunds):
        return
    with localcontext(EXACT):
        amounts = sharing.amounts_of(order)
        stands = {rate: taxes for rate, (on, taxes) in pricing.taxes_of(order).items() if on == amounts[rate]}
        pricing.add_up(order, stands if order.states_its_tax else {})
        taxes = {rate: own for rate, (_, own) in pricing.taxes_of(order).items()}
        gross = {
            rate: amounts[rate] + (0 if order.prices_include_tax else sum(taxes[rate])) for rate in taxes
        }
        as_given = {shown(entry.rate): entry.rate for entry in (*pricing.shares_of(order), *order.lines)}
        shares = []
        for rate, amount in _at_its_rates(_by_rate(refunds, order), gross, order.currency).items():
            own = [
                rounded(fraction_of(tax, amount, gross[rate]), order.currency) if tax else tax
                for tax in taxes[rate]
            ]
            taxes[rate] = [tax - less for tax, less in zip(taxes[rate], own, strict=True)]
            shares.append(Share(*as_given[rate], (0 if order.prices_include_tax else sum(own)) - amount))
        if own_rate := pricing.rate_of_own_taxes(order):
            order.taxes = tuple(
                tax if tax.amount is None else replace(tax, amount=amount)
                for tax, amount in zip(order.taxes, taxes[own_rate], strict=True)
            )
        reason = "; ".join(dict.fromkeys(refund.reason for refund in refunds))
        allowance = Adjustment(AdjustmentType.ALLOWANCE, reason, billing=AdjustmentBilling.PRO_RATA)
        allowance.shares, allowance.source_position = tuple(shares), sharing.FOR_REFUNDS
        allowance.amount = allowance.billed_amount
        order.adjustments += (allowance,)
        pricing.add_up(order, taxes)
        order.stated_total = order.payable  # so that its parts add up to it


def _by_rate(refunds: Sequence[Refund], order: Source) -> defaultdict[ShownRate, Decimal]:
    """What was given for an item goes with it, if the order has it only at other rates now."""
    rates: defaultdict[str, defaultdict[ShownRate, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for line in order.lines:
        if (value := worth(line, line.quantity)) > 0:
            rates[line.item][shown(line.rate)] += value
    given: defaultdict[ShownRate, Decimal] = defaultdict(Decimal)
    for refund in refunds:
        old = refund.tax_percent, refund.tax_category
        weights = defaultdict(Decimal, {old: ZERO})
        for each in refund.items:
            now = rates[each.item] if rates[each.item] and old not in rates[each.item] else {old: each.weight}
            for rate, value in now.items():
                weights[rate] += fraction_of(each.weight, value, total([*now.values()]))
        parts = share_out(refund.amount, [*weights.values()], order.currency)
        for rate, part in zip(weights, parts, strict=True):
            given[rate] += part
    return given


def _at_its_rates(
    given: defaultdict[ShownRate, Decimal], gross: Mapping[ShownRate, Decimal], currency: str
) -> dict[ShownRate, Decimal]:
    """What was given back at a rate that a correction has taken off the order follows the others."""
    fits = {rate: min(max(given[rate], ZERO), max(amount, ZERO)) for rate, amount in gross.items()}
    room = [max(gross[rate] - amount, ZERO) for rate, amount in fits.items()]
    rest = share_out(total([*given.values()]) - total([*fits.values()]), room, currency)
    return {
        rate: amount + more for (rate, amount), more in zip(fits.items(), rest, strict=True) if amount + more
    }
