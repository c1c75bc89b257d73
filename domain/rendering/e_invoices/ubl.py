"""Peppol BIS Billing 3 and XRechnung 3, in UBL 2.1. Its schema fixes the order of the elements."""

import datetime as dt
import re
from decimal import Decimal
from functools import partial

from db.model.codes import InvoiceFormat
from db.model.documents import EXACT, Document, Line, Party, Seller
from db.model.kinds import INVOICE
from domain.basics import address_lists
from domain.basics.wording import plain
from domain.documents.money import total
from domain.rendering.e_invoices import content, identifiers
from domain.rendering.e_invoices.identifiers import Identifier
from domain.rendering.e_invoices.markup import Element, Vocabulary, money, place_for_lines, serialised
from domain.rendering.facts import france, origins

_SCHEMAS = "urn:oasis:names:specification:ubl:schema:xsd"
_SPECIFICATIONS = {
    InvoiceFormat.PEPPOL: "urn:cen.eu:en16931:2017#compliant#urn:fdc:peppol.eu:2017:poacc:billing:3.0",
    InvoiceFormat.XRECHNUNG: "urn:cen.eu:en16931:2017#compliant#urn:xeinkauf.de:kosit:xrechnung_3.0",
}
_FRENCH_SPECIFICATION = "urn:cen.eu:en16931:2017"
_PEPPOL_PROCESS = "urn:fdc:peppol.eu:2017:poacc:billing:01:1.0"
_NO_ORDER = "NA"  # as Peppol has it
_FRENCH_SUBJECT = re.compile("#(?=(?:PMD|PMT|AAB|TXD|BAR)(?:#|$))")
_SUBJECT_CODE = re.compile("[^#]*#[^#]{3}#")
_UNDEFINED_MEANS = "1"

_UBL = Vocabulary(cac=f"{_SCHEMAS}:CommonAggregateComponents-2", cbc=f"{_SCHEMAS}:CommonBasicComponents-2")
group, put = _UBL.group, _UBL.put


def write(document: Document, wanted: InvoiceFormat) -> bytes:
    """Of a document that is fit for the format."""
    seller = document.seller or Seller()
    root = _UBL.root(f"{_SCHEMAS}:{document.kind}-2", document.kind)  # UBL's names for the two are ours
    _head(root, document, wanted)
    _references(root, document)
    _seller(group(root, "cac:AccountingSupplierParty/cac:Party"), document, seller, wanted)
    _buyer(group(root, "cac:AccountingCustomerParty/cac:Party"), document, wanted)
    _delivery(root, document, wanted)
    _payment(root, document, seller, wanted)
    currency = {"currencyID": document.currency}
    _amounts(root, document, currency)
    place_for_lines(root)
    return serialised(root, document.lines, partial(_line, document, currency))


def _head(root: Element, document: Document, wanted: InvoiceFormat) -> None:
    # BIS forbids the process that France demands, so within France Peppol carries France's own UBL.
    is_french_ubl = wanted is InvoiceFormat.PEPPOL and france.is_domestic(document)
    is_bis = wanted is InvoiceFormat.PEPPOL and not is_french_ubl
    put(root, "cbc:CustomizationID", _FRENCH_SPECIFICATION if is_french_ubl else _SPECIFICATIONS[wanted])
    french = None if is_bis else content.french_process(document)
    put(root, "cbc:ProfileID", french or _PEPPOL_PROCESS)
    put(root, "cbc:ID", document.number)
    put(root, "cbc:IssueDate", document.date.isoformat())
    if document.kind == INVOICE and (due_date := content.due_day(document)):
        put(root, "cbc:DueDate", due_date.isoformat())
    put(root, f"cbc:{document.kind}TypeCode", content.TYPE_CODES[document.kind])
    notes = _notes(document)
    for note in ["\n".join(notes)] if is_bis else notes:  # BIS takes only one
        put(root, "cbc:Note", note)
    put(root, "cbc:DocumentCurrencyCode", document.currency)
    if at_home := content.tax_at_home(document):
        put(root, "cbc:TaxCurrencyCode", at_home[0])


def _notes(document: Document) -> list[str]:
    """UBL reads the first #ABC# in a note as its subject, and France reads its own codes anywhere."""
    notes, written = content.notes(document), []
    has_subjects = any(subject for _, subject in notes)
    for text, subject in notes:
        if has_subjects:  # the subject's last # could open a code as well
            written.append(f"#{subject or 'AAI'}#" + _FRENCH_SUBJECT.sub("# ", f"#{text}")[1:])
        else:  # "general information" goes before a user's own code
            written.append(f"#AAI#{text}" if _SUBJECT_CODE.match(text) else text)
    return written


def _period(parent: Element, first: dt.date, last: dt.date) -> None:
    element = group(parent, "cac:InvoicePeriod")
    put(element, "cbc:StartDate", first.isoformat())
    put(element, "cbc:EndDate", last.isoformat())


def _references(root: Element, document: Document) -> None:
    reference, sales_order = content.buyer_reference(document), origins.order(document)
    put(root, "cbc:BuyerReference", reference)
    if period := content.delivery_period(document):
        _period(root, *period)
    # Peppol wants one of the two, so a buyer who gave neither has the order by the seller's number.
    purchase_order = content.joined([document.customer_order_number]) or (None if reference else sales_order)
    if purchase_order or sales_order or not reference:
        order = group(root, "cac:OrderReference")
        put(order, "cbc:ID", purchase_order or _NO_ORDER)
        put(order, "cbc:SalesOrderID", sales_order)
    if number := origins.credited_invoice(document):
        invoice = group(root, "cac:BillingReference/cac:InvoiceDocumentReference")
        put(invoice, "cbc:ID", number)
        put(invoice, "cbc:IssueDate", str(origins.credited_date(document) or ""))
    put(root, "cac:DespatchDocumentReference/cbc:ID", origins.despatch(document))


def _delivery(root: Element, document: Document, wanted: InvoiceFormat) -> None:
    day, ship_to = content.delivery_day(document), content.ship_to(document, wanted)
    if not (day or ship_to):
        return
    element = group(root, "cac:Delivery")
    put(element, "cbc:ActualDeliveryDate", day.isoformat() if day else None)
    if ship_to:
        if ship_to.country:
            _address(group(element, "cac:DeliveryLocation/cac:Address"), ship_to)
        put(element, "cac:DeliveryParty/cac:PartyName/cbc:Name", ship_to.name)


def _seller(element: Element, document: Document, seller: Seller, wanted: InvoiceFormat) -> None:
    _identifier(element, "cbc:EndpointID", identifiers.electronic_address(seller, wanted))
    _identifier(element, "cac:PartyIdentification/cbc:ID", content.other_seller_id(document, seller))
    entity = _party(element, document, seller, content.tax_registration(document, seller))
    _identifier(entity, "cbc:CompanyID", identifiers.registration(seller))
    put(entity, "cbc:CompanyLegalForm", seller.footer)
    if content.has_contact(seller):
        contact = group(element, "cac:Contact")
        put(contact, "cbc:Name", seller.contact_name)
        put(contact, "cbc:Telephone", seller.phone)
        put(contact, "cbc:ElectronicMail", address_lists.first(seller.email))


def _buyer(element: Element, document: Document, wanted: InvoiceFormat) -> None:
    address = identifiers.electronic_address(document.buyer, wanted)
    _identifier(element, "cbc:EndpointID", address)
    entity = _party(element, document, document.buyer)
    if address and address.scheme == identifiers.ICELANDIC_REGISTER and document.buyer.country == "IS":
        _identifier(entity, "cbc:CompanyID", address)
    _identifier(entity, "cbc:CompanyID", content.buyer_registration(document))
    put(element, "cac:Contact/cbc:ElectronicMail", address_lists.first(document.buyer.email))


def _party(
    element: Element, document: Document, party: Party, registration: Identifier | None = None
) -> Element:
    """Returns its legal entity, for more to be added."""
    put(element, "cac:PartyName/cbc:Name", party.name)
    _address(group(element, "cac:PostalAddress"), party)
    vat_id = content.vat_id(document, party)
    for number, name in filter(None, [Identifier(vat_id, "VAT") if vat_id else None, registration]):
        scheme = group(element, "cac:PartyTaxScheme")
        put(scheme, "cbc:CompanyID", number)
        put(scheme, "cac:TaxScheme/cbc:ID", name)
    entity = group(element, "cac:PartyLegalEntity")
    put(entity, "cbc:RegistrationName", party.name)
    return entity


def _identifier(parent: Element, path: str, identifier: Identifier | None) -> None:
    if identifier:
        put(parent, path, identifier.value, identifier.attributes)


def _address(element: Element, party: Party) -> None:
    first, second, rest = content.street_lines(party)
    put(element, "cbc:StreetName", first)
    put(element, "cbc:AdditionalStreetName", second)
    put(element, "cbc:CityName", party.city)
    put(element, "cbc:PostalZone", party.postal_code)
    put(element, "cbc:CountrySubentity", party.region)
    put(element, "cac:AddressLine/cbc:Line", rest)
    put(element, "cac:Country/cbc:IdentificationCode", content.country(party))


def _payment(root: Element, document: Document, seller: Seller, wanted: InvoiceFormat) -> None:
    if iban := content.account_to_pay(document):
        means = group(root, "cac:PaymentMeans")
        put(means, "cbc:PaymentMeansCode", content.means_of_transfer(document))
        put(means, "cbc:PaymentID", document.number)
        account = group(means, "cac:PayeeFinancialAccount")
        put(account, "cbc:ID", iban)
        put(account, "cac:FinancialInstitutionBranch/cbc:ID", seller.bic)
    elif wanted is InvoiceFormat.XRECHNUNG or seller.country == "DE":  # German rules always want one
        put(root, "cac:PaymentMeans/cbc:PaymentMeansCode", _UNDEFINED_MEANS)


def _amounts(root: Element, document: Document, currency: dict[str, str]) -> None:
    adjustments = list(content.allowances_and_charges(document))
    for each in adjustments:
        element = group(root, "cac:AllowanceCharge")
        put(element, "cbc:ChargeIndicator", "true" if each.is_charge else "false")
        put(element, "cbc:AllowanceChargeReason", each.reason)
        put(element, "cbc:Amount", money(each.amount), currency)
        _category(group(element, "cac:TaxCategory"), *content.category_and_percent(document, each.rate))
    _taxes(root, document, currency)
    totals: dict[str, Decimal | None] = {
        "cbc:LineExtensionAmount": total([line.net for line in document.lines]),
        "cbc:TaxExclusiveAmount": document.net,
        "cbc:TaxInclusiveAmount": document.total,
        "cbc:AllowanceTotalAmount": content.sum_of(adjustments, charges=False),
        "cbc:ChargeTotalAmount": content.sum_of(adjustments, charges=True),
        "cbc:PrepaidAmount": document.paid or None,
        "cbc:PayableRoundingAmount": document.rounding or None,
        "cbc:PayableAmount": document.due_amount,
    }
    element = group(root, "cac:LegalMonetaryTotal")
    for path, amount in totals.items():
        if amount is not None:
            put(element, path, money(amount), currency)


def _taxes(root: Element, document: Document, currency: dict[str, str]) -> None:
    element = group(root, "cac:TaxTotal")
    put(element, "cbc:TaxAmount", money(document.tax), currency)
    for tax in content.breakdown(document):
        row = group(element, "cac:TaxSubtotal")
        put(row, "cbc:TaxableAmount", money(tax.net_amount), currency)
        put(row, "cbc:TaxAmount", money(tax.tax_amount), currency)
        reason = content.exemption(document, tax.category)
        _category(
            group(row, "cac:TaxCategory"), content.CATEGORY_CODES[tax.category], plain(tax.percent), reason
        )
    if at_home := content.tax_at_home(document):
        put(root, "cac:TaxTotal/cbc:TaxAmount", money(at_home[1]), {"currencyID": at_home[0]})


def _category(element: Element, code: str, percent: str | None, reason: str | None = None) -> None:
    put(element, "cbc:ID", code)
    put(element, "cbc:Percent", percent)
    put(element, "cbc:TaxExemptionReason", reason)
    put(element, "cac:TaxScheme/cbc:ID", "VAT")


def _line(document: Document, currency: dict[str, str], parent: Element, line: Line) -> None:
    element, item = group(parent, f"cac:{document.kind}Line"), content.item(document, line)
    put(element, "cbc:ID", str(line.number))
    put(element, "cbc:Note", item.note)
    quantity = "cbc:InvoicedQuantity" if document.kind == INVOICE else "cbc:CreditedQuantity"
    put(element, quantity, item.quantity, {"unitCode": item.unit})
    put(element, "cbc:LineExtensionAmount", money(line.net), currency)
    if line.delivery_date:
        _period(element, line.delivery_date, line.delivery_date)
    goods = group(element, "cac:Item")
    put(goods, "cbc:Name", item.name)
    put(goods, "cac:SellersItemIdentification/cbc:ID", line.item)
    _category(group(goods, "cac:ClassifiedTaxCategory"), *content.category_and_percent(document, line.rate))
    price = group(element, "cac:Price")
    put(price, "cbc:PriceAmount", plain(item.net_price), currency)
    if item.priced_units:
        put(price, "cbc:BaseQuantity", item.priced_units, {"unitCode": item.unit})
    if item.gross_price is not None:
        discount = group(price, "cac:AllowanceCharge")
        put(discount, "cbc:ChargeIndicator", "false")
        put(discount, "cbc:Amount", plain(EXACT.subtract(item.gross_price, item.net_price)), currency)
        put(discount, "cbc:BaseAmount", plain(item.gross_price), currency)
