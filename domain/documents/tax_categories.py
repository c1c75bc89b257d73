"""Tax categories: which one holds, at what rate, and what an invoice must say about it."""

from decimal import Decimal
from functools import lru_cache

from db.model.codes import TaxCategory
from db.model.documents import ZERO, Document, Rate
from domain.basics.wording import plain

ShownRate = tuple[Decimal, TaxCategory]  # a row of the tax breakdown

LEGAL_WORDING = {
    TaxCategory.EXEMPT: "Exempt from VAT",
    TaxCategory.REVERSE_CHARGE: "Reverse charge: the customer is liable for the VAT",
    TaxCategory.INTRA_COMMUNITY: "Exempt intra-Community supply",
    TaxCategory.EXPORT: "Exempt export of goods",
    TaxCategory.OUT_OF_SCOPE: "Not subject to VAT",
}
COLLECTED = "{collector} collected the tax and pays it to the tax authority."
NEEDS_BOTH_VAT_IDS = (TaxCategory.REVERSE_CHARGE, TaxCategory.INTRA_COMMUNITY)


def settled(rate: Rate, category: TaxCategory | None, default_percent: Decimal | None = None) -> Rate:
    """A line's rate under its document's category. What is still not stated stays None."""
    percent, category = rate[0], rate[1] or category
    if category not in (None, TaxCategory.STANDARD):
        return ZERO, category
    percent = default_percent if percent is None else percent
    return percent, None if percent == 0 else category


def shown_category(percent: Decimal | None, category: TaxCategory | None) -> TaxCategory:
    return category or (TaxCategory.STANDARD if percent else TaxCategory.ZERO_RATED)


@lru_cache(maxsize=1_024)
def shown(rate: Rate) -> ShownRate:
    return Decimal(plain(rate[0] or ZERO)), shown_category(*rate)


def exemption_reason(document: Document, category: TaxCategory) -> str | None:
    return LEGAL_WORDING.get(category) and (document.tax_exemption_reason or LEGAL_WORDING[category])


def exemption_reasons(document: Document) -> str | None:
    """Those of all its categories, each once."""
    reasons = dict.fromkeys(exemption_reason(document, tax.category) for tax in document.tax_by_rate)
    return ". ".join(filter(None, reasons)) or document.tax_exemption_reason
