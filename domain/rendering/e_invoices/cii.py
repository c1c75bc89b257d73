"""The XML inside Factur-X: a Cross Industry Invoice in the EN 16931 profile. Its schema fixes the order."""

import datetime as dt
from decimal import Decimal
from functools import partial

from db.model.codes import InvoiceFormat
from db.model.documents import EXACT, Document, Line, Party, Seller
from domain.basics import address_lists
from domain.basics.wording import plain
from domain.documents.money import total
from domain.rendering.e_invoices import content, identifiers
from domain.rendering.e_invoices.content import AllowanceOrCharge, Item
from domain.rendering.e_invoices.markup import Element, Vocabulary, money, place_for_lines, serialised
from domain.rendering.facts import origins

_SCHEMAS = "urn:un:unece:uncefact:data:standard"
_INVOICE = f"{_SCHEMAS}:CrossIndustryInvoice:100"
_YYYYMMDD = {"format": "102"}

_CII = Vocabulary(
    rsm=_INVOICE,
    ram=f"{_SCHEMAS}:ReusableAggregateBusinessInformationEntity:100",
    qdt=f"{_SCHEMAS}:QualifiedDataType:100",
    udt=f"{_SCHEMAS}:UnqualifiedDataType:100",
)
group, put = _CII.group, _CII.put


def write(document: Document) -> bytes:
    """Of a document that is fit for Factur-X."""
    root = _CII.root(_INVOICE, "CrossIndustryInvoice", "rsm")
    context = group(root, "rsm:ExchangedDocumentContext")
    put(
        context,
        "ram:BusinessProcessSpecifiedDocumentContextParameter/ram:ID",
        content.french_process(document),
    )
    put(context, "ram:GuidelineSpecifiedDocumentContextParameter/ram:ID", "urn:cen.eu:en16931:2017")
    head = group(root, "rsm:ExchangedDocument")
    put(head, "ram:ID", document.number)
    put(head, "ram:TypeCode", content.TYPE_CODES[document.kind])
    _day(head, "ram:IssueDateTime/udt:DateTimeString", document.date)
    for text, subject in content.notes(document):
        note = group(head, "ram:IncludedNote")
        put(note, "ram:Content", text)
        put(note, "ram:SubjectCode", subject)
    trade = group(root, "rsm:SupplyChainTradeTransaction")
    place_for_lines(trade)
    _agreement(group(trade, "ram:ApplicableHeaderTradeAgreement"), document)
    _delivery(group(trade, "ram:ApplicableHeaderTradeDelivery"), document)
    _settlement(group(trade, "ram:ApplicableHeaderTradeSettlement"), document)
    return serialised(root, document.lines, partial(_line, document))


def _day(parent: Element, path: str, day: object) -> None:
    put(parent, path, str(day or "").replace("-", ""), _YYYYMMDD)


def _period(parent: Element, first: dt.date, last: dt.date) -> None:
    element = group(parent, "ram:BillingSpecifiedPeriod")
    _day(element, "ram:StartDateTime/udt:DateTimeString", first)
    _day(element, "ram:EndDateTime/udt:DateTimeString", last)


def _line(document: Document, parent: Element, line: Line) -> None:
    element, item = group(parent, "ram:IncludedSupplyChainTradeLineItem"), content.item(document, line)
    head = group(element, "ram:AssociatedDocumentLineDocument")
    put(head, "ram:LineID", str(line.number))
    put(head, "ram:IncludedNote/ram:Content", item.note)
    goods = group(element, "ram:SpecifiedTradeProduct")
    put(goods, "ram:SellerAssignedID", line.item)
    put(goods, "ram:Name", item.name)
    prices = group(element, "ram:SpecifiedLineTradeAgreement")
    if item.gross_price is not None:
        gross = _price(prices, "ram:GrossPriceProductTradePrice", item.gross_price, item)
        discount = group(gross, "ram:AppliedTradeAllowanceCharge")
        put(discount, "ram:ChargeIndicator/udt:Indicator", "false")
        put(discount, "ram:ActualAmount", plain(EXACT.subtract(item.gross_price, item.net_price)))
    _price(prices, "ram:NetPriceProductTradePrice", item.net_price, item)
    put(element, "ram:SpecifiedLineTradeDelivery/ram:BilledQuantity", item.quantity, {"unitCode": item.unit})
    settlement = group(element, "ram:SpecifiedLineTradeSettlement")
    _category(group(settlement, "ram:ApplicableTradeTax"), *content.category_and_percent(document, line.rate))
    if line.delivery_date:
        _period(settlement, line.delivery_date, line.delivery_date)
    put(settlement, "ram:SpecifiedTradeSettlementLineMonetarySummation/ram:LineTotalAmount", money(line.net))


def _price(parent: Element, path: str, amount: Decimal, item: Item) -> Element:
    element = group(parent, path)
    put(element, "ram:ChargeAmount", plain(amount))
    if item.priced_units:
        put(element, "ram:BasisQuantity", item.priced_units, {"unitCode": item.unit})
    return element


def _category(element: Element, code: str, percent: str | None) -> None:
    put(element, "ram:TypeCode", "VAT")
    put(element, "ram:CategoryCode", code)
    put(element, "ram:RateApplicablePercent", percent)


def _agreement(element: Element, document: Document) -> None:
    put(element, "ram:BuyerReference", content.buyer_reference(document))
    _seller(group(element, "ram:SellerTradeParty"), document, document.seller or Seller())
    buyer = group(element, "ram:BuyerTradeParty")
    put(buyer, "ram:Name", document.buyer.name)
    if own := content.buyer_registration(document):
        put(buyer, "ram:SpecifiedLegalOrganization/ram:ID", own.value, own.attributes)
    _whereabouts(buyer, document, document.buyer)
    put(element, "ram:SellerOrderReferencedDocument/ram:IssuerAssignedID", origins.order(document))
    put(element, "ram:BuyerOrderReferencedDocument/ram:IssuerAssignedID", document.customer_order_number)


def _seller(element: Element, document: Document, seller: Seller) -> None:
    if other := content.other_seller_id(document, seller):
        put(element, "ram:GlobalID" if other.scheme else "ram:ID", other.value, other.attributes)
    put(element, "ram:Name", seller.name)
    put(element, "ram:Description", seller.footer)
    if own := identifiers.registration(seller):
        put(element, "ram:SpecifiedLegalOrganization/ram:ID", own.value, own.attributes)
    if content.has_contact(seller):
        contact = group(element, "ram:DefinedTradeContact")
        put(contact, "ram:PersonName", seller.contact_name)
        put(contact, "ram:TelephoneUniversalCommunication/ram:CompleteNumber", seller.phone)
        put(contact, "ram:EmailURIUniversalCommunication/ram:URIID", address_lists.first(seller.email))
    _whereabouts(element, document, seller)
    if registered := content.tax_registration(document, seller):
        put(element, "ram:SpecifiedTaxRegistration/ram:ID", registered.value, {"schemeID": "FC"})


def _whereabouts(element: Element, document: Document, party: Party) -> None:
    _address(element, party)
    if address := identifiers.electronic_address(party, InvoiceFormat.FACTUR_X):
        put(element, "ram:URIUniversalCommunication/ram:URIID", address.value, address.attributes)
    put(element, "ram:SpecifiedTaxRegistration/ram:ID", content.vat_id(document, party), {"schemeID": "VA"})


def _address(parent: Element, party: Party) -> None:
    element, (first, second, rest) = group(parent, "ram:PostalTradeAddress"), content.street_lines(party)
    put(element, "ram:PostcodeCode", party.postal_code)
    put(element, "ram:LineOne", first)
    put(element, "ram:LineTwo", second)
    put(element, "ram:LineThree", rest)
    put(element, "ram:CityName", party.city)
    put(element, "ram:CountryID", content.country(party))
    put(element, "ram:CountrySubDivisionName", party.region)


def _delivery(element: Element, document: Document) -> None:
    day, despatch = content.delivery_day(document), origins.despatch(document)
    ship_to = content.ship_to(document, InvoiceFormat.FACTUR_X)
    if not (ship_to or day or despatch):  # the group may be neither missing nor empty
        ship_to = Party(country=document.buyer.country)
    if ship_to:
        party = group(element, "ram:ShipToTradeParty")
        put(party, "ram:Name", ship_to.name)
        _address(party, ship_to)
    _day(element, "ram:ActualDeliverySupplyChainEvent/ram:OccurrenceDateTime/udt:DateTimeString", day)
    put(element, "ram:DespatchAdviceReferencedDocument/ram:IssuerAssignedID", despatch)


def _settlement(element: Element, document: Document) -> None:
    iban, at_home = content.account_to_pay(document), content.tax_at_home(document)
    put(element, "ram:PaymentReference", iban and document.number)
    put(element, "ram:TaxCurrencyCode", at_home[0] if at_home else None)
    put(element, "ram:InvoiceCurrencyCode", document.currency)
    if iban and document.seller:
        means = group(element, "ram:SpecifiedTradeSettlementPaymentMeans")
        put(means, "ram:TypeCode", content.means_of_transfer(document))
        put(means, "ram:PayeePartyCreditorFinancialAccount/ram:IBANID", iban)
        put(means, "ram:PayeeSpecifiedCreditorFinancialInstitution/ram:BICID", document.seller.bic)
    _taxes(element, document)
    if period := content.delivery_period(document):
        _period(element, *period)
    adjustments = list(content.allowances_and_charges(document))
    for each in adjustments:
        own = group(element, "ram:SpecifiedTradeAllowanceCharge")
        put(own, "ram:ChargeIndicator/udt:Indicator", "true" if each.is_charge else "false")
        put(own, "ram:ActualAmount", money(each.amount))
        put(own, "ram:Reason", each.reason)
        _category(group(own, "ram:CategoryTradeTax"), *content.category_and_percent(document, each.rate))
    due = "ram:SpecifiedTradePaymentTerms/ram:DueDateDateTime/udt:DateTimeString"
    _day(element, due, content.due_day(document))
    _totals(group(element, "ram:SpecifiedTradeSettlementHeaderMonetarySummation"), document, adjustments)
    if number := origins.credited_invoice(document):
        invoice = group(element, "ram:InvoiceReferencedDocument")
        put(invoice, "ram:IssuerAssignedID", number)
        _day(invoice, "ram:FormattedIssueDateTime/qdt:DateTimeString", origins.credited_date(document))


def _taxes(parent: Element, document: Document) -> None:
    for tax in content.breakdown(document):
        row = group(parent, "ram:ApplicableTradeTax")
        put(row, "ram:CalculatedAmount", money(tax.tax_amount))
        put(row, "ram:TypeCode", "VAT")
        put(row, "ram:ExemptionReason", content.exemption(document, tax.category))
        put(row, "ram:BasisAmount", money(tax.net_amount))
        put(row, "ram:CategoryCode", content.CATEGORY_CODES[tax.category])
        put(row, "ram:RateApplicablePercent", plain(tax.percent))


def _totals(element: Element, document: Document, adjustments: list[AllowanceOrCharge]) -> None:
    def amount(path: str, value: Decimal | None, currency: str | None = None) -> None:
        if value is not None:
            put(element, path, money(value), {"currencyID": currency} if currency else None)

    amount("ram:LineTotalAmount", total([line.net for line in document.lines]))
    amount("ram:ChargeTotalAmount", content.sum_of(adjustments, charges=True))
    amount("ram:AllowanceTotalAmount", content.sum_of(adjustments, charges=False))
    amount("ram:TaxBasisTotalAmount", document.net)
    amount("ram:TaxTotalAmount", document.tax, document.currency)
    if at_home := content.tax_at_home(document):
        amount("ram:TaxTotalAmount", at_home[1], at_home[0])
    amount("ram:RoundingAmount", document.rounding or None)
    amount("ram:GrandTotalAmount", document.total)
    amount("ram:TotalPrepaidAmount", document.paid or None)
    amount("ram:DuePayableAmount", document.due_amount)
