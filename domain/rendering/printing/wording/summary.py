"""What stands below the lines: the tax breakdown, the totals, and what the law wants said about tax."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from db.model.codes import TaxCategory
from db.model.documents import ZERO, Document, Tax
from db.model.kinds import traits
from domain.documents import pricing
from domain.documents.money import tax_in_company_currency
from domain.documents.tax_categories import exemption_reason
from domain.rendering.facts import france, mentions
from domain.rendering.printing.wording.language import Language

_FOOTNOTE_MARKS = "¹²³⁴⁵"  # one for each category that has a legal wording


def summary(document: Document, language: Language) -> dict[str, Any]:
    currency, write_rate = document.currency, rate_writer(document, language)
    is_vat = mentions.bears_vat(document)

    def label(tax: Tax) -> str:
        name = mentions.tax_name(tax.name, document) if tax.name or tax.is_effective else None
        rate = None if tax.is_effective else write_rate(tax.percent, tax.category)
        return " ".join(filter(None, [name, rate]))

    return {
        "headings": [language.say(heading, is_vat=is_vat) for heading in ("Tax rate", "Net", "Tax")],
        "taxes": [
            [
                label(tax),
                "" if tax.is_effective else language.money(tax.net_amount, currency),
                language.money(tax.tax_amount, currency),
            ]
            for tax in _stated_taxes(document)
        ],
        "totals": [
            [label, language.money(amount, currency)] for label, amount in _totals(document, language)
        ],
        "remarks": "\n".join(_remarks(document, language)),
    }


def _stated_taxes(document: Document) -> list[Tax]:
    """An order adds up its lines without a rate as if they had 0%, which nobody has said."""
    entries = (*document.lines, *pricing.shares_of(document))
    if all(entry.tax_percent is not None for entry in entries):
        return list(document.tax_by_rate)
    unknown = None, ZERO, TaxCategory.ZERO_RATED
    return [tax for tax in document.tax_by_rate if (tax.name, tax.percent, tax.category) != unknown]


def rate_writer(document: Document, language: Language) -> Callable[[Decimal, TaxCategory], str]:
    """Writes a rate with the mark of its category's legal wording."""
    marks = _footnotes(document)
    return lambda percent, category: (
        language.percent(percent) + marks.get(exemption_reason(document, category) or "", "")
    )


def _footnotes(document: Document) -> dict[str, str]:
    reasons = (exemption_reason(document, tax.category) for tax in document.tax_by_rate)
    return dict(zip(dict.fromkeys(filter(None, reasons)), _FOOTNOTE_MARKS, strict=False))


def _totals(document: Document, language: Language) -> list[tuple[str, Decimal]]:
    say, currency = language.say, document.currency
    rows = [
        (say("Net total"), document.net),
        (say("Tax total", is_vat=mentions.bears_vat(document)), document.tax),
        (f"{say('Total')} {currency}", document.total),
    ]
    if document.rounding:
        rows.append((say("Rounding"), document.rounding))
    is_paid_for = document.prepaid or document.paid
    if is_paid_for:
        rows.append((say("Paid"), document.paid))
    is_credit = traits(document.kind).is_credit
    if document.rounding or is_paid_for or is_credit:
        rows.append((f"{say(name_of_due_amount(document))} {currency}", document.due_amount))
    return rows


def name_of_due_amount(document: Document) -> str:
    if not traits(document.kind).is_credit:
        return "Amount due"
    return "Amount to be refunded" if document.paid else "Amount credited"


def _remarks(document: Document, language: Language) -> list[str]:
    is_vat = mentions.bears_vat(document)
    remarks = [
        f"{mark} {mentions.exemption(document, reason)}" for reason, mark in _footnotes(document).items()
    ]
    if not remarks and document.tax_exemption_reason:
        remarks.append(document.tax_exemption_reason)
    remarks += mentions.about_tax(document)
    if document.prices_include_tax and document.tax:
        remarks.append(language.say("Prices include tax.", is_vat=is_vat))
    home, tax = document.seller and document.seller.currency, tax_in_company_currency(document)
    if home and tax is not None and document.exchange_rate:
        label = language.say("Tax in {currency}", is_vat=is_vat).format(currency=home)
        rate = f"1 {document.currency} = {language.figure(document.exchange_rate)} {home}"
        remarks += [
            language.labelled(label, language.money(tax, home)),
            language.labelled("Exchange rate", rate),
        ]
    return [*remarks, *france.payment_terms(document).values()]
