"""Giving the lines of a document that states its taxes the rates that those taxes show."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from db.model.documents import BY_OWN_TAXES, ZERO, Document, DocumentTax, Rate
from domain.basics import vat
from domain.documents import pricing
from domain.documents.money import share_out, total
from domain.documents.rates import own_taxes
from domain.documents.rates.choosing import reading_to_bill
from domain.documents.rates.evidence import Evidence, Reading
from domain.documents.rates.sale import Sale
from domain.documents.tax_categories import ShownRate


def stated_rates(document: Document) -> set[Decimal]:
    rates = [entry.tax_percent for entry in (*document.lines, *document.adjustments)]
    return {*filter(None, rates), *filter(None, (tax.percent for tax in document.taxes))}


def apply_taxes(document: Document, sale: Sale, *, keeps_own_taxes: bool = False) -> bool:
    """Sets rates, figures and tax country. If the rates cannot be known, it returns False and sets none."""
    document.taxes = tuple(_with_collector(tax, document, sale) for tax in document.taxes)
    is_collected = any(tax.collected_by and (tax.amount or tax.percent) for tax in document.taxes)
    country = sale.tax_country(stated_rates(document))
    if is_collected:
        country = document.tax_country or sale.destination
    has_rates = any(entry.tax_percent for entry in (*document.lines, *document.adjustments))
    has_amounts = all(tax.amount is not None for tax in document.taxes)
    can_have_rates = has_amounts and not (is_collected or keeps_own_taxes)
    needs_rates = has_rates or (can_have_rates and sale.is_vat_seller and country in vat.COUNTRIES)

    fit = None
    if not has_rates and (not needs_rates or sum(1 for tax in document.taxes if tax.amount) > 1):
        fit = own_taxes.best_fit(document)
    if has_rates or (can_have_rates and (fit is None or fit.misfits or needs_rates)):
        evidence = Evidence(document)
        if reading := reading_to_bill(evidence, sale, country):
            country = sale.tax_country({*stated_rates(document), *filter(None, reading.items.values())})
            document.tax_country = country
            _bill_by_rate(document, reading, evidence.stated, sale)
            return True
    if fit is None or (needs_rates and fit.misfits):
        return False
    document.tax_country = country
    _bill_own_taxes(document, fit)
    return True


def as_one_tax_base(document: Document) -> None:
    """For a document whose rates are not known: its taxes are on all of it."""
    for line in document.lines:
        line.tax_percent, line.tax_category = BY_OWN_TAXES
    for each in document.adjustments:
        each.tax_percent = each.tax_category = None
    _bill_own_taxes(document, own_taxes.best_fit(document))


def _with_collector(tax: DocumentTax, document: Document, sale: Sale) -> DocumentTax:
    is_told = any(each.collected_by for each in document.taxes)
    is_theirs = not is_told and (sale.destination == "US" or sale.leaves_area)
    collector = tax.collected_by or (document.marketplace if is_theirs else None)
    if not collector:
        return tax
    # The standard rate is only a proposal, which goes again unless it fits.
    percent = vat.standard_rate(sale.destination, document.date) if tax.percent is None else tax.percent
    return replace(tax, collected_by=collector, percent=percent)


def _bill_own_taxes(document: Document, fit: own_taxes.Fit) -> None:
    document.taxes = fit.taxes
    _rate_adjustments(document, fit.adjustments)
    if all(entry.rate != BY_OWN_TAXES for entry in (*document.lines, *pricing.shares_of(document))):
        as_one_tax_base(document)
    else:
        pricing.add_up(document)


def _bill_by_rate(
    document: Document, reading: Reading, stated: Mapping[Decimal | None, Decimal], sale: Sale
) -> None:
    highest = max([*reading.items.values(), *stated_rates(document)], default=ZERO)
    for line in document.lines:
        if line.rate == BY_OWN_TAXES:
            rate = reading.items.get(line.item, sale.item_rate(line.item, document.tax_country))
            line.tax_percent, line.tax_category = highest if rate is None else rate, None
    _rate_adjustments(document, {n: (rate, None) for n, rate in reading.adjustments.items()})
    document.taxes = ()
    pricing.add_up(document)

    rows = [row for row in document.tax_by_rate if row.percent]
    agreed: dict[ShownRate, list[Decimal]] = {}
    for key, amount in stated.items():
        own = [row for row in rows if (row.percent if row.percent in stated else None) == key]
        worked_out = [row.tax_amount for row in own]
        gaps = share_out(amount - total(worked_out), [abs(row.net_amount) for row in own], document.currency)
        agreed |= {
            (row.percent, row.category): [row.tax_amount + gap] for row, gap in zip(own, gaps, strict=True)
        }
    if any(agreed.get((row.percent, row.category)) != [row.tax_amount] for row in rows):
        pricing.add_up(document, agreed)
    document.stated_total = document.payable  # so that its parts add up to these taxes


def _rate_adjustments(document: Document, rates: Mapping[int, Rate]) -> None:
    for position, rate in rates.items():
        each = document.adjustments[position]
        each.tax_percent, each.tax_category = rate
    pricing.share_again(document, document.adjustments)
