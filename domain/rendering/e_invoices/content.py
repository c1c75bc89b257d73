"""What an e-invoice says of a document, in EN 16931's terms. UBL and CII only arrange it."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from db.model.codes import TaxCategory
from db.model.documents import EXACT, Document, Line, Party, Rate, Seller
from db.model.kinds import CREDIT_NOTE, INVOICE
from domain.basics.wording import plain
from domain.documents import money
from domain.documents.tax_categories import LEGAL_WORDING, ShownRate, exemption_reason, shown
from domain.documents.translations import translated
from domain.rendering.e_invoices import identifiers
from domain.rendering.e_invoices.units import ONE, unit_code

CATEGORY_CODES = {
    TaxCategory.STANDARD: "S",
    TaxCategory.ZERO_RATED: "Z",
    TaxCategory.EXEMPT: "E",
    TaxCategory.REVERSE_CHARGE: "AE",
    TaxCategory.INTRA_COMMUNITY: "K",
    TaxCategory.EXPORT: "G",
    TaxCategory.OUT_OF_SCOPE: "O",
}
TYPE_CODES = {INVOICE: "380", CREDIT_NOTE: "381"}

_HALF_A_CENT = Decimal("0.005")


class Item(NamedTuple):
    name: str
    note: str
    quantity: str
    unit: str
    net_price: Decimal
    gross_price: Decimal | None  # before the line's discount, if it has one


class AllowanceOrCharge(NamedTuple):
    is_charge: bool
    reason: str
    amount: Decimal
    rate: Rate


def joined(texts: Iterable[str | None], separator: str = ", ") -> str:
    """Each once, without the blank ones."""
    return separator.join(dict.fromkeys(text for text in texts if text and not text.isspace()))


def has_category(document: Document, category: TaxCategory) -> bool:
    return any(tax.category is category for tax in document.tax_by_rate)


def vat_id(document: Document, party: Party) -> str | None:
    """A sale outside the scope of VAT may name none (BR-O-02)."""
    return None if has_category(document, TaxCategory.OUT_OF_SCOPE) else identifiers.vat_id(party)


def other_seller_id(document: Document, seller: Seller) -> str | None:
    """Something must identify the seller (BR-CO-26), also where its VAT id may not be given as one."""
    return None if seller.registration_id or vat_id(document, seller) else seller.tax_id


def has_contact(seller: Seller) -> bool:
    return bool(joined([seller.contact_name, seller.phone, seller.email]))


def country(party: Party) -> str | None:
    return "1A" if party.country == "XK" else party.country  # EN 16931 has its own code for Kosovo


def street_lines(party: Party) -> tuple[str, str, str]:
    """Both syntaxes have room for three."""
    lines = [line.strip() for line in (party.address or "").splitlines() if line.strip()] + ["", ""]
    return lines[0], lines[1], joined(lines[2:])


def buyer_reference(document: Document) -> str:
    return joined([document.buyer_reference]) or joined(line.buyer_reference for line in document.lines)


def credited_invoice(document: Document) -> str | None:
    credits_one = document.kind == CREDIT_NOTE and document.lines[0].source_document_kind == INVOICE
    return document.source_number if credits_one else None


def sales_order(document: Document) -> str | None:
    return document.source_number if document.kind == INVOICE else None


def order_reference(document: Document) -> str | None:
    """What Peppol takes where the buyer gave no reference."""
    return document.source_number or document.lines[0].order_number


def note(document: Document) -> str:
    return joined([document.credit_reason, document.note], "\n")


def delivery_day(document: Document) -> str:
    """A sale that states none is delivered on the day of its invoice."""
    invoiced = document.source_date if credited_invoice(document) else None
    return (document.delivery_date or invoiced or document.date).isoformat()


def means_of_transfer(document: Document) -> str:
    """A SEPA transfer, or any other. Peppol's Danish rules allow only the first."""
    is_danish = document.seller is not None and document.seller.country == "DK"
    return "58" if document.currency == "EUR" or is_danish else "30"


def account_to_pay(document: Document) -> str | None:
    """A credit note's money goes the other way."""
    return identifiers.bank_account(document.seller) if document.seller and document.kind == INVOICE else None


def exemption(document: Document, category: TaxCategory) -> str | None:
    """In the document's language. A blank reason gives way to the legal wording."""
    reason = joined([exemption_reason(document, category)]) or LEGAL_WORDING.get(category)
    return reason and translated(reason, document.language)


def tax_at_home(document: Document) -> tuple[str, Decimal] | None:
    """The company's currency and the tax in it, where that is not the document's."""
    currency, tax = document.seller and document.seller.currency, money.tax_in_company_currency(document)
    return (currency, tax) if currency and currency != document.currency and tax is not None else None


def category_and_percent(document: Document, rate: Rate) -> tuple[str, str | None]:
    """Of a line, allowance or charge. A document's own tax is the rate of them all."""
    first = document.tax_by_rate[0]
    own: ShownRate = (first.percent, first.category) if document.taxes else shown(rate)
    return CATEGORY_CODES[own[1]], None if own[1] is TaxCategory.OUT_OF_SCOPE else plain(own[0])


def allowances_and_charges(document: Document) -> Iterator[AllowanceOrCharge]:
    """One for each rate that an adjustment is shared among."""
    for adjustment in document.adjustments:
        order = f" ({adjustment.order_number})" if adjustment.order_number else ""
        for share in adjustment.shares:
            is_charge = (share.net or adjustment.sign) > 0
            yield AllowanceOrCharge(is_charge, adjustment.reason + order, share.net.copy_abs(), share.rate)


def sum_of(adjustments: Iterable[AllowanceOrCharge], *, charges: bool) -> Decimal | None:
    amounts = [each.amount for each in adjustments if each.is_charge == charges]
    return money.total(amounts) if amounts else None


def item(document: Document, line: Line) -> Item:
    """A price cannot be below zero (BR-27), so the quantity takes the sign."""
    quantity = plain(line.quantity.copy_negate() if line.net < 0 else line.quantity)
    unit = unit_code(line.unit) if line.unit else ONE
    note = ""
    if line.order_number or not unit:
        note = joined([line.order_number, line.buyer_reference, None if unit else f"{quantity} {line.unit}"])
    name = line.description if line.description and not line.description.isspace() else line.item
    listed = line.unit_price.copy_abs()
    discounted = money.at_price(line, Decimal(1), line.unit_price).copy_abs()
    price = _net_price(line, discounted)
    is_discounted = not document.prices_include_tax and listed > max(price, discounted)
    return Item(name, note, quantity, unit or ONE, price, listed if is_discounted else None)


def _net_price(line: Line, price: Decimal) -> Decimal:
    """The line's own if that gives its net, since receivers multiply again. Otherwise the net's share."""
    net = line.net.copy_abs()
    if abs(EXACT.fma(price, line.quantity, net.copy_negate())) <= _HALF_A_CENT:
        return price
    places = Decimal(1).scaleb(-max(line.quantity.adjusted(), 0) - 4)
    return EXACT.quantize(EXACT.divide(net, line.quantity), places)
