"""What a file's rows say of their own tax."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import ceil

from db.model.documents import HUNDRED, ZERO, GivenHeader
from db.model.setup import CompanyRow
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

        def tax_on(amount: Decimal, percent: Decimal) -> Decimal:
            return amount * percent / (HUNDRED + percent if prices_include_tax else HUNDRED)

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


def by_shown_rate(
    document: GivenHeader, lines: Sequence[FileLine], company: CompanyRow
) -> dict[Decimal | None, list[FileLine]]:
    """Where a row's tax is on all that it costs, with its shipping and discount, and is the seller's VAT."""
    sale = Sale(document, company, NO_ITEM_RATES)
    if not sale.is_vat_seller or sale.leaves_area:
        return {}
    lawful = sale.legal_rates(sale.home) | sale.legal_rates(sale.destination)
    groups: dict[Decimal | None, list[FileLine]] = {}
    for line in lines:
        fitting = _rates_that_fit(line, lawful, document.currency.upper())
        groups.setdefault(fitting[0] if len(fitting) == 1 else None, []).append(line)
    return groups


def _rates_that_fit(line: FileLine, lawful: Iterable[Decimal], currency: str) -> list[Decimal]:
    if not (stated := line.tax_amount):
        return [] if stated is None else [ZERO]
    cost = line.worth + line.shipping_amount + line.fee_amount - abs(line.discount_amount)
    taxes = {percent: cost * percent / (HUNDRED + percent) for percent in lawful}
    roundings = ceil(line.quantity) + sum(map(bool, (line.shipping_amount, line.fee_amount)))
    return [rate for rate, tax in taxes.items() if abs(tax - stated) <= slack(tax, rate, roundings, currency)]
