"""What each e-invoice format needs of a document. One that meets every need gives a valid file."""

from decimal import Decimal

from db.model.codes import InvoiceFormat, TaxCategory
from db.model.documents import EXACT, Document, Party, Seller, Tax
from db.model.kinds import CREDIT_NOTE, INVOICE
from domain.basics.currencies import IN_USE, KEPT_DECIMALS
from domain.documents.money import percent_of
from domain.documents.tax_categories import NEEDS_BOTH_VAT_IDS
from domain.rendering.e_invoices import content, identifiers

Needs = dict[str, object]  # each in words, with a value that is true if it is met

# EN 16931's code list has neither XAD nor STN yet.
_CURRENCIES = {code for code in IN_USE if KEPT_DECIMALS[code] <= 2} - {"XAD", "STN"}
_CENT, _HALF = Decimal("0.01"), Decimal("0.5")
_SWEDISH_RATES = (6, 12, 25)
_REFERENCE = "the buyer's reference"


def unmet_needs(document: Document, wanted: InvoiceFormat | None) -> list[str]:
    """Each need that the document does not meet, in words."""
    if wanted is None or wanted is InvoiceFormat.PDF:
        return []
    seller = document.seller or Seller()
    needs = _of_parties(document, seller) | _of_amounts(document)
    if wanted is not InvoiceFormat.FACTUR_X:
        for role, party in (("seller", seller), ("buyer", document.buyer)):
            address = identifiers.electronic_address(party, wanted)
            needs |= _valid(f"the {role}'s electronic address", party.endpoint, address)
    if wanted is InvoiceFormat.PEPPOL:
        needs[_REFERENCE] = content.buyer_reference(document) or content.order_reference(document)
        needs |= _of_peppol_countries(document, seller)
    if wanted is InvoiceFormat.XRECHNUNG:
        needs |= _of_germany(document, seller)
    return [
        need for need, value in needs.items() if not value or (isinstance(value, str) and value.isspace())
    ]


def _valid(what: str, given: str | None, valid: object) -> Needs:
    return {f'{what} ("{given}" is not a valid one)' if given else what: valid}


def _of_parties(document: Document, seller: Seller) -> Needs:
    buyer = document.buyer
    needs: Needs = {"the seller's name": seller.name, "the seller's country": seller.country}
    if content.has_category(document, TaxCategory.OUT_OF_SCOPE):
        needs["the seller's registration id or tax id"] = seller.registration_id or seller.tax_id
    else:
        needs |= _valid("the seller's VAT id", seller.tax_id, identifiers.vat_id(seller))
    if seller.iban and document.kind == INVOICE:
        needs |= _iban(document, seller)
    needs |= {"the buyer's name": buyer.name, "the buyer's country": buyer.country}
    if any(tax.category in NEEDS_BOTH_VAT_IDS for tax in document.tax_by_rate):
        needs |= _valid("the buyer's VAT id", buyer.tax_id, identifiers.vat_id(buyer))
    return needs


def _of_amounts(document: Document) -> Needs:
    categories = {tax.category for tax in document.tax_by_rate}
    at_home = content.tax_at_home(document)
    currencies = [document.currency, *(at_home[:1] if at_home else ())]
    return {
        **{f"a current currency with at most two decimals, not {c}": c in _CURRENCIES for c in currencies},
        "one tax in place of several": len(document.taxes) < 2,
        "a tax that is within 1.00 of its rate": all(map(_is_near_its_rate, document.tax_by_rate)),
        "a tax rate of 0.5% or more": all(map(_has_a_rate, document.tax_by_rate)),
        "no other tax category beside out of scope": TaxCategory.OUT_OF_SCOPE not in categories
        or len(categories) == 1,
    }


def _is_near_its_rate(tax: Tax) -> bool:
    if tax.category is not TaxCategory.STANDARD:
        return not tax.tax_amount
    return abs(tax.tax_amount - EXACT.quantize(percent_of(tax.net_amount, tax.percent), _CENT)) < 1


def _has_a_rate(tax: Tax) -> bool:
    """BR-CO-17 rounds the rate to a whole number, and allows no tax where that is zero."""
    is_negligible = tax.percent > 0 and abs(tax.tax_amount) < _HALF
    return tax.category is not TaxCategory.STANDARD or tax.percent >= _HALF or is_negligible


def _iban(document: Document, seller: Seller) -> Needs:
    is_asked_for = document.kind == INVOICE and (seller.iban or document.due_amount > 0)
    return _valid("the seller's IBAN", seller.iban, identifiers.bank_account(seller)) if is_asked_for else {}


def _place(role: str, party: Party, *, with_street: bool = True) -> Needs:
    street: Needs = {f"the {role}'s address": party.address} if with_street else {}
    return street | {f"the {role}'s city": party.city, f"the {role}'s postal code": party.postal_code}


def _of_germany(document: Document, seller: Seller) -> Needs:
    return {
        _REFERENCE: content.buyer_reference(document),
        **_place("seller", seller, with_street=False),
        **_place("buyer", document.buyer, with_street=False),
        "the seller's contact name": seller.contact_name,
        "the seller's phone": seller.phone,
        "the seller's e-mail address": seller.email,
        **_iban(document, seller),
    }


def _of_peppol_countries(document: Document, seller: Seller) -> Needs:
    """Peppol adds rules by the seller's country. Some go by its address, and some by its VAT id."""
    country, is_domestic = seller.country, seller.country == document.buyer.country
    taxed_in = (content.vat_id(document, seller) or country or "")[:2]
    is_credit, needs = document.kind == CREDIT_NOTE, Needs()
    if country == "DE" and is_domestic:
        needs |= _of_germany(document, seller)
    if country in ("IS", "NL") or taxed_in == "IT":
        needs |= _place("seller", seller)
    if country in ("IS", "NL") and is_domestic:
        needs |= _place("buyer", document.buyer)
    if country in ("DK", "IS") or (country in ("NL", "SE") and seller.registration_id):
        own = identifiers.registration(seller)
        needs |= _valid("the seller's registration id", seller.registration_id, own and own.scheme)
    if country in ("DK", "NL") and is_credit:
        needs["an amount due that is not below zero"] = document.due_amount >= 0
    if country == "NL":
        needs |= _iban(document, seller)
        needs["the invoice that it credits"] = not is_credit or content.credited_invoice(document)
    if country == "IS" and is_domestic:
        own = identifiers.electronic_address(document.buyer, InvoiceFormat.PEPPOL)
        needs["the buyer's kennitala as its electronic address"] = (
            own and own.scheme == identifiers.ICELANDIC_REGISTER
        )
    if country == taxed_in == "SE":
        rates = [tax.percent for tax in document.tax_by_rate if tax.category is TaxCategory.STANDARD]
        needs["a Swedish tax rate: 6%, 12% or 25%"] = all(rate in _SWEDISH_RATES for rate in rates)
    needs["a seller outside Greece, where Peppol needs a number from the tax office"] = taxed_in not in (
        "EL",
        "GR",
    )
    return needs
