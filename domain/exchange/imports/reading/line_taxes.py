"""What a file's rows say of their own tax."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import partial
from math import ceil

from db.model.documents import HUNDRED, ZERO, GivenHeader
from db.model.setup import CompanyRow
from domain.documents.money import rounded
from domain.documents.rates.evidence import slack
from domain.documents.rates.sale import NO_ITEM_RATES, Sale
from domain.exchange.imports.reading.figures import FileLine, FileTotals
from domain.exchange.imports.values.codes import only_rate

HIGHEST_PERCENT = Decimal(27)  # of any VAT or sales tax


def name_rates(
    totals: FileTotals, lines: Sequence[FileLine], unit: Decimal, *, prices_include_tax: bool
) -> None:
    """Only if they can come to the stated tax. A shop may list one tax of several, or today's rate."""
    named = [
        (line, rate)
        for line in lines
        if line.tax_name and line.tax_percent is None and line.taxable
        if (rate := only_rate(line.tax_name)) is not None and not (rate and line.stated_tax == 0 < line.worth)
    ]
    if not named or totals.tax_amount == 0:
        return
    if totals.tax_amount is not None:
        tax_on = partial(_tax_on, is_gross=prices_include_tax)
        rated = sum((tax_on(line.worth, rate) for line, rate in named), ZERO)
        known = {id(line) for line, _ in named}
        others = [line.worth for line in lines if id(line) not in known]
        others += [totals.shipping_amount, totals.fee_amount, -totals.discount_amount]
        least, most = (sum(tax_on(side(x, ZERO), HIGHEST_PERCENT) for x in others) for side in (min, max))
        margin = unit * (sum(ceil(line.quantity) for line in lines) + 1)
        if not least - margin <= totals.tax_amount - rated <= most + margin:
            return
    for line, rate in named:
        line.tax_percent = rate


def lawful_rates(document: GivenHeader, company: CompanyRow) -> set[Decimal]:
    """There are none unless its tax is the seller's VAT."""
    sale = Sale(document, company, NO_ITEM_RATES)
    if not sale.is_vat_seller or sale.leaves_area:
        return set()
    return {*sale.legal_rates(sale.home), *sale.legal_rates(sale.destination)}


def by_shown_rate(
    lines: Sequence[FileLine], lawful: Collection[Decimal], currency: str
) -> dict[Decimal | None, list[FileLine]]:
    """Where a row's tax is on all that it costs, with its shipping and discount."""
    groups: dict[Decimal | None, list[FileLine]] = {}
    for line in lines if lawful else ():
        fitting = _rates_of_row(line, _charged(line), lawful, currency)
        groups.setdefault(fitting[0] if len(fitting) == 1 else None, []).append(line)
    return groups


def tax_what_was_charged(lines: Sequence[FileLine], lawful: Collection[Decimal], currency: str) -> None:
    """Where rows state the tax in their prices before promotions, it only shows their rates."""
    promoted = [line for line in lines if line.discount_amount]
    if all(_rates_of_row(line, _charged(line), lawful, currency) for line in promoted):
        return
    before = [_rates_of_row(x, _charged(x) + abs(x.discount_amount), lawful, currency) for x in promoted]
    if all(len(rates) == 1 for rates in before):
        for line, (rate,) in zip(promoted, before, strict=True):
            line.tax_amount = rounded(_tax_on(_charged(line), rate, is_gross=True), currency)


def extend_to_adjustments(
    totals: FileTotals, lines: Sequence[FileLine], lawful: Collection[Decimal], currency: str, is_gross: bool
) -> None:
    """The sum of the lines' own taxes says nothing of shipping and discounts, which follow the lines."""
    goods = sum((line.worth for line in lines), ZERO)
    if goods <= 0 or not totals.tax_amount:
        return
    shared = totals.discount_amount - sum(abs(line.discount_amount) for line in lines)
    discounted = [x.worth - abs(x.discount_amount) - shared * x.worth / goods for x in lines]
    for bases in (discounted, [line.worth for line in lines]):
        fitting = [
            [x.tax_percent]
            if x.tax_percent is not None
            else _rates_that_fit(x.stated_tax or ZERO, base, ceil(x.quantity), lawful, currency, is_gross)
            for x, base in zip(lines, bases, strict=True)
        ]
        if all(fitting):
            break
    charged = goods + totals.shipping_amount + totals.fee_amount - totals.discount_amount
    if all(len(rates) == 1 for rates in fitting):
        taxes = (_tax_on(x.worth, rate, is_gross) for x, (rate,) in zip(lines, fitting, strict=True))
        totals.tax_amount = rounded(sum(taxes, ZERO) * charged / goods, currency)
    elif taxed := sum(bases):  # converting it finds rates that bear this out, or asks for them
        totals.tax_amount = rounded(totals.tax_amount * charged / taxed, currency)


def _tax_on(amount: Decimal, percent: Decimal, is_gross: bool) -> Decimal:
    return amount * percent / (HUNDRED + percent if is_gross else HUNDRED)


def _charged(line: FileLine) -> Decimal:
    return line.worth + line.shipping_amount + line.fee_amount - abs(line.discount_amount)


def _rates_of_row(line: FileLine, cost: Decimal, lawful: Collection[Decimal], currency: str) -> list[Decimal]:
    if line.tax_amount is None:
        return []
    roundings = ceil(line.quantity) + sum(map(bool, (line.shipping_amount, line.fee_amount)))
    return _rates_that_fit(line.tax_amount, cost, roundings, lawful, currency, is_gross=True)


def _rates_that_fit(
    stated: Decimal, base: Decimal, roundings: int, lawful: Collection[Decimal], currency: str, is_gross: bool
) -> list[Decimal]:
    if not stated:
        return [ZERO]
    taxes = {rate: _tax_on(base, rate, is_gross) for rate in lawful}
    return [rate for rate, tax in taxes.items() if abs(tax - stated) <= slack(tax, rate, roundings, currency)]
