"""What each e-invoice format needs of a document. One that meets every need gives a valid file."""

import re
from dataclasses import replace
from decimal import Decimal

from db.model.codes import InvoiceFormat, TaxCategory
from db.model.documents import EXACT, Document, Party, Seller, Tax
from db.model.kinds import CREDIT_NOTE, INVOICE
from db.model.sources import Source
from domain.basics import vat
from domain.basics.currencies import IN_USE, KEPT_DECIMALS
from domain.basics.wording import listed, plain
from domain.documents.german_rules import follows_german_rules
from domain.documents.money import percent_of
from domain.documents.tax_categories import NEEDS_BOTH_VAT_IDS
from domain.foundation.setup.numbering import numbers
from domain.rendering.e_invoices import content, identifiers
from domain.rendering.facts import france, origins

Needs = dict[str, object]  # each in words, with a value that is true if it is met

# EN 16931's code list has neither XAD nor STN yet.
_CURRENCIES = {code for code in IN_USE if KEPT_DECIMALS[code] <= 2} - {"XAD", "STN"}
_CENT, _HALF = Decimal("0.01"), Decimal("0.5")
_SWEDISH_RATES = (6, 12, 25)
_REFERENCE = "the buyer's reference"
_AS_PDF = "only an e-invoice needs that, so set the invoice format of its account or company to PDF"
_CREDITED = "the invoice that it credits"
_NEEDS_THE_SELLERS_VAT_ID = (TaxCategory.INTRA_COMMUNITY, TaxCategory.EXPORT)  # BR-IC-02 and BR-G-02
_FRENCH_NUMBER = re.compile("[A-Za-z0-9+_/-]{0,35}")  # a document has none until it is made


def needs_before_making(document: Document, source: Source) -> list[str]:
    """Of a target that has no number yet. A credit note is spared what it can only copy from its invoice."""
    wanted = document.invoice_format
    if source.target_series and france.applies(document):
        (number,) = numbers(source.target_series, range(1, 2), document.date, document.branch)
        document = replace(document, number=number)
    needs = unmet_needs(document, wanted)
    if needs and source.kind == INVOICE:
        copied = unmet_needs(source, wanted)
        if source.batch_id is None:  # a saved invoice's seller is the company as it is now
            copied = [need for need in copied if not need.startswith("the seller's")]
        needs = [need for need in needs if need not in copied]
    beyond = beyond_any_format(document) if needs else []
    return [f"{need} ({_AS_PDF})" if need in beyond else need for need in needs]


def beyond_any_format(document: Document) -> list[str]:
    """The needs that its amounts do not meet, which no detail of its parties can mend."""
    return [need for need, is_met in _of_amounts(document).items() if not is_met]


def unmet_needs(document: Document, wanted: InvoiceFormat | None) -> list[str]:
    """Each need that the document does not meet, in words."""
    if wanted is None or wanted is InvoiceFormat.PDF:
        return []
    seller = document.seller or Seller()
    needs = _of_parties(document, seller) | _of_amounts(document)
    if wanted is not InvoiceFormat.FACTUR_X:
        needs |= _electronic_addresses(document, seller, wanted)
    if wanted is InvoiceFormat.PEPPOL:
        has_order = document.customer_order_number or document.source_number or document.lines[0].order_number
        needs[_REFERENCE] = content.buyer_reference(document) or has_order
        needs |= _of_peppol_countries(document, seller)
    if follows_german_rules(document, wanted):
        needs |= _of_germany(document, seller, wanted)
    if not origins.is_of_an_old_release(document):
        needs |= _of_the_law(document, seller, wanted)
    return [
        need for need, value in needs.items() if not value or (isinstance(value, str) and value.isspace())
    ]


def _of_the_law(document: Document, seller: Seller, wanted: InvoiceFormat) -> Needs:
    """A file without these is still one of its format."""
    needs: Needs = {"the buyer's address": document.buyer.address}
    if content.has_category(document, TaxCategory.INTRA_COMMUNITY):
        destination = document.ship_to_country or document.buyer.country
        needs["a ship-to country other than the seller's, for an intra-Community supply"] = (
            destination is None or destination != seller.country
        )
    return needs | (_of_france(document, seller, wanted) if france.applies(document) else {})


def _electronic_addresses(document: Document, seller: Seller, wanted: InvoiceFormat) -> Needs:
    needs = Needs()
    for role, party in (("seller", seller), ("buyer", document.buyer)):
        address = identifiers.electronic_address(party, wanted)
        needs |= _valid(f"the {role}'s electronic address", party.endpoint, address)
    return needs


def _valid(what: str, given: str | None, valid: object) -> Needs:
    return {f'{what} ("{given}" is not a valid one)' if given else what: valid}


def _of_parties(document: Document, seller: Seller) -> Needs:
    buyer = document.buyer
    needs: Needs = {"the seller's name": seller.name, "the seller's country": seller.country}
    if content.has_category(document, TaxCategory.OUT_OF_SCOPE):
        needs["the seller's registration id or tax id"] = seller.registration_id or seller.tax_id
    elif not content.tax_number(document, seller) or any(
        tax.category in _NEEDS_THE_SELLERS_VAT_ID for tax in document.tax_by_rate
    ):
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
    rated = [tax for tax in document.tax_by_rate if not tax.is_effective]
    return {
        **{f"a current currency with at most two decimals, not {c}": c in _CURRENCIES for c in currencies},
        "one tax in place of several": len(document.taxes) < 2,
        "a rate that fits its stated tax": len(rated) == len(document.tax_by_rate),
        "a tax that is within 1.00 of its rate": all(map(_is_near_its_rate, rated)),
        "a tax rate of 0.5% or more": all(map(_has_a_rate, rated)),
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


def _of_france(document: Document, seller: Seller, wanted: InvoiceFormat) -> Needs:
    """The BR-FR rules. Another country's VAT is outside their mandate, and keeps its own rates."""
    number = f'a number of at most 35 letters, digits and + - _ / ("{document.number}" is not one)'
    at_home = content.tax_at_home(document)
    needs = _valid("the seller's SIREN", seller.registration_id, france.siren(seller)) | {
        **_electronic_addresses(document, seller, wanted),
        number: _FRENCH_NUMBER.fullmatch(document.number),
        _CREDITED: document.kind != CREDIT_NOTE or origins.credited_invoice(document),
        "an exchange rate to EUR, as the company's currency": "EUR" in (document.currency, *(at_home or ())),
    }
    if document.tax_country in (None, "FR"):
        rates = {tax.percent for tax in document.tax_by_rate if tax.percent and not tax.is_effective}
        if foreign := sorted(rates - vat.legal_rates("FR", document.date)):
            needs[f"a French tax rate, not {listed(f'{plain(rate)}%' for rate in foreign)}"] = False
    return needs


def _of_germany(document: Document, seller: Seller, wanted: InvoiceFormat) -> Needs:
    needs = Needs()
    if origins.ship_to(document) and (place := content.ship_to(document, wanted)) and place.country:
        needs = {"the ship-to city": place.city, "the ship-to postal code": place.postal_code}
        if document.batch_id and not document.source_number and not (place.city or place.postal_code):
            needs = {"one ship-to address for all the orders that it merges": False}
    return needs | {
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
    taxed_in = content.taxed_in(document, seller)
    is_credit, needs = document.kind == CREDIT_NOTE, Needs()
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
        needs[_CREDITED] = not is_credit or origins.credited_invoice(document)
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
