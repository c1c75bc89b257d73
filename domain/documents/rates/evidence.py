"""Which rates of lines and adjustments reproduce the tax amounts that an order states."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations, product
from math import ceil
from typing import NamedTuple, TypeVar

from db.model.documents import BY_OWN_TAXES, HUNDRED, ZERO, Document, Line
from domain.basics.currencies import MINOR_UNITS
from domain.documents.money import amount_of

MOST_STEPS = 15_000  # of all the searches for one order, which then take 50 ms at most
MOST_OPEN_ITEMS = 40

Option = TypeVar("Option")
Choices = Mapping[str, Sequence[Decimal]]  # the rates to try, by item
# The least and the most tax that rounding can make of something, and the stated amount that it counts for.
_Span = tuple[Decimal | None, Decimal, Decimal]


class Reading(NamedTuple):
    items: Mapping[str, Decimal]
    adjustments: Mapping[int, Decimal]  # by position, those that do not follow the lines


class TooManyReadings(Exception):
    pass


def slack(tax: Decimal, percent: Decimal, units: int, currency: str) -> Decimal:
    """What rounding each unit's net and tax can do. Past a third, an invoice would belie its rate."""
    of_one = MINOR_UNITS[currency] * (HUNDRED + percent) / 200
    return max(of_one, min(of_one * units, abs(tax) / 3))


def departures(positions: Sequence[int], options: Sequence[Option]) -> Iterator[dict[int, Option]]:
    """Every way to give some of the adjustments one of the options each, the fewest first."""
    for count in range(len(positions) + 1):
        for some in combinations(positions, count):
            yield from (dict(zip(some, each, strict=True)) for each in product(options, repeat=count))


class Evidence:
    def __init__(self, document: Document) -> None:
        self._document, self._steps = document, 0
        self.stated: dict[Decimal | None, Decimal] = {}  # by rate, and under None what names no rate
        for tax in document.taxes:
            if tax.amount is not None and (tax.amount or tax.percent):
                self.stated[tax.percent or None] = self.stated.get(tax.percent or None, ZERO) + tax.amount
        self._values = [(line, amount_of(line, document.currency)) for line in document.lines]
        self._goods = sum(value for _, value in self._values)
        self._adjusted = [each.signed_amount for each in document.adjustments]
        # No amount says anything of a free item, unless the adjustments have nothing else to follow.
        open_lines = (line for line, value in self._values if value or self._goods <= 0)
        self.open_items = list(dict.fromkeys(line.item for line in open_lines if line.rate == BY_OWN_TAXES))

    def readings(self, choices: Choices, rates: Sequence[Decimal] = ()) -> Iterator[Reading]:
        """With `rates`, an adjustment may have one of them instead of following the lines."""
        adjustments = self._document.adjustments
        own = {n: each.tax_percent or ZERO for n, each in enumerate(adjustments) if each.has_own_rate}
        free = [n for n, amount in enumerate(self._adjusted) if amount and n not in own]
        for departing in departures(free, rates):
            self._step()
            for items in self._search(choices, own | departing):
                if not self._has_discount_on_nothing(items, own | departing):
                    yield Reading(items, departing)

    def _has_discount_on_nothing(self, items: Mapping[str, Decimal], rated: Mapping[int, Decimal]) -> bool:
        """Only a shop's own voucher can be untaxed where all that it pays for is taxed."""
        own_rates = (line.tax_percent for line in self._document.lines if line.rate != BY_OWN_TAXES)
        borne = {*items.values(), *own_rates, *(rate for n, rate in rated.items() if self._adjusted[n] > 0)}
        borne |= set() if self._document.marketplace else {ZERO}
        return any(self._adjusted[n] < 0 and rate not in borne for n, rate in rated.items())

    def _step(self, count: int = 1) -> None:
        self._steps += count
        if self._steps > MOST_STEPS + 20 * len(self._values):
            raise TooManyReadings

    def _search(self, choices: Choices, rated: Mapping[int, Decimal]) -> Iterator[dict[str, Decimal]]:
        self._step(len(self._values) + sum(map(len, choices.values())))
        following = sum(amount for n, amount in enumerate(self._adjusted) if n not in rated) + ZERO
        weights = self._weights(choices)
        whole = sum(weights)
        known = [self._span(self._adjusted[n], percent, 1) for n, percent in rated.items()]
        options: dict[str, dict[Decimal, _Span]] = {}
        for (line, value), weight in zip(self._values, weights, strict=True):
            base = value + following * weight / whole
            units = ceil(line.quantity)
            if line.rate != BY_OWN_TAXES:
                known.append(self._span(base, line.tax_percent or ZERO, units))
            elif line.item in choices:
                before = options.setdefault(line.item, dict.fromkeys(choices[line.item], (None, ZERO, ZERO)))
                options[line.item] = {
                    rate: (span[0], low + span[1], high + span[2])
                    for rate, (_, low, high) in before.items()
                    if self._allows(line, value, rate) and (span := self._span(base, rate, units))
                }
        if not all(options.values()):
            return
        settled = {item: next(iter(own)) for item, own in options.items() if len(own) == 1}
        known += [options.pop(item)[rate] for item, rate in settled.items()]
        if len(options) > MOST_OPEN_ITEMS:
            raise TooManyReadings
        by_size = sorted(options.items(), key=lambda each: -max(abs(span[2]) for span in each[1].values()))
        for found in self._completions(_added({}, known), by_size):
            yield settled | found

    def _weights(self, choices: Choices) -> list[Decimal]:
        """How adjustments follow the lines. As in pricing, a rate whose lines sum to nothing gets none."""
        weights = [value for _, value in self._values]
        if any(value < 0 for value in weights) and all(len(own) == 1 for own in choices.values()):
            rates = [
                choices[line.item][0]
                if line.rate == BY_OWN_TAXES and line.item in choices
                else line.tax_percent
                for line, _ in self._values
            ]
            sums: defaultdict[Decimal | None, Decimal] = defaultdict(Decimal)
            for rate, value in zip(rates, weights, strict=True):
                sums[rate] += value
            weights = [value if sums[rate] > 0 else ZERO for rate, value in zip(rates, weights, strict=True)]
        return weights if sum(weights) > 0 else [line.quantity for line, _ in self._values]

    def _completions(
        self,
        sums: Mapping[Decimal | None, tuple[Decimal, Decimal]],
        rest: Sequence[tuple[str, dict[Decimal, _Span]]],
    ) -> Iterator[dict[str, Decimal]]:
        self._step(1 + len(rest))
        for key in {*self.stated, *sums}:
            low, high = sums.get(key, (ZERO, ZERO))
            for _, spans in rest:
                low += min(span[1] if span[0] == key else ZERO for span in spans.values())
                high += max(span[2] if span[0] == key else ZERO for span in spans.values())
            # A shop rounds an adjustment's tax at each rate, and a tax that names none may hold two.
            roundings = len(self._adjusted) * (1 if key else 2) if low or high else 0
            margin = MINOR_UNITS[self._document.currency] * roundings / 2
            if not low - margin <= self.stated.get(key, ZERO) <= high + margin:
                return
        if not rest:
            yield {}
            return
        (item, spans), *others = rest
        for rate, span in spans.items():
            yield from ({item: rate} | found for found in self._completions(_added(sums, [span]), others))

    def _span(self, base: Decimal, percent: Decimal, units: int) -> _Span:
        if not percent:
            return None, ZERO, ZERO
        tax = base * percent / (HUNDRED + percent if self._document.prices_include_tax else HUNDRED)
        margin = slack(tax, percent, units, self._document.currency)
        return percent if percent in self.stated else None, tax - margin, tax + margin

    def _allows(self, line: Line, value: Decimal, percent: Decimal) -> bool:
        """A line's own stated tax is on its value, less any part of the order's discounts."""
        if line.stated_tax is None:
            return True
        least = max(value + sum(amount for amount in self._adjusted if amount < 0), min(value, ZERO))
        low, high = (self._span(base, percent, ceil(line.quantity)) for base in (least, value))
        return low[1] <= line.stated_tax <= high[2]


def _added(
    sums: Mapping[Decimal | None, tuple[Decimal, Decimal]], spans: Sequence[_Span]
) -> dict[Decimal | None, tuple[Decimal, Decimal]]:
    added = dict(sums)
    for key, low, high in spans:
        before = added.get(key, (ZERO, ZERO))
        added[key] = before[0] + low, before[1] + high
    return added
