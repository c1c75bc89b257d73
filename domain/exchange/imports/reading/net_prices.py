"""Shops whose lines fall short of their total: by rounded unit prices, or by units that were refunded."""

from collections.abc import Sequence
from decimal import Decimal

from db.model.documents import ZERO
from domain.basics.currencies import MINOR_UNITS
from domain.documents import money
from domain.exchange.imports.reading.figures import FileLine, FileTotals
from domain.exchange.imports.reading.line_taxes import HIGHEST_PERCENT


def settle(totals: FileTotals, lines: Sequence[FileLine], currency: str) -> Decimal | None:
    """Where it takes a refund off the order, it returns the total that the buyer has kept."""
    unit = MINOR_UNITS[currency]
    for line in lines:
        if line.exact_amount is not None and line.amount is None:
            if abs(line.exact_amount - line.worth) <= unit * line.quantity / 2:
                _give_amount(line, line.exact_amount, currency)
            else:
                line.exact_amount = None  # it includes refunded units
    if totals.stated_total is None:
        return None
    rounded = [x for x in lines if x.quantity > 1 and x.amount is None and x.exact_amount is None and x.worth]
    room = money.rounded(unit * sum(line.quantity for line in rounded) / 2, currency)
    margin = room + unit * len(lines)
    goods = sum((line.worth for line in lines), ZERO)
    is_reduced = _gap(totals, goods) > margin and _take_off_refund(totals, goods, margin, currency)
    for line in lines if is_reduced else ():
        line.stated_tax = None
    if 0 < abs(gap := _gap(totals, goods)) <= margin:
        shares = money.share_out(max(-room, min(gap, room)), [line.quantity for line in rounded], currency)
        for line, share in zip(rounded, shares, strict=True):
            _give_amount(line, line.worth + share, currency)
    return totals.stated_total if is_reduced else None


def _gap(totals: FileTotals, goods: Decimal) -> Decimal:
    charged = goods + totals.shipping_amount + totals.fee_amount + (totals.tax_amount or ZERO)
    return (totals.stated_total or ZERO) - charged


def _give_amount(line: FileLine, amount: Decimal, currency: str) -> None:
    if (amount := money.rounded(amount, currency)) != line.worth:
        line.amount, line.unit_price = amount, None


def _take_off_refund(totals: FileTotals, goods: Decimal, margin: Decimal, currency: str) -> bool:
    """Only if the refund is the missing units and their tax, with or without the shipping."""
    total, tax = totals.stated_total or ZERO, totals.tax_amount or ZERO
    kept = total - abs(totals.refunded_amount or ZERO)
    if not ZERO <= kept < total:
        return False
    goods += totals.fee_amount
    in_step = money.rounded(money.fraction_of(tax, kept, total), currency)
    for shipping in (totals.shipping_amount, ZERO):
        if abs(goods + shipping + in_step - kept) <= margin:
            totals.shipping_amount, kept_tax = shipping, in_step
            break
    else:  # the refunded units may bear another rate than the rest
        kept_tax, missing = kept - goods - totals.shipping_amount, _gap(totals, goods - totals.fee_amount)
        if not ZERO <= tax - kept_tax <= min(tax, money.percent_of(missing, HIGHEST_PERCENT) + margin):
            return False
    totals.stated_total, totals.tax_amount = kept, None if totals.tax_amount is None else kept_tax
    return True
