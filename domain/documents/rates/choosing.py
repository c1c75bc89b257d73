"""Of the readings that fit an order's stated tax, the one to bill."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from db.model.documents import ZERO
from domain.documents.rates.evidence import Choices, Evidence, Reading, TooManyReadings
from domain.documents.rates.sale import Sale


class _Rates(NamedTuple):
    """Those of one country."""

    possible: Sequence[Decimal]
    usual: Sequence[Decimal]  # each of them wins if it fits every line
    by_item: Mapping[str, Decimal]

    @property
    def of_adjustments(self) -> list[Decimal]:
        """An order names no rate for an item that a discount has made free."""
        return list(dict.fromkeys([*self.possible, *self.by_item.values()]))


def reading_to_bill(evidence: Evidence, sale: Sale, named_country: str | None) -> Reading | None:
    """None where no reading fits, or several do."""
    countries = sale.countries() if None in evidence.stated else [named_country]
    offers = [_rates_in(country, evidence, sale) for country in countries]
    try:
        for rates in offers:
            if rates.by_item:
                if preferred := _preferred(evidence, rates, rates.by_item):
                    return preferred
                if found := _two_of(_all(evidence, rates, rates.by_item)):
                    return found[0] if len(found) == 1 else None
            if preferred := _preferred(evidence, rates, {}):
                return preferred
        found = _two_of(chain.from_iterable(_all(evidence, rates, {}) for rates in offers))
    except TooManyReadings:
        return None
    return found[0] if len(found) == 1 else None


def _rates_in(country: str | None, evidence: Evidence, sale: Sale) -> _Rates:
    known = ((item, sale.item_rate(item, country)) for item in evidence.open_items)
    by_item = {item: rate for item, rate in known if rate is not None}
    possible = {rate for rate in evidence.stated if rate}
    usual = [*filter(None, dict.fromkeys([sale.standard_rate(country), sale.usual_rate(None, country)]))]
    if None in evidence.stated:
        possible |= {*sale.legal_rates(country), *usual, *by_item.values()}
    elif len(possible) == 1:
        usual = [*possible]
    return _Rates(sorted(possible | {ZERO}, reverse=True), [r for r in usual if r in possible], by_item)


def _choices(evidence: Evidence, rates: Sequence[Decimal], fixed: Mapping[str, Decimal]) -> Choices:
    return {item: [fixed[item]] if item in fixed else rates for item in evidence.open_items}


def _all(evidence: Evidence, rates: _Rates, fixed: Mapping[str, Decimal]) -> Iterator[Reading]:
    return evidence.readings(_choices(evidence, rates.possible, fixed), rates.of_adjustments)


def _preferred(evidence: Evidence, rates: _Rates, fixed: Mapping[str, Decimal]) -> Reading | None:
    """One usual rate on all lines that are not fixed."""
    for rate in rates.usual:
        reading = next(evidence.readings(_choices(evidence, [rate], fixed), rates.of_adjustments), None)
        if reading and not (reading.adjustments and _has_rival(reading, evidence, rates, fixed)):
            return reading
    return None


def _has_rival(reading: Reading, evidence: Evidence, rates: _Rates, fixed: Mapping[str, Decimal]) -> bool:
    """Untaxed shipping can explain by chance what reduced rates have caused."""
    taxed = [rate for rate in rates.possible if rate]
    if None not in evidence.stated and len(taxed) == 1:
        return False
    following = evidence.readings(_choices(evidence, rates.possible, fixed))
    rivals = chain(following, evidence.readings(_choices(evidence, taxed, fixed), rates.possible))
    return any(rival.items != reading.items for rival in rivals)


def _two_of(readings: Iterable[Reading]) -> list[Reading]:
    """At most two that differ in their lines' rates."""
    found: list[Reading] = []
    for reading in readings:
        if not found:
            found.append(reading)
        elif reading.items != found[0].items:
            return [*found, reading]
    return found
