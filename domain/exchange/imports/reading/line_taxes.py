"""What a file's rows say of their own tax."""

from collections.abc import Sequence
from decimal import Decimal
from math import ceil

from db.model.documents import HUNDRED, ZERO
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


def taxed_alike(lines: Sequence[FileLine], unit: Decimal) -> list[list[FileLine]]:
    """The lines in groups, by the share of tax in all that each of them costs."""
    groups: list[list[FileLine]] = []
    for line in sorted(lines, key=_cost, reverse=True):
        for group in groups:
            first = group[0]
            expected = (first.tax_amount or ZERO) * _cost(line) / _cost(first) if _cost(first) > 0 else ZERO
            if abs(expected - (line.tax_amount or ZERO)) <= unit * (ceil(line.quantity) + 1):
                group.append(line)
                break
        else:
            groups.append([line])
    return groups


def _cost(line: FileLine) -> Decimal:
    return line.worth + line.shipping_amount + line.fee_amount - abs(line.discount_amount)
