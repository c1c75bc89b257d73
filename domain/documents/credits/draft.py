"""A credit note in the making, which is taxed from what is left of its invoice."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from db.model.codes import AdjustmentBilling, AdjustmentType, Reason
from db.model.documents import BY_OWN_TAXES, ZERO, Adjustment, Document, Rate, Share
from db.model.kinds import CREDIT_NOTE
from domain.basics.errors import Refusal, refusal
from domain.basics.wording import plain
from domain.documents import company_currency, pricing
from domain.documents.composing import compose, payments
from domain.documents.composing.compose import Quantities
from domain.documents.credits.balance import Balance, as_part
from domain.documents.credits.figures import NOTHING, Base, Figures, FiguresByRate, figures_of, sum_of
from domain.documents.money import rounded
from domain.documents.tax_categories import ShownRate, shown
from domain.documents.translations import translated

AmountsByRate = Mapping[ShownRate, Decimal]

ALREADY_CREDITED, NOT_REFUNDED, _ROUNDING = "Already credited", "Not refunded", "Rounding"


def goods_of(balance: Balance, quantities: Quantities, date: dt.date, *, rebills: bool = False) -> Document:
    """So much of the invoice's lines, with their share of its adjustments. A `Draft` gives it its figures."""
    invoice = replace(balance.invoice, earlier_parts=list(map(as_part, balance.invoice.credits)))
    return compose.part_of(invoice, quantities, CREDIT_NOTE, date, rebills=rebills)


class Draft:
    """Whoever adds an amount to the document also takes it here."""

    def __init__(self, balance: Balance, document: Document) -> None:
        self.balance, self.document = balance, document
        self.taken: FiguresByRate = {}
        self._is_gross = balance.invoice.prices_include_tax
        document.rounding = ZERO
        for line in document.lines:
            self.take(shown(line.rate), line.amount or ZERO, self._is_gross, Base.GOODS)
        for each in document.adjustments:
            base = Base.CHARGES if each.type is AdjustmentType.CHARGE else Base.GOODS
            for share in each.shares:
                self.take(shown(share.rate), share.amount, self._is_gross, base)

    def room(self, rate: ShownRate) -> Figures:
        return self.balance.left[rate] - self.taken.get(rate, NOTHING)

    @property
    def total_room(self) -> Decimal:
        return self.balance.left_total - sum_of(self.taken, True) - self.document.rounding

    def take(self, rate: ShownRate, amount: Decimal, with_tax: bool, base: Base = Base.BOTH) -> Decimal:
        """Returns the amount as the document states it, which is on the basis of its invoice's prices."""
        left, before = self.balance.left[rate], self.taken.get(rate, NOTHING)
        if left.spares_charges:
            self.taken[rate] = before + self.room(rate).part(amount, with_tax, self.document.currency, base)
        else:  # tax is rounded once a rate
            self.taken[rate] = left.part(before.amount(with_tax) + amount, with_tax, self.document.currency)
        return self.taken[rate].amount(self._is_gross) - before.amount(self._is_gross)

    def rate_as_stated(self, rate: ShownRate) -> Rate:
        invoice = self.balance.invoice
        return next(x.rate for x in (*invoice.lines, *pricing.shares_of(invoice)) if shown(x.rate) == rate)

    def deduct(
        self, reason: str, amounts: AmountsByRate, with_tax: bool, order_number: str | None = None
    ) -> None:
        """Only at a rate at which the invoice is below zero is an amount so too, and becomes a charge."""
        for type_, sign in ((AdjustmentType.ALLOWANCE, -1), (AdjustmentType.CHARGE, 1)):
            shares = tuple(
                Share(*self.rate_as_stated(rate), self.take(rate, -amount, with_tax))
                for rate, amount in amounts.items()
                if amount * sign < 0
            )
            if shares:
                words = translated(reason, self.document.language)
                made = Adjustment(type_, words, billing=AdjustmentBilling.PRO_RATA, shares=shares)
                made.amount, made.deducts_credits = made.billed_amount, reason == ALREADY_CREDITED
                made.order_number = order_number
                self.document.adjustments += (made,)

    def deduct_earlier_money(self, taken: AmountsByRate, balance: Balance) -> None:
        """`taken` is what this credit note has of the balance, of which it takes all remaining lines."""
        excess = {}
        for rate, figures in balance.left.items():
            over = taken.get(rate, ZERO) - figures.amount(self._is_gross)
            if over * balance.invoiced[rate].amount(self._is_gross) > 0:
                excess[rate] = over
        self.deduct(ALREADY_CREDITED, excess, self._is_gross, only_order(balance))

    @property
    def amounts(self) -> AmountsByRate:
        return {rate: figures.amount(self._is_gross) for rate, figures in self.taken.items()}

    def take_rounding(self) -> None:
        """It goes with the last of the invoice, or sooner where the credit would exceed it without."""
        credit, left = self.document, self.balance.rounding_left
        if not any(self.room(rate).gross for rate in self.balance.left):
            credit.rounding = left
        elif left < credit.rounding and self.total_room < 0:
            credit.rounding = max(left, credit.rounding + self.total_room)

    def _take_rounded_off(self) -> None:
        """With the last of the total go the cents that the invoice has rounded off, so that none is left."""
        credit, rounding = self.document, self.balance.rounding_left
        rooms = {rate: -self.room(rate).gross for rate in self.balance.left}
        is_last = rounding < credit.rounding and not (self.total_room or credit.rebills)
        if is_last and max(rooms.values()) <= 0:
            self.deduct(_ROUNDING, rooms, with_tax=True)
            credit.rounding = rounding

    def priced(self, is_paid_out: bool = False) -> Document:
        self._take_rounded_off()
        credit, invoice = (
            self.document,
            replace(self.balance.invoice, earlier_parts=list(self.balance.invoice.credits)),
        )
        own_rate, credit.taxes = pricing.rate_of_own_taxes(invoice), invoice.taxes
        agreed = {rate: [row.tax_amount for row in each.rows] for rate, each in self.taken.items()}
        if own_rate in agreed:
            pairs = zip(invoice.taxes, agreed[own_rate], strict=True)
            credit.taxes = tuple(x if x.amount is None else replace(x, amount=own) for x, own in pairs)
        elif own_rate == BY_OWN_TAXES:
            credit.taxes = ()
        pricing.add_up(credit, agreed)
        for rate, rows in pricing.rows_by_rate(credit).items():  # money may be for charges that a tax spares
            for row, own in zip(rows, self.taken[rate].rows, strict=True):
                row.net_amount = min(own.net_amount, self.taken[rate].net, key=abs)
        credit.stated_total = None if invoice.stated_total is None else credit.payable
        credit.prepaid, credit.paid_amount = is_paid_out, None
        payments.give_share(credit, invoice, ZERO, completes=False)
        company_currency.hold(credit, invoice)
        return credit


def only_order(balance: Balance) -> str | None:
    return min(balance.orders) if balance.orders and len(balance.orders) == 1 else None


def takes_last_lines(balance: Balance, quantities: Quantities) -> bool:
    goods = [line for line in balance.lines if line.pending > 0 and not line.is_negative]
    return bool(goods) and all(quantities.get(line.id) == line.pending for line in goods)


def exceeds(what: str, left: str, named: str) -> Refusal:
    return refusal(Reason.EXCEEDS_INVOICE, f"This would credit {what}, and only {left} is left of {named}.")


def at_rate(rate: ShownRate, figures: Figures) -> str:
    return "under its own taxes" if rate == BY_OWN_TAXES else f"at {plain(figures.percent)}%"


def name_of(balance: Balance) -> str:
    number = balance.invoice.number
    return f"{' and '.join(sorted(balance.orders))} on {number}" if balance.orders else number


def check_within(balance: Balance, credit: Document) -> None:
    """No credit note goes beyond its invoice's total, any of its rates, or any of its quantities."""
    currency, is_gross = credit.currency, credit.prices_include_tax
    if credit.payable > balance.left_total and (balance.has_returns or credit.is_from_named_return):
        raise exceeds(f"{credit.payable} {currency}", str(balance.left_total), name_of(balance))
    for rate, own in figures_of([credit]).items():
        left = balance.left.get(rate, NOTHING)
        if any(own.amount(with_tax) > max(left.amount(with_tax), ZERO) for with_tax in (True, is_gross)):
            what = f"{own.gross} {currency} {at_rate(rate, own)}"
            raise exceeds(what, str(rounded(max(left.gross, ZERO), currency)), name_of(balance))
    credited: defaultdict[int | None, Decimal] = defaultdict(Decimal)
    for made in (made for each in (*balance.invoice.credits, credit) for made in as_part(each).lines):
        credited[made.source_line_id] += made.quantity
    for line in balance.lines:
        if credited[line.id] > line.quantity:
            what = f"{plain(credited[line.id])} of {line.item} in all"
            raise refusal(
                Reason.EXCEEDS_INVOICE, f"This would credit {what}, which is more than is invoiced."
            )
