"""Every document that is fit gives files that pass the official rules, with the API's figures."""

import datetime as dt
from decimal import Decimal

import pytest
from lxml import etree

from db.model.codes import InvoiceFormat
from domain.documents.loading import named_documents, with_lines
from domain.rendering.e_invoices import cii
from domain.rendering.e_invoices.needs import unmet_needs
from tests.e_invoices.parties import BUYER, FRENCH_SELLER, SELLER, download
from tests.e_invoices.random_documents import CATEGORIES, random_documents
from tests.e_invoices.rules import faults, french_faults, texts
from tests.invoicing.steps import invoiced, set_company
from tests.support.builders import order

FIGURES = {  # where UBL and CII have each
    "netAmount": ("LegalMonetaryTotal/TaxExclusiveAmount", "TaxBasisTotalAmount"),
    "taxAmount": ("TaxTotal/TaxAmount", "TaxTotalAmount"),
    "totalAmount": ("TaxInclusiveAmount", "GrandTotalAmount"),
    "roundingAmount": ("PayableRoundingAmount", "RoundingAmount"),
    "paidAmount": ("PrepaidAmount", "TotalPrepaidAmount"),
    "dueAmount": ("PayableAmount", "DuePayableAmount"),
}
LINE_NETS = ("InvoiceLine/LineExtensionAmount", "CreditNoteLine/LineExtensionAmount")
LINE_NETS += ("SpecifiedTradeSettlementLineMonetarySummation/LineTotalAmount",)
QUANTITIES = ("InvoicedQuantity", "CreditedQuantity", "BilledQuantity")
FACTS = {
    "orderNumber": ("SalesOrderID", "SellerOrderReferencedDocument/IssuerAssignedID"),
    "despatchNumber": ("DespatchDocumentReference/ID", "DespatchAdviceReferencedDocument/IssuerAssignedID"),
}
BUYERS_ORDER = ("OrderReference/ID", "BuyerOrderReferencedDocument/IssuerAssignedID")
SHIP_TO_CITY = ("DeliveryLocation/Address/CityName", "ShipToTradeParty/PostalTradeAddress/CityName")
DELIVERY_DAY = ("ActualDeliveryDate", "OccurrenceDateTime/DateTimeString")
STARTS = ("InvoicePeriod/StartDate", "StartDateTime/DateTimeString")
ENDS = ("InvoicePeriod/EndDate", "EndDateTime/DateTimeString")


def figures(xml, paths):
    return list(map(Decimal, texts(xml, *paths)))


def unit_prices(xml):
    prices = etree.fromstring(xml).iter("{*}Price", "{*}NetPriceProductTradePrice")
    return [
        Decimal(each[0].text)
        / Decimal(each.findtext("{*}BaseQuantity") or each.findtext("{*}BasisQuantity") or 1)
        for each in prices
    ]


def days(xml, paths):
    return sorted(dt.date.fromisoformat(text).isoformat() for text in texts(xml, *paths))


def is_unfit(document):
    taxes = document.taxByRate
    return (
        document.currency == "KWD"
        or sum(1 for tax in taxes if tax.name) > 1
        or any(tax.isEffective for tax in taxes)
        or any(
            abs(tax.taxAmount - round(tax.netAmount * Decimal(tax.percent) / 100, 2)) >= 1 for tax in taxes
        )
        or any(Decimal(tax.percent) < Decimal("0.5") <= tax.taxAmount for tax in taxes)
        or any(tax.category == "STANDARD" and Decimal(tax.percent) <= 0 for tax in taxes)
        or {tax.category for tax in taxes} > {"OUT_OF_SCOPE"}
    )


def is_unfit_in_france(document):
    is_of_a_return = document.kind == "CreditNote" and document.sourceNumber.startswith("SalesReturn")
    lacks_euros = document.currency != "EUR" and document.taxAmount and not document.exchangeRate
    return is_of_a_return or lacks_euros


def check_figures(xml, document):
    for name, paths in FIGURES.items():
        assert (figures(xml, paths) or [0])[0] == getattr(document, name), (name, xml)
    nets = figures(xml, LINE_NETS)
    assert nets == [line.netAmount for line in document.lines.nodes]
    for net, quantity, price in zip(nets, figures(xml, QUANTITIES), unit_prices(xml), strict=True):
        assert abs(quantity * price - net) <= Decimal("0.005"), xml


def check_facts(xml, document):
    for name, paths in FACTS.items():
        assert texts(xml, *paths) == [*filter(None, [document[name]])], (name, xml)
    if document.customerOrderNumber:
        assert texts(xml, *BUYERS_ORDER) == [document.customerOrderNumber]
    if document.shipToCity:
        assert texts(xml, *SHIP_TO_CITY) == [document.shipToCity]
    if document.deliveryStart:
        of_lines = [line.deliveryDate for line in document.lines.nodes]
        assert days(xml, STARTS) == sorted([document.deliveryStart, *of_lines])
        assert days(xml, ENDS) == sorted([document.deliveryDate, *of_lines])
    elif document.deliveryDate:
        assert (days(xml, DELIVERY_DAY), days(xml, STARTS)) == ([document.deliveryDate], [])


async def stored(site, documents):
    rows = await named_documents(site.db, await site.reach(), [int(each.id) for each in documents])
    return await with_lines(site.db, rows)


@pytest.mark.parametrize(
    ("seller", "count", "least"), [(SELLER, 200, 200), (FRENCH_SELLER, 100, 80)], ids=["DE", "FR"]
)
async def test_random_documents_are_valid_in_every_format_unless_they_are_unfit(
    site, api, seller, count, least
):
    documents, fit, is_french = await random_documents(api, 14, seller, count), [], seller is FRENCH_SELLER
    for document, whole in zip(documents, await stored(site, documents), strict=True):
        answers = [await download(api, document, file) for file in ("peppol.xml", "xrechnung.xml")]
        if is_unfit(document) or (is_french and is_unfit_in_france(document)):
            assert [answer.status_code for answer in answers] == [422, 422], document
            assert unmet_needs(whole, InvoiceFormat.FACTUR_X)
            continue
        assert [answer.status_code for answer in answers] == [200, 200], [each.text for each in answers]
        assert unmet_needs(whole, InvoiceFormat.FACTUR_X) == []
        # Typesetting them all would take too long, so Factur-X's XML is checked without its PDF.
        for xml in (*(answer.content for answer in answers), cii.write(whole)):
            assert faults(xml) + (french_faults(xml) if is_french else []) == [], xml
            check_figures(xml, document)
            check_facts(xml, document)
        fit.append(document)

    assert len(documents) > len(fit) >= least
    assert {tax.category for each in fit for tax in each.taxByRate} == {"STANDARD", *CATEGORIES}
    assert {each.kind for each in fit} == {"Invoice", "CreditNote"}
    for name in (
        *("roundingAmount", "prepaid", "companyTaxAmount", "adjustments", "creditReason"),
        *("shipToCity", "deliveryStart", "despatchNumber", "customerOrderNumber"),
    ):
        assert any(getattr(each, name) for each in fit), name
    assert any(each.paidAmount and each.dueAmount for each in fit)
    assert any(tax.collectedBy for each in fit for tax in each.taxByRate)
    assert any(line.orderNumber for each in fit for line in each.lines.nodes)
    assert any(line.netAmount < 0 for each in fit for line in each.lines.nodes)


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [(b">23.80<", b">23.81<", "BR-CO-15"), (b"TypeCode>", b"Kode>", "This element is not expected")],
)
async def test_a_broken_copy_fails(site, api, right, wrong, fault):
    await set_company(api, **SELLER)
    (invoice,) = await invoiced(api, order("SO-1", **BUYER))

    for xml in (
        (await download(api, invoice, "peppol.xml")).content,
        cii.write(*await stored(site, [invoice])),
    ):
        assert faults(xml) == []
        assert any(fault in each for each in faults(xml.replace(right, wrong)))
