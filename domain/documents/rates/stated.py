"""Giving the lines of a document that states its taxes the rates that those taxes show."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from db.model.documents import ANY_TAX, BY_OWN_TAXES, UNTAXED, ZERO, Document, DocumentTax, Line, Rate
from domain.basics import vat
from domain.basics.territories import WITH_SALES_TAX
from domain.documents import pricing
from domain.documents.money import share_out, total
from domain.documents.rates import own_taxes
from domain.documents.rates.choosing import reading_to_bill
from domain.documents.rates.evidence import Evidence, Reading
from domain.documents.rates.sale import Sale
from domain.documents.tax_categories import ShownRate

Billed = Mapping[int | None, Rate]  # what standing parts have, by the id of the document's line
_NONE_BILLED: Billed = {}


def stated_rates(document: Document) -> set[Decimal]:
    rates = [entry.tax_percent for entry in (*document.lines, *document.adjustments)]
    return {*filter(None, rates), *filter(None, (tax.percent for tax in document.taxes))}


def apply_taxes(document: Document, sale: Sale, billed: Billed = _NONE_BILLED) -> bool:
    """Sets rates, figures and tax country. If the rates cannot be known, it returns False and sets none."""
    document.taxes = tuple(_with_collector(tax, document, sale) for tax in document.taxes)
    is_collected = any(tax.collected_by and (tax.amount or tax.percent) for tax in document.taxes)
    country = sale.tax_country(stated_rates(document))
    if is_collected:
        country = document.tax_country or sale.destination
    has_rates = any(entry.tax_percent for entry in (*document.lines, *document.adjustments))
    has_amounts = all(tax.amount is not None for tax in document.taxes)
    can_have_rates = has_amounts and not (is_collected or BY_OWN_TAXES in billed.values())
    needs_rates = has_rates or (can_have_rates and sale.is_vat_seller and country in vat.COUNTRIES)

    is_sales_tax = has_amounts and _is_sales_tax(document, country or sale.destination)
    if is_sales_tax and not is_collected and (named := _under_its_name(document, sale, country, billed)):
        document.tax_country = country
        _bill_own_taxes(document, named)
        return True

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


def _is_sales_tax(document: Document, country: str | None) -> bool:
    """Elsewhere, several taxes are the rates of one, which a breakdown must show."""
    names = [tax.name or ANY_TAX for tax in document.taxes if tax.amount]
    is_named = any(name != ANY_TAX for name in names) and not any(map(vat.is_named_in, names))
    return is_named and country not in vat.COUNTRIES and (len(names) == 1 or country in WITH_SALES_TAX)


def _under_its_name(
    document: Document, sale: Sale, country: str | None, billed: Billed
) -> own_taxes.Fit | None:
    """Marks the lines that a sales tax is on. None where the lines have to keep rates of their own."""
    entries = (*document.lines, *document.adjustments)
    has_rates = any(entry.tax_percent for entry in entries)
    fit = None if has_rates else own_taxes.best_fit(document)
    if (fit and not fit.misfits) or sum(1 for tax in document.taxes if tax.amount) > 1:
        return fit
    if not (reading := reading_to_bill(Evidence(document), sale, country)):
        return fit
    rates = {*stated_rates(document), *reading.items.values(), *reading.adjustments.values()} - {ZERO}
    if len(rates) != 1:
        return fit

    def marked(line: Line) -> Rate:
        if line.rate == BY_OWN_TAXES and reading.items.get(line.item) == ZERO:
            return UNTAXED
        return BY_OWN_TAXES if line.tax_percent else line.rate

    if any(billed.get(line.id, marked(line)) != marked(line) for line in document.lines):
        return fit
    for line in document.lines:
        line.tax_percent, line.tax_category = marked(line)
    _rate_adjustments(
        document, {n: BY_OWN_TAXES for n, x in enumerate(document.adjustments) if x.tax_percent}
    )
    (percent,) = rates
    document.taxes = tuple(replace(tax, percent=percent) if tax.amount else tax for tax in document.taxes)
    return own_taxes.best_fit(document)


def as_one_tax_base(document: Document) -> None:
    """For a document whose rates are not known: its taxes are on all of it."""
    for line in document.lines:
        line.tax_percent, line.tax_category = BY_OWN_TAXES
    for each in document.adjustments:
        each.tax_percent = each.tax_category = None
    _bill_own_taxes(document, own_taxes.best_fit(document))


def _with_collector(tax: DocumentTax, document: Document, sale: Sale) -> DocumentTax:
    is_told = any(each.collected_by for each in document.taxes)
    is_foreign = sale.leaves_area and not sale.territory.is_excluded  # no marketplace is liable there
    is_theirs = not is_told and (sale.destination == "US" or is_foreign)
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
