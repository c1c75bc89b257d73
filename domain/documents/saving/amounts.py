"""The amounts and rates of a given document: what must fit together, and what follows from the rest."""

from copy import copy
from dataclasses import replace
from decimal import Decimal
from operator import attrgetter

from db.model.codes import AdjustmentBilling, AdjustmentType, Reason, TaxCategory
from db.model.documents import (
    BY_OWN_TAXES,
    EXACT,
    UNTAXED,
    ZERO,
    Adjustment,
    Document,
    DocumentTax,
    Line,
    Rate,
    Share,
)
from db.model.kinds import traits
from db.model.setup import CompanyRow
from domain.basics import checks
from domain.basics.currencies import MINOR_UNITS
from domain.basics.errors import invalid, refusal
from domain.basics.wording import plain
from domain.documents import money, pricing
from domain.documents.rates import stated
from domain.documents.rates.sale import NO_ITEM_RATES, Sale
from domain.documents.tax_categories import settled

_NO_COMPANY = CompanyRow()


def complete_line(line: Line, document: Document, *, has_price: bool, position: int) -> None:
    if line.stated_tax and not document.taxes:
        message = "A line's stated tax is a part of its document's taxes, and this one has none."
        raise invalid(message, "lines", position, "statedTax")
    if not line.taxable:
        if line.tax_percent:
            raise invalid("A line that is not taxable has no tax rate.", "lines", position, "taxPercent")
        line.tax_percent = ZERO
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
        is_taxed = any(tax.percent or tax.amount for tax in document.taxes)
        if not is_taxed and (percent or category):
            raise invalid("A document whose taxes are zero has no tax rate on anything.", *path, "taxPercent")
        if percent and any(tax.amount is None for tax in document.taxes):
            message = "Beside a tax rate, each of a document's own taxes needs an amount."
            raise invalid(message, *path, "taxPercent")
        if percent is None and category in (None, TaxCategory.STANDARD):
            return BY_OWN_TAXES if is_taxed else settled(UNTAXED, document.tax_category)
    if category and percent is not None and bool(percent) != (category is TaxCategory.STANDARD):
        message = (
            f"The tax category {category} does not go with {plain(percent)}%: only STANDARD is above 0%."
        )
        raise invalid(message, *path, "taxPercent")
    own = traits(document.kind)
    has_invoice_rates = own.is_credit and document.original_number is not None
    is_final = own.is_booked or (document.stated_total is not None and not has_invoice_rates)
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
    _add_up(document)
    document.lines = as_given
    if document.stated_total is not None:
        _check_stated_total(document, money.rounded(document.stated_total, currency))
    if document.paid_amount is not None:
        _check_paid(document, checks.at_least_zero(document.paid_amount, "paidAmount"))


def _add_up(document: Document) -> None:
    """A breakdown shows the rates that the document itself proves. Its company's have a say in its target."""
    entries = (*document.lines, *pricing.shares_of(document))
    if not any(tax.percent or tax.amount for tax in document.taxes):
        pricing.add_up(document)
    elif traits(document.kind).is_booked:
        stated_total = document.stated_total
        if not stated.apply_taxes(document, Sale(document, _NO_COMPANY, NO_ITEM_RATES)):
            raise refusal(Reason.TOTAL_MISMATCH, "Its lines' rates do not come to its stated taxes.", "taxes")
        document.stated_total = stated_total
    elif any(entry.rate != BY_OWN_TAXES for entry in entries):
        read = as_read(document)
        for own, twin in zip(document.lines, read.lines, strict=True):
            own.net = twin.net
        for adjustment, adjusted in zip(document.adjustments, read.adjustments, strict=True):
            adjustment.shares = adjusted.shares
        document.line_count, document.net, document.tax = read.line_count, read.net, read.tax
        document.tax_by_rate, document.rounding = read.tax_by_rate, read.rounding
    else:
        pricing.add_up(document)
        if any(tax.percent and tax.amount is not None for tax in document.taxes):
            document.tax_by_rate = as_read(document).tax_by_rate


def as_read(document: Document) -> Document:
    """A copy with the rates that its stated taxes prove."""
    lines, adjustments = list(map(copy, document.lines)), tuple(map(copy, document.adjustments))
    twin = replace(document, lines=lines, adjustments=adjustments)
    if not stated.apply_taxes(twin, Sale(twin, _NO_COMPANY, NO_ITEM_RATES)):
        stated.as_one_tax_base(twin)
    return twin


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


def _check_paid(document: Document, given: Decimal) -> None:
    paid = ZERO if document.prepaid else money.rounded(given, document.currency)
    document.paid_amount = paid or None
    entries = (*document.lines, *pricing.shares_of(document))
    # Its company may add tax, and its account's category may take the tax off an allowance.
    is_open = any(entry.tax_percent is None for entry in entries)
    may_grow = is_open or any(tax.tax_amount < 0 for tax in document.tax_by_rate)
    is_final = document.prices_include_tax or document.states_its_tax or traits(document.kind).is_booked
    if paid and paid > document.payable and (is_final or not may_grow):
        message = f"It comes to {document.payable} {document.currency}, so {paid} cannot be paid of it."
        raise invalid(message, "paidAmount")


def _check_stated_total(document: Document, total: Decimal) -> None:
    """A shop that rounds each line by itself may differ by a minor unit a line."""
    document.stated_total, document.rounding = total, EXACT.subtract(total, document.total)
    if abs(document.rounding) > MINOR_UNITS[document.currency] * document.line_count:
        message = f"Its stated total is {total}, but it comes to {document.total} {document.currency}."
        raise refusal(Reason.TOTAL_MISMATCH, message, "statedTotal")
