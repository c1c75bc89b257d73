"""What an invoice has billed, what its credit notes have taken back, and what is left."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from db.model.codes import AdjustmentType
from db.model.documents import EXACT, ZERO, Adjustment, Document, Share
from db.model.sources import Source, SourceLine
from domain.documents import pricing
from domain.documents.composing import compose
from domain.documents.credits.figures import NOTHING, Base, Figures, FiguresByRate, figures_of, sum_of
from domain.documents.money import rounded, total
from domain.documents.tax_categories import ShownRate, shown


class Charge(NamedTuple):
    """One of an invoice's charges, at one of its rates."""

    position: int
    reason: str
    rate: ShownRate
    left: Figures


@dataclass(frozen=True)
class Balance:
    """Of an invoice that has its `credits`, or of the part that some of its merged orders have in it."""

    invoice: Source
    orders: Collection[str] | None = None

    def covers(self, order_number: str | None) -> bool:
        return self.orders is None or order_number in self.orders

    @cached_property
    def lines(self) -> list[SourceLine]:
        return [line for line in self.invoice.lines if self.covers(line.order_number)]

    @cached_property
    def rates_by_item(self) -> dict[str, set[ShownRate]]:
        rates: dict[str, set[ShownRate]] = {}
        for line in self.lines:
            rates.setdefault(line.item, set()).add(shown(line.rate))
        return rates

    @cached_property
    def credit_notes(self) -> list[Document]:
        return self._own(self.invoice.credits)

    @cached_property
    def invoiced(self) -> FiguresByRate:
        return figures_of(self._own([self.invoice]))

    @cached_property
    def credited(self) -> FiguresByRate:
        return figures_of(self._credits)

    @cached_property
    def left(self) -> FiguresByRate:
        """Money that was given on a merged invoice as a whole is no order's, but leaves less for each."""
        left = {rate: each - self.credited.get(rate, NOTHING) for rate, each in self.invoiced.items()}
        if self.orders is not None:
            with_tax = self.invoice.prices_include_tax
            for rate, whole in Balance(self.invoice).left.items():
                own = left.get(rate, NOTHING).amount(with_tax)
                if own > 0 and whole.amount(with_tax) <= own:
                    left[rate] = whole
        return left

    @cached_property
    def rounding_left(self) -> Decimal:
        rounding = self.invoice.rounding if self.orders is None else ZERO
        return EXACT.subtract(rounding, total([each.rounding for each in self._credits]))

    @property
    def invoiced_total(self) -> Decimal:
        return self._sum(self._own([self.invoice]))

    @property
    def credited_total(self) -> Decimal:
        return self._sum(self._credits)

    @property
    def refunded_total(self) -> Decimal:
        return self._sum([each for each in self._credits if not each.rebills])

    @cached_property
    def left_total(self) -> Decimal:
        left = EXACT.subtract(self.invoiced_total, self.credited_total)
        if self.orders is not None:
            left = min(
                EXACT.add(sum_of(self.left, True), self.rounding_left), Balance(self.invoice).left_total
            )
        return rounded(max(left, ZERO), self.invoice.currency)

    @property
    def has_returns(self) -> bool:
        """Otherwise each of its credit notes is simply a part of it."""
        return any(
            credit.is_from_named_return or any(each.deducts_credits for each in credit.adjustments)
            for credit in self.invoice.credits
        )

    @cached_property
    def charges(self) -> list[Charge]:
        invoice, found = self.invoice, []
        given = [each for credit in invoice.credits for each in as_part(credit).adjustments]
        for position, charge in enumerate(invoice.adjustments):
            if charge.type is AdjustmentType.CHARGE and self.covers(charge.order_number):
                back = [share for each in given if each.source_position == position for share in each.shares]
                for share in charge.shares:
                    rate = shown(share.rate)
                    amount = share.amount - total([each.amount for each in back if shown(each.rate) == rate])
                    left = self.invoiced[rate].part(
                        amount, invoice.prices_include_tax, invoice.currency, Base.CHARGES
                    )
                    found.append(Charge(position, charge.reason, rate, left))
        return found

    @cached_property
    def _credits(self) -> list[Document]:
        elsewhere = compose.converted_elsewhere(self.invoice)
        return [*self.credit_notes, *self._own([elsewhere] if elsewhere else [])]

    def _sum(self, documents: Sequence[Document]) -> Decimal:
        return rounded(total([each.payable for each in documents]), self.invoice.currency)

    def _own(self, documents: Sequence[Document]) -> list[Document]:
        """Where a document covers other orders too, its part is taxed as if it had stood alone."""
        parts = []
        for document in documents:
            lines = [line for line in document.lines if self.covers(line.order_number)]
            if len(lines) == len(document.lines):
                parts.append(document)
            elif lines:
                adjustments = tuple(
                    replace(each, shares=tuple(map(copy, each.shares)))
                    for each in document.adjustments
                    if self.covers(each.order_number)
                )
                parts.append(replace(document, lines=list(map(copy, lines)), adjustments=adjustments))
                pricing.add_up(parts[-1])
        return parts


def as_part(credit: Document) -> Document:
    """Only what a credit note takes of its invoice's own lines, allowances and charges, and no figures."""
    lines, adjustments = credit.lines, [each for each in credit.adjustments if each.source_id]
    if credit.is_from_named_return:
        lines = [replace(x, source_line_id=x.credited_line_id) for x in credit.lines if x.credited_line_id]
        for line in credit.lines:
            if (position := line.credited_position) is not None:
                shares = (Share(*line.rate, line.amount or ZERO),)
                adjustments.append(
                    Adjustment(AdjustmentType.CHARGE, line.item, shares=shares, source_position=position)
                )
    return replace(
        credit, lines=lines, adjustments=tuple(adjustments), taxes=(), tax_by_rate=(), exchange_rate=None
    )


def after(invoice: Source, credit: Document) -> Source:
    """The invoice as it will be loaded once the credit note is stored."""
    taken = compose.left_after(invoice, as_part(credit))
    return replace(taken, earlier_parts=[*invoice.earlier_parts, credit], credits=[*invoice.credits, credit])
