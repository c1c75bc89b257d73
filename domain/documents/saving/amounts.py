"""The amounts and rates of a given document: what must fit together, and what follows from the rest."""

from decimal import Decimal
from operator import attrgetter

from db.model.codes import AdjustmentBilling, AdjustmentType, Reason, TaxCategory
from db.model.documents import EXACT, ZERO, Adjustment, Document, DocumentTax, Line, Rate, Share
from db.model.kinds import traits
from domain.basics import checks
from domain.basics.currencies import MINOR_UNITS
from domain.basics.errors import invalid, refusal
from domain.basics.wording import plain
from domain.documents import money, pricing
from domain.documents.tax_categories import settled


def complete_line(line: Line, document: Document, *, has_price: bool, position: int) -> None:
    line.tax_percent, line.tax_category = _rate(line.rate, document, "lines", position)
    if line.amount is not None:
        line.amount = money.rounded(line.amount, document.currency)
    if has_price:
        return
    if line.amount is None:
        raise invalid("A line needs a unit price or an amount.", "lines", position, "unitPrice")
    price = money.price_for(line, line.amount)
    line.unit_price = checks.amount(Decimal(plain(price + 0)), "lines", position, "unitPrice")


def _rate(given: Rate, document: Document, *path: str | int) -> Rate:
    percent, category = given
    if document.taxes:
        if percent or category:
            raise invalid(
                "A document with taxes of its own has no tax rate on anything else.", *path, "taxPercent"
            )
        is_taxed = any(tax.percent or tax.amount for tax in document.taxes)
        return ZERO, TaxCategory.STANDARD if is_taxed else settled((ZERO, None), document.tax_category)[1]
    if category and percent is not None and bool(percent) != (category is TaxCategory.STANDARD):
        message = (
            f"The tax category {category} does not go with {plain(percent)}%: only STANDARD is above 0%."
        )
        raise invalid(message, *path, "taxPercent")
    is_final = document.stated_total is not None or traits(document.kind).is_booked
    return settled(given, document.tax_category, ZERO if is_final else None)


def price(document: Document) -> None:
    """Completes a document that has its lines."""
    currency = document.currency
    document.taxes = tuple(_tax(each, document, "taxes", n) for n, each in enumerate(document.taxes))
    if document.adjustments:
        values = pricing.by_rate((line.rate, money.amount_of(line, currency)) for line in document.lines)
        for position, adjustment in enumerate(document.adjustments):
            _complete_adjustment(adjustment, document, "adjustments", position)
            amounts = pricing.adjustment_by_rate(adjustment, values, document.lines, currency)
            adjustment.shares = tuple(Share(*rate, amount) for rate, amount in amounts.items())
    # Nets are rounded in the order of the lines' numbers, as they will be in a target.
    as_given, document.lines = document.lines, sorted(document.lines, key=attrgetter("number"))
    pricing.add_up(document)
    document.lines = as_given
    if document.stated_total is not None:
        _check_stated_total(document, money.rounded(document.stated_total, currency))


def _tax(tax: DocumentTax, document: Document, *path: str | int) -> DocumentTax:
    if not tax.name:
        raise invalid("A tax needs a name.", *path, "name")
    if tax.percent is None and tax.amount is None:
        raise invalid("A tax needs a percent, an amount or both.", *path, "percent")
    if (tax.percent or tax.amount) and document.tax_category not in (None, TaxCategory.STANDARD):
        raise invalid(f"A document in the tax category {document.tax_category} bears no tax.", *path)
    if tax.amount is not None:
        tax.amount = money.rounded(checks.at_least_zero(tax.amount, *path, "amount"), document.currency)
    return tax


def _complete_adjustment(adjustment: Adjustment, document: Document, *path: str | int) -> None:
    if not adjustment.reason or adjustment.reason.isspace():
        raise invalid("An adjustment needs a reason.", *path, "reason")
    if (adjustment.amount is None) == (adjustment.percent is None):
        raise invalid("An adjustment needs an amount or a percent, but not both.", *path, "amount")
    if adjustment.amount is not None:
        adjustment.amount = money.rounded(
            checks.at_least_zero(adjustment.amount, *path, "amount"), document.currency
        )
    if adjustment.has_own_rate:
        adjustment.tax_percent, adjustment.tax_category = _rate(adjustment.rate, document, *path)
    is_charge = adjustment.type is AdjustmentType.CHARGE
    adjustment.billing = adjustment.billing or (
        AdjustmentBilling.FIRST if is_charge else AdjustmentBilling.PRO_RATA
    )


def _check_stated_total(document: Document, stated: Decimal) -> None:
    """A shop that rounds each line by itself may differ by a minor unit a line."""
    document.stated_total, document.rounding = stated, EXACT.subtract(stated, document.total)
    if abs(document.rounding) > MINOR_UNITS[document.currency] * document.line_count:
        message = f"Its stated total is {stated}, but it comes to {document.total} {document.currency}."
        raise refusal(Reason.TOTAL_MISMATCH, message, "statedTotal")
