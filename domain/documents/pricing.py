"""A document's nets, taxes and totals, from its lines and adjustments. All its figures come from here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from db.model.codes import AdjustmentType, TaxCategory
from db.model.documents import (
    BY_OWN_TAXES,
    EXACT,
    HUNDRED,
    ZERO,
    Adjustment,
    Document,
    DocumentTax,
    Line,
    Rate,
    Share,
    Tax,
)
from domain.documents.money import amount_of, fraction_of, percent_of, rounded, share_out, total
from domain.documents.tax_categories import ShownRate, shown

AmountsByRate = dict[Rate, Decimal]
Taxes = Mapping[ShownRate, Sequence[Decimal]]  # one amount a rate, or one for each of a document's own taxes

_NONE_AGREED: Taxes = {}
_HUNDREDTH = Decimal("0.01")


def by_rate(amounts: Iterable[tuple[Rate, Decimal]]) -> AmountsByRate:
    sums: AmountsByRate = {}
    for rate, amount in amounts:
        sums[rate] = EXACT.add(sums.get(rate, ZERO), amount)
    return sums


def shares_of(document: Document) -> Iterator[Share]:
    return (share for adjustment in document.adjustments for share in adjustment.shares)


def adjustment_by_rate(
    adjustment: Adjustment, values: AmountsByRate, lines: Sequence[Line], currency: str
) -> AmountsByRate:
    """What a given adjustment comes to on lines of these values."""
    amount = adjustment.amount
    if amount is None:
        amount = rounded(
            percent_of(max(total([*values.values()]), ZERO), adjustment.percent or ZERO), currency
        )
    return spread(adjustment, EXACT.multiply(amount, adjustment.sign), values, lines, currency)


def spread(
    adjustment: Adjustment, amount: Decimal, values: AmountsByRate, lines: Sequence[Line], currency: str
) -> AmountsByRate:
    """At its own rate, or else among the lines' rates by value, or by quantity where they have none."""
    if adjustment.has_own_rate:
        return {adjustment.rate: rounded(amount, currency)}
    # 20% is one rate, whether or not a line also says that it is STANDARD.
    names = {_in_order(rate): rate for rate in sorted({line.rate for line in lines}, key=lambda r: not r[1])}
    weights = by_rate((names.get(_in_order(rate), rate), value) for rate, value in values.items())
    weights = {rate: value for rate, value in weights.items() if value > 0}
    weights = weights or by_rate((names[_in_order(line.rate)], line.quantity) for line in lines)
    rates = sorted(weights, key=_in_order)
    return dict(zip(rates, share_out(amount, [weights[rate] for rate in rates], currency), strict=True))


def share_again(document: Document, adjustments: Iterable[Adjustment]) -> None:
    """Spreads what each comes to over the rates that it and the lines have now."""
    lines, currency = document.lines, document.currency
    for each in adjustments:
        values = by_rate((line.rate, amount_of(line, currency)) for line in lines)
        amounts = spread(each, each.signed_amount, values, lines, currency)
        each.shares = tuple(Share(*rate, amount) for rate, amount in amounts.items())


@lru_cache(maxsize=1_024)
def _in_order(rate: Rate) -> tuple[ShownRate, bool]:
    return shown(rate), rate[0] is None


def tax_added(net: Decimal, percent: Decimal, currency: str) -> Decimal:
    return rounded(percent_of(net, percent), currency)


def taxes_on(amount: Decimal, taxes: Sequence[DocumentTax], document: Document) -> list[Decimal]:
    """Each of the taxes on an amount, which includes them if the document's prices do."""
    currency = document.currency
    percents = [tax.percent or ZERO for tax in taxes if tax.amount is None]
    if document.prices_include_tax:
        gross = EXACT.subtract(amount, total([tax.amount or ZERO for tax in taxes]))
        net = rounded(fraction_of(gross, HUNDRED, HUNDRED + total(percents)), currency)
        computed = iter(share_out(EXACT.subtract(gross, net), percents, currency))
    else:
        computed = (tax_added(amount, percent, currency) for percent in percents)
    return [next(computed) if tax.amount is None else tax.amount for tax in taxes]


def rate_of_own_taxes(document: Document) -> ShownRate | None:
    """What its `taxes` apply to. Where they are all zero, its lines have a zero rate instead of the mark."""
    if not document.taxes:
        return None
    is_marked = any(entry.rate == BY_OWN_TAXES for entry in (*document.lines, *shares_of(document)))
    return BY_OWN_TAXES if is_marked else shown(document.lines[0].rate)


def taxes_at(rate: ShownRate, document: Document) -> Sequence[DocumentTax]:
    return document.taxes if rate == rate_of_own_taxes(document) else (DocumentTax(None, rate[0]),)


def charges_at(rate: ShownRate, document: Document) -> Decimal:
    charges = (each for each in document.adjustments if each.type is AdjustmentType.CHARGE)
    return total([share.amount for each in charges for share in each.shares if shown(share.rate) == rate])


def add_up(document: Document, agreed: Taxes = _NONE_AGREED) -> None:
    """Sets nets and totals. Tax is rounded once a rate, unless `sharing.py` gives a part its `agreed` tax."""
    currency = document.currency
    groups: defaultdict[ShownRate, list[Line | Share]] = defaultdict(list)
    for line in document.lines:
        line.net = amount_of(line, currency)
        groups[shown(line.rate)].append(line)
    for share in shares_of(document):
        share.net = share.amount
        groups[shown(share.rate)].append(share)

    nets, breakdown = [], []
    for rate, entries in sorted(groups.items(), key=lambda each: (each[0] == BY_OWN_TAXES, each[0])):
        net, taxes = total([entry.net for entry in entries]), taxes_at(rate, document)
        amounts = agreed.get(rate) or taxes_on(net, taxes, document)
        if document.prices_include_tax:
            net = EXACT.subtract(net, total(amounts))
        rows = [_row(tax, rate, net, amount, document) for tax, amount in zip(taxes, amounts, strict=True)]
        if document.prices_include_tax:
            _share_net(net, entries, total([row.percent for row in rows]), currency)
        nets.append(net)
        breakdown += rows
    document.line_count, document.tax_by_rate = len(document.lines), tuple(breakdown)
    document.net, document.tax = total(nets), total([tax.tax_amount for tax in breakdown])
    document.rounding = rounded(document.rounding, currency)


def _share_net(net: Decimal, entries: Sequence[Line | Share], percent: Decimal, currency: str) -> None:
    """Gross amounts that nearly cancel out say nothing of the rate, so deductions go by the percent."""
    if goods := [entry for entry in entries if entry.net > 0]:
        for entry in (entry for entry in entries if entry.net <= 0):
            entry.net = rounded(fraction_of(entry.net, HUNDRED, HUNDRED + max(percent, ZERO)), currency)
            net = EXACT.subtract(net, entry.net)
        entries = goods
    for entry, own in zip(entries, share_out(net, [entry.net for entry in entries], currency), strict=True):
        entry.net = own


def effective_percent(tax: Decimal, net: Decimal) -> Decimal:
    return EXACT.quantize(fraction_of(HUNDRED, tax, net), _HUNDREDTH) if net else ZERO


def _row(tax: DocumentTax, rate: ShownRate, net: Decimal, amount: Decimal, document: Document) -> Tax:
    percent, category = tax.percent, rate[1]
    if tax.spares_charges:
        net = EXACT.subtract(net, charges_at(rate, document))
    if percent is None:
        percent = effective_percent(amount, net)
    if category is TaxCategory.STANDARD and not percent and not amount:
        category = TaxCategory.ZERO_RATED
    is_effective = tax.percent is None and bool(amount)
    return Tax(percent, net, amount, category, tax.name, document.tax_country, is_effective, tax.collected_by)


def rows_by_rate(document: Document) -> dict[ShownRate, list[Tax]]:
    """The rows of its breakdown that tax the lines and shares of each rate. Only its own taxes have names."""
    rows = {(tax.percent, tax.category): [tax] for tax in document.tax_by_rate if not tax.name}
    if rate := rate_of_own_taxes(document):
        rows[rate] = [tax for tax in document.tax_by_rate if tax.name]
    return rows


def taxes_of(document: Document) -> dict[ShownRate, tuple[Decimal, list[Decimal]]]:
    """At each rate, the amount that was taxed and its taxes, read back from the breakdown."""
    found = {}
    for rate, own in rows_by_rate(document).items():
        net, amounts = max(tax.net_amount for tax in own), [tax.tax_amount for tax in own]
        found[rate] = total([net, *(amounts if document.prices_include_tax else ())]), amounts
    return found
