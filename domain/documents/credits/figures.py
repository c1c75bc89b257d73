"""The net and the taxes at one rate, and parts of them that add up to the whole."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from enum import Enum, auto

from db.model.documents import EXACT, HUNDRED, ZERO, Document, Tax
from domain.basics.currencies import MINOR_UNITS
from domain.documents import pricing
from domain.documents.money import percent_of, rounded, share_out, total
from domain.documents.tax_categories import ShownRate

_ALL = Decimal(1)


class Base(Enum):
    """What an amount is for. It only matters under a tax that spares charges."""

    GOODS = auto()
    CHARGES = auto()
    BOTH = auto()


_OTHER = {Base.GOODS: Base.CHARGES, Base.CHARGES: Base.GOODS}


@dataclass(frozen=True, slots=True)
class Figures:
    net: Decimal = ZERO
    rows: tuple[Tax, ...] = ()  # several where a document has several taxes of its own

    @property
    def tax(self) -> Decimal:
        return total([row.tax_amount for row in self.rows])

    @property
    def gross(self) -> Decimal:
        return EXACT.add(self.net, self.tax)

    @property
    def percent(self) -> Decimal:
        return total([row.percent for row in self.rows])

    @property
    def spares_charges(self) -> bool:
        return any(row.net_amount != self.net for row in self.rows)

    def amount(self, with_tax: bool) -> Decimal:
        return self.gross if with_tax else self.net

    def __neg__(self) -> "Figures":
        minus = EXACT.minus
        return self._with(minus(self.net), ((minus(r.net_amount), minus(r.tax_amount)) for r in self.rows))

    def __add__(self, other: "Figures") -> "Figures":
        if not (self.rows and other.rows):
            return self if self.rows else other
        sums = (
            (EXACT.add(own.net_amount, more.net_amount), EXACT.add(own.tax_amount, more.tax_amount))
            for own, more in zip(self.rows, other.rows, strict=True)
        )
        return self._with(EXACT.add(self.net, other.net), sums)

    def __sub__(self, other: "Figures") -> "Figures":
        return self + -other

    def _with(self, net: Decimal, amounts: Iterable[tuple[Decimal, Decimal]]) -> "Figures":
        pairs = zip(self.rows, amounts, strict=True)
        return Figures(net, tuple(replace(row, net_amount=on, tax_amount=tax) for row, (on, tax) in pairs))

    def part(self, amount: Decimal, with_tax: bool, currency: str, base: Base = Base.BOTH) -> "Figures":
        """Taxed by the rate, unless the rest would then stray from it: a stated tax is shared in step."""
        if amount == self.amount(with_tax):
            return self
        with localcontext(EXACT):
            if other := self._rest_of_other_base(amount, with_tax, currency, base):
                return self - other
            by_rate = [row.percent / HUNDRED for row in self.rows]
            part = self._at(by_rate, amount, with_tax, currency, base)
            if all(_keeps_to_its_rate(row, currency) for row in (self - part).rows):
                return part
            in_step = [
                row.tax_amount / row.net_amount if row.net_amount else ratio
                for row, ratio in zip(self.rows, by_rate, strict=True)
            ]
            return self._at(in_step, amount, with_tax, currency, base)

    def _rest_of_other_base(
        self, amount: Decimal, with_tax: bool, currency: str, base: Base
    ) -> "Figures | None":
        """What stays if the amount uses up all its own base, as it can after money that was for both."""
        rest = self.amount(with_tax) - amount
        if base is Base.BOTH or not self.spares_charges or amount <= 0 or rest <= 0:
            return None
        by_rate, other = [row.percent / HUNDRED for row in self.rows], _OTHER[base]
        stays = self._at(by_rate, rest, with_tax, currency, other)
        goods = min(row.net_amount for row in self.rows)
        return stays if stays.net < (goods if other is Base.GOODS else self.net - goods) else None

    def _at(
        self, ratios: Sequence[Decimal], amount: Decimal, with_tax: bool, currency: str, base: Base
    ) -> "Figures":
        reaches = [self._reach(row, base) for row in self.rows]
        weights = [ratio * reach for ratio, reach in zip(ratios, reaches, strict=True)]
        if with_tax:
            net, *taxes = share_out(amount, [_ALL, *weights], currency)
        else:
            net, taxes = amount, [rounded(amount * weight, currency) for weight in weights]
        return self._with(net, zip([rounded(net * each, currency) for each in reaches], taxes, strict=True))

    def _reach(self, row: Tax, base: Base) -> Decimal:
        """How much of such an amount the row's tax is on."""
        if row.net_amount == self.net or base is Base.GOODS:
            return _ALL
        return row.net_amount / self.net if base is Base.BOTH and self.net else ZERO


FiguresByRate = dict[ShownRate, Figures]
NOTHING = Figures()


def _keeps_to_its_rate(row: Tax, currency: str) -> bool:
    gap = row.tax_amount - percent_of(row.net_amount, row.percent)
    return abs(gap) < MINOR_UNITS[currency] and row.tax_amount * row.net_amount >= 0


def figures_of(documents: Iterable[Document]) -> FiguresByRate:
    """Added up."""
    sums: FiguresByRate = {}
    for document in documents:
        for rate, rows in pricing.rows_by_rate(document).items():
            net = max((row.net_amount for row in rows), key=abs)
            sums[rate] = sums.get(rate, NOTHING) + Figures(net, tuple(rows))
    return sums


def sum_of(figures: FiguresByRate, with_tax: bool) -> Decimal:
    return total([each.amount(with_tax) for each in figures.values()])
