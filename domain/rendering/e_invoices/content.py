"""What an e-invoice says of a document, in EN 16931's terms. UBL and CII only arrange it."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from db.model.codes import InvoiceFormat, TaxCategory
from db.model.documents import BY_OWN_TAXES, EXACT, MILLIONTH, ZERO, Document, Line, Party, Rate, Seller, Tax
from db.model.kinds import CREDIT_NOTE, INVOICE
from domain.basics.wording import plain
from domain.documents import money
from domain.documents.german_rules import follows_german_rules
from domain.documents.tax_categories import LEGAL_WORDING, exemption_reason, shown
from domain.documents.translations import imported_name, translated
from domain.rendering.e_invoices import identifiers
from domain.rendering.e_invoices.identifiers import Identifier
from domain.rendering.facts import france, mentions, origins
from domain.rendering.facts.origins import Period
from domain.rendering.facts.units import ONE, unit_code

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
_FRENCH_QUANTITY_STEP = Decimal("0.0001")


class Item(NamedTuple):
    name: str
    note: str
    quantity: str
    unit: str
    net_price: Decimal
    gross_price: Decimal | None  # before the line's discount, if it has one
    priced_units: str | None  # what the prices are for, if not one unit


class Note(NamedTuple):
    text: str
    subject: str | None = None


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


def tax_number(document: Document, seller: Seller) -> str | None:
    """What may stand in for a VAT id (BT-32). A French business that is exempt repeats its SIREN."""
    if identifiers.vat_id(seller):
        return None
    is_exempt = all(tax.category is TaxCategory.EXEMPT for tax in document.tax_by_rate)
    return identifiers.steuernummer(seller) or (france.siren(seller) if is_exempt else None)


def tax_registration(document: Document, seller: Seller) -> Identifier | None:
    """BT-32, with the name that UBL gives its scheme."""
    if taxed_in(document, seller) == "NO":
        return Identifier(mentions.NORWEGIAN_REGISTER, "TAX")
    number = tax_number(document, seller)
    return Identifier(number, "FC") if number else None


def taxed_in(document: Document, seller: Seller) -> str:
    """Peppol tells a seller's country by its VAT id before its address."""
    return (vat_id(document, seller) or seller.country or "")[:2]


def other_seller_id(document: Document, seller: Seller) -> Identifier | None:
    """A SIRET. Or else something must identify the seller (BR-CO-26), also where it gives no VAT id."""
    if france.applies(document) and (siret := france.siret(seller)):
        return Identifier(siret, identifiers.SIRET)
    is_identified = identifiers.registration(seller) or vat_id(document, seller)
    return Identifier(seller.tax_id) if seller.tax_id and not is_identified else None


def buyer_registration(document: Document) -> Identifier | None:
    number = france.siren(document.buyer) if france.applies(document) else None
    return Identifier(number, identifiers.SIREN) if number else None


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


def notes(document: Document) -> list[Note]:
    own = joined([document.credit_reason, document.note, *mentions.about_tax(document)], "\n")
    terms = [Note(text, subject) for subject, text in france.payment_terms(document).items()]
    return [*terms, Note(own)] if own else terms


def _is_paid_in_full(document: Document) -> bool:
    """As France sees it, which allows no rounding then (BR-FR-CO-09)."""
    return document.kind == INVOICE and 0 < document.paid == document.total and not document.due_amount


def french_process(document: Document) -> str | None:
    """BT-23."""
    if not france.applies(document):
        return None
    return france.supply(document) + ("2" if _is_paid_in_full(document) else "1")


def due_day(document: Document) -> dt.date | None:
    """France wants one on a paid invoice too. It was paid by the day that it was written."""
    is_wanted = france.applies(document) and _is_paid_in_full(document)
    return document.due_date or (document.date if is_wanted else None)


def delivery_day(document: Document) -> dt.date | None:
    """An intra-Community supply needs a day or a period (BR-IC-11), so it has the nearest day at least."""
    if known := origins.delivered(document):
        return known.last if known.first == known.last else None
    is_needed = has_category(document, TaxCategory.INTRA_COMMUNITY)
    return document.source_date or document.date if is_needed else None


def delivery_period(document: Document) -> Period | None:
    known = origins.delivered(document)
    return known if known and known.first != known.last else None


def ship_to(document: Document, wanted: InvoiceFormat) -> Party | None:
    """Goods go to the buyer's country unless it says otherwise. A party without a country is only a name."""
    given, buyer = origins.ship_to(document), document.buyer
    is_needed = has_category(document, TaxCategory.INTRA_COMMUNITY)  # BR-IC-12
    needs_town = follows_german_rules(document, wanted)  # BR-DE-10 and BR-DE-11
    if given is None:
        town = Party(city=buyer.city, postal_code=buyer.postal_code) if needs_town else Party()
        return replace(town, country=buyer.country) if is_needed else None
    if needs_town and not is_needed and not (joined([given.city]) and given.postal_code):
        return Party(given.name) if joined([given.name]) else None
    return replace(given, country=given.country or buyer.country)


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
    if france.applies(document) and not document.tax:  # France always wants it, and nothing needs no rate
        currency, tax = "EUR", ZERO
    return (currency, tax) if currency and currency != document.currency and tax is not None else None


def breakdown(document: Document) -> list[Tax]:
    """One row for each category and rate. A document's own tax of nothing joins what is untaxed beside it."""
    rows: dict[tuple[TaxCategory, Decimal], Tax] = {}
    for tax in document.tax_by_rate:
        twin = rows.get((tax.category, tax.percent))
        net = EXACT.add(twin.net_amount, tax.net_amount) if twin else tax.net_amount
        rows[tax.category, tax.percent] = replace(twin or tax, net_amount=net)
    return list(rows.values())


def category_and_percent(document: Document, rate: Rate) -> tuple[str, str | None]:
    """Of a line, allowance or charge. A document's own tax is the last row, and the rate of all under it."""
    last = document.tax_by_rate[-1]
    percent, category = (last.percent, last.category) if rate == BY_OWN_TAXES else shown(rate)
    return CATEGORY_CODES[category], None if category is TaxCategory.OUT_OF_SCOPE else plain(percent)


def allowances_and_charges(document: Document) -> Iterator[AllowanceOrCharge]:
    """One for each rate that an adjustment is shared among."""
    for adjustment in document.adjustments:
        order = f" ({adjustment.order_number})" if adjustment.order_number else ""
        reason = imported_name(adjustment.reason, document.language) + order
        for share in adjustment.shares:
            is_charge = (share.net or adjustment.sign) > 0
            yield AllowanceOrCharge(is_charge, reason, share.net.copy_abs(), share.rate)


def sum_of(adjustments: Iterable[AllowanceOrCharge], *, charges: bool) -> Decimal | None:
    amounts = [each.amount for each in adjustments if each.is_charge == charges]
    return money.total(amounts) if amounts else None


def item(document: Document, line: Line) -> Item:
    """A price cannot be below zero (BR-27), so the quantity takes the sign."""
    quantity = plain(line.quantity.copy_negate() if line.net < 0 else line.quantity)
    unit, is_french = unit_code(line.unit) if line.unit else ONE, france.applies(document)
    is_too_fine = is_french and bool(EXACT.remainder(line.quantity, _FRENCH_QUANTITY_STEP))
    measure = joined([quantity, line.unit], " ") if is_too_fine or not unit else None
    is_merged = line.order_number or line.despatch_number
    note = joined([*_origins_of(document, line), measure]) if is_merged else measure or ""
    description = mentions.item_names(line, document.language)[1]
    name = description if description and not description.isspace() else line.item
    if is_too_fine:  # as a share of a discount can be, so it is one lot
        return Item(name, note, "-1" if line.net < 0 else "1", ONE, line.net.copy_abs(), None, None)
    listed = line.unit_price.copy_abs()
    discounted = money.at_price(line, Decimal(1), line.unit_price).copy_abs()
    price, zeros = _net_price(line, discounted), 0
    if is_french:
        price, zeros = _in_six_decimals(line, price)
    is_discounted = not document.prices_include_tax and listed > max(price, discounted)
    gross = listed.scaleb(zeros, EXACT) if is_discounted else None
    priced_units = str(10**zeros) if zeros else None
    return Item(name, note, quantity, unit or ONE, price.scaleb(zeros, EXACT), gross, priced_units)


def _origins_of(document: Document, line: Line) -> list[str | None]:
    """EN 16931 gives a line no place for these but its note."""
    despatch = origins.despatch_of_line(document, line)
    return [
        origins.order_of_line(document, line),
        line.customer_order_number,
        line.buyer_reference,
        despatch and f"{translated('Delivery Note', document.language)} {despatch}",
    ]


def _gives_net(line: Line, price: Decimal) -> bool:
    return abs(EXACT.fma(price, line.quantity, line.net.copy_abs().copy_negate())) <= _HALF_A_CENT


def _net_price(line: Line, price: Decimal) -> Decimal:
    """The line's own if that gives its net, since receivers multiply again. Otherwise the net's share."""
    if _gives_net(line, price):
        return price
    places = Decimal(1).scaleb(-max(line.quantity.adjusted(), 0) - 4)
    return EXACT.quantize(EXACT.divide(line.net.copy_abs(), line.quantity), places)


def _in_six_decimals(line: Line, price: Decimal) -> tuple[Decimal, int]:
    """France allows no more. Where they would miss the net, the price is for 10, 100 or more units.

    Returns the price of one unit, and the zeros of that number of units.
    """
    for zeros in count():
        short = EXACT.quantize(price, MILLIONTH.scaleb(-zeros))
        if short == price or _gives_net(line, short):
            break
    return short, zeros
