"""Taxes that each apply to all that is taxable, as in the US and Canada."""

from dataclasses import replace
from itertools import islice
from math import ceil
from typing import NamedTuple

from db.model.codes import AdjustmentType
from db.model.documents import BY_OWN_TAXES, UNTAXED, ZERO, Document, DocumentTax, Rate
from domain.documents import pricing
from domain.documents.money import amount_of, percent_of, rounded, total
from domain.documents.rates.evidence import departures, slack

_MOST_TRIES = 200


class Fit(NamedTuple):
    adjustments: dict[int, Rate]  # by position, those that do not follow the lines
    taxes: tuple[DocumentTax, ...]  # one whose rate fits no base has lost that rate

    @property
    def misfits(self) -> int:
        return sum(1 for tax in self.taxes if tax.percent is None and tax.amount)


def best_fit(document: Document) -> Fit:
    free = [n for n, each in enumerate(document.adjustments) if not each.has_own_rate]
    if any(tax.percent and tax.amount is None for tax in document.taxes):
        free = []  # another base would change that tax, and so the total
    fits = []
    for departing in islice(departures(free, [UNTAXED, BY_OWN_TAXES]), _MOST_TRIES):
        if fit := _fit(document, departing):
            if not fit.misfits or not any(tax.percent for tax in document.taxes):
                return fit
            fits.append(fit)
    return min(fits, key=lambda fit: fit.misfits)


def _fit(document: Document, departing: dict[int, Rate]) -> Fit | None:
    """None if it is another way's twin: where no tax is on the charges, they are untaxed."""
    currency = document.currency
    values = pricing.by_rate((line.rate, amount_of(line, currency)) for line in document.lines)
    base, charges = values.get(BY_OWN_TAXES, ZERO), ZERO
    for n, each in enumerate(document.adjustments):
        if n in departing:
            each = replace(each, tax_percent=departing[n][0], tax_category=departing[n][1])
        taxed = pricing.spread(each, each.signed_amount, values, document.lines, currency)
        base += taxed.get(BY_OWN_TAXES, ZERO)
        charges += taxed.get(BY_OWN_TAXES, ZERO) if each.type is AdjustmentType.CHARGE else ZERO
    if document.prices_include_tax:
        base, charges = base - total(pricing.taxes_on(base, document.taxes, document)), ZERO
    units = sum(ceil(line.quantity) for line in document.lines) + len(document.adjustments)

    def fitted(tax: DocumentTax) -> DocumentTax:
        if tax.percent is None or (amount := tax.amount) is None:
            return replace(tax, spares_charges=False)
        whole, spared = percent_of(base, tax.percent), percent_of(base - charges, tax.percent)
        exact = min(whole, spared, key=lambda each: abs(rounded(each, currency) - amount))
        if abs(exact - amount) > slack(exact, tax.percent, units, currency):
            return replace(tax, percent=None, spares_charges=False)
        return replace(tax, spares_charges=exact != whole)

    taxes = tuple(map(fitted, document.taxes))
    return None if all(tax.spares_charges for tax in taxes) else Fit(departing, taxes)
