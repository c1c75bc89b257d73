"""A shop gives only the amount of a refund. What it was for, and so its rates, shows in that amount."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from db.model.codes import AdjustmentType
from db.model.documents import BY_OWN_TAXES, ZERO, Document, Line, Rate
from domain.basics.currencies import MINOR_UNITS
from domain.documents import money, pricing
from domain.documents.credits.asks import CANCELLATION, REFUND
from domain.documents.credits.balance import Balance
from domain.documents.saving.amounts import as_read
from domain.documents.saving.inputs import LineInput
from domain.exchange.imports.reading.amounts import REASONS
from domain.exchange.imports.refunds.owing import Standing, Step

_SHIPPING = REASONS["shipping"]
_ONE = Decimal(1)
_ROUNDED_BY = 2  # minor units, where tax is added or a discount is shared


class Content(NamedTuple):
    lines: list[LineInput]
    is_shared: bool = False  # among rates that the refund may not have had


def content_for(step: Step, standing: Standing) -> Content:
    amount = step.amount
    if not step.prepaid:  # it takes all that the refunds leave
        return Content([_as_money(amount, CANCELLATION)])
    if amount in (standing.left, standing.left_of_paid):  # then what is left of each rate is right
        return Content([_as_money(amount)])
    prices = _Prices(standing.order, standing.invoices)
    if lines := prices.lines_for(amount):
        return Content(lines)
    return Content([_as_money(amount)], is_shared=prices.may_have_several_rates)


def _as_money(amount: Decimal, item: str = REFUND, number: int = 1) -> LineInput:
    return LineInput(number, item, _ONE, description=item, stocked=False, amount=amount)


class _Prices:
    """What the buyer has paid for each part of an order. Its invoices know the rates better than it does."""

    def __init__(self, order: Document, invoices: Sequence[Balance]) -> None:
        self._order = read = as_read(order) if order.taxes else order
        self._invoices = invoices
        self._billed = {line.item: (each.invoice, line.rate) for each in invoices for line in each.lines}
        goods = money.total([money.amount_of(line, read.currency) for line in read.lines])
        discount = money.total(
            [x.billed_amount for x in read.adjustments if x.type is AdjustmentType.ALLOWANCE]
        )
        # A discount is on all the lines, or on others alone.
        self._paid_shares = {_ONE, _ONE - money.fraction_of(_ONE, discount, goods) if goods else _ONE}

    @property
    def may_have_several_rates(self) -> bool:
        if self._invoices:
            return len({rate for each in self._invoices for rate in each.invoiced}) > 1
        order = self._order
        is_unknown = any(row.is_effective for row in order.tax_by_rate) and len(order.lines) > 1
        return is_unknown or len(pricing.rows_by_rate(order)) > 1

    def lines_for(self, amount: Decimal) -> list[LineInput] | None:
        """If it is some units of just one item, the shipping, or both."""
        shipping = self._shipping()
        found = {(_SHIPPING, shipping): [_as_money(amount, _SHIPPING)]} if amount == shipping else {}
        for charged in {ZERO, shipping}:
            for line in self._order.lines:
                for units in self._units_for(line, amount - charged):
                    goods = LineInput(1, line.item, units, None, line.description, line.unit, stocked=False)
                    goods.amount = amount - charged
                    found[line.item, charged] = [
                        goods,
                        *([_as_money(charged, _SHIPPING, 2)] if charged else []),
                    ]
        return next(iter(found.values())) if len(found) == 1 else None

    def _units_for(self, line: Line, amount: Decimal) -> Iterator[Decimal]:
        order = self._order
        whole = self._gross(
            money.amount_of(line, order.currency), *self._billed.get(line.item, (order, line.rate))
        )
        for share in self._paid_shares if whole > 0 and amount > 0 else ():
            price = whole * share / line.quantity
            units = min(Decimal(round(amount / price)), line.quantity) if price > 0 else ZERO
            is_exact = order.prices_include_tax and share == _ONE
            room = ZERO if is_exact else _ROUNDED_BY * MINOR_UNITS[order.currency]
            if units and abs(money.rounded(price * units, order.currency) - amount) <= room:
                yield units

    def _shipping(self) -> Decimal:
        if self._invoices:
            return money.total(
                [x.left.gross for each in self._invoices for x in each.charges if x.reason == _SHIPPING]
            )
        order = self._order
        shares = [share for each in order.adjustments if each.reason == _SHIPPING for share in each.shares]
        return money.rounded(
            money.total([self._gross(x.amount, order, x.rate) for x in shares]), order.currency
        )

    def _gross(self, amount: Decimal, taxed_on: Document, rate: Rate) -> Decimal:
        if self._order.prices_include_tax:
            return amount
        percent = rate[0] or ZERO
        if rate == BY_OWN_TAXES:
            percent = money.total([row.percent for row in taxed_on.tax_by_rate if row.name])
        return amount + money.percent_of(amount, percent)
