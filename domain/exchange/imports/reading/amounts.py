"""A file's flat columns for shipping, discount and tax, as a document's adjustments and taxes."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from db.model.codes import AdjustmentType
from db.model.documents import ZERO, Adjustment, DocumentTax, GivenHeader
from domain.basics.currencies import MINOR_UNITS
from domain.documents.money import percent_of
from domain.exchange.imports.reading.figures import FileLine, FileTotals
from domain.exchange.imports.values.codes import name_and_rate

REASONS = {"shipping": "Shipping", "fee": "Fees", "discount": "Discount"}  # of the adjustments, by column

_ANY_TAX = "Tax"


class _Way(NamedTuple):
    """One way in which shops add up an order. No column says which, so the stated total decides."""

    prices_include_tax: bool = False
    prices_include_discount: bool = False
    lacks_marketplace_tax: bool = False


def settle(document: GivenHeader, totals: FileTotals, lines: Sequence[FileLine]) -> None:
    """Gives the document what the file's own columns mean. The lines' amounts are added to `totals`."""
    for line in lines:
        totals.shipping_amount += line.shipping_amount
        totals.fee_amount += line.fee_amount
        totals.discount_amount += line.discount_amount
        if line.tax_amount is not None:
            totals.tax_amount = (totals.tax_amount or ZERO) + line.tax_amount
    totals.discount_amount = abs(totals.discount_amount)  # shops write it with either sign
    for line in lines if totals.tax_amount is None else ():
        if line.tax_name and line.tax_percent is None:
            line.tax_percent = name_and_rate(line.tax_name)[1]

    way = _way(totals, lines, document.currency)
    document.prices_include_tax, document.stated_total = way.prices_include_tax, totals.stated_total
    if totals.marketplace_tax_amount and not way.lacks_marketplace_tax:
        totals.tax_amount = (totals.tax_amount or ZERO) + totals.marketplace_tax_amount
    discount = ZERO if way.prices_include_discount else totals.discount_amount
    signed = totals.shipping_amount, totals.fee_amount, -discount
    document.adjustments = tuple(
        Adjustment(AdjustmentType.CHARGE if amount > 0 else AdjustmentType.ALLOWANCE, reason, abs(amount))
        for reason, amount in zip(REASONS.values(), signed, strict=True)
        if amount
    )
    document.taxes = _taxes(totals, lines)


def _way(totals: FileTotals, lines: Sequence[FileLine], currency: str) -> _Way:
    """The way that comes nearest to the stated total, if any comes within rounding."""
    usual = _Way(bool(totals.prices_include_tax))
    if (stated := totals.stated_total) is None:
        return usual
    goods = sum((line.worth for line in lines), ZERO)
    rated = sum((percent_of(line.worth, line.tax_percent) for line in lines if line.tax_percent), ZERO)
    charged = goods + totals.shipping_amount + totals.fee_amount

    def gap(way: _Way) -> Decimal:
        net = charged - (ZERO if way.prices_include_discount else totals.discount_amount)
        added = totals.tax_amount or (rated * net / goods if goods else ZERO)
        added += ZERO if way.lacks_marketplace_tax else totals.marketplace_tax_amount
        return abs(net + (ZERO if way.prices_include_tax else added) - stated)

    bases = [False, True] if totals.prices_include_tax is None else [totals.prices_include_tax]
    nearest = min((_Way(*each) for each in product(bases, (False, True), (False, True))), key=gap)
    return nearest if gap(nearest) <= MINOR_UNITS.get(currency.upper(), ZERO) * len(lines) else usual


def _taxes(totals: FileTotals, lines: Sequence[FileLine]) -> tuple[DocumentTax, ...]:
    """The named taxes if they explain the whole amount, and otherwise that amount as one tax."""
    amount, named = totals.tax_amount, totals.named_taxes
    if named and amount in (None, sum(each.amount or ZERO for each in named)):
        return tuple(_tax(each.name, each.amount) for each in named)
    if amount is None or (not amount and totals.stated_total is not None):
        return ()
    tax = _tax(totals.tax_name or (named[0].name if len(named) == 1 and amount else None), amount)
    # One rate on every line is the rate of the stated tax. Saving refuses several.
    if len(rates := {line.tax_percent for line in lines}) == 1 and None not in rates:
        tax.percent = rates.pop()
        for line in lines:
            line.tax_percent = None
    return (tax,)


def _tax(label: str | None, amount: Decimal | None) -> DocumentTax:
    name, percent = name_and_rate(label or _ANY_TAX)
    return DocumentTax(name or _ANY_TAX, percent, amount)
