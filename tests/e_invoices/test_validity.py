"""Every document that is fit gives files that pass the official rules, with the API's figures."""

from decimal import Decimal

import pytest
from lxml import etree

from db.model.codes import InvoiceFormat
from domain.documents.loading import named_documents, with_lines
from domain.rendering.e_invoices import cii
from domain.rendering.e_invoices.needs import unmet_needs
from tests.e_invoices.parties import BUYER, SELLER, download
from tests.e_invoices.random_documents import CATEGORIES, random_documents
from tests.e_invoices.rules import faults
from tests.invoicing.steps import invoiced, set_company
from tests.support.builders import order

FIGURES = {  # where UBL and CII have each
    "netAmount": ("LegalMonetaryTotal/TaxExclusiveAmount", "TaxBasisTotalAmount"),
    "taxAmount": ("TaxTotal/TaxAmount", "TaxTotalAmount"),
    "totalAmount": ("TaxInclusiveAmount", "GrandTotalAmount"),
    "roundingAmount": ("PayableRoundingAmount", "RoundingAmount"),
    "dueAmount": ("PayableAmount", "DuePayableAmount"),
}
LINE_NETS = ("InvoiceLine/LineExtensionAmount", "CreditNoteLine/LineExtensionAmount")
LINE_NETS += ("SpecifiedTradeSettlementLineMonetarySummation/LineTotalAmount",)
QUANTITIES = ("InvoicedQuantity", "CreditedQuantity", "BilledQuantity")
PRICES = ("PriceAmount", "NetPriceProductTradePrice/ChargeAmount")


def figures(root, paths):
    found = (root.iterfind(".//{*}" + path.replace("/", "/{*}")) for path in paths)
    return [Decimal(element.text) for each in found for element in each]


def is_unfit(document):
    taxes = document.taxByRate
    return (
        document.currency == "KWD"
        or len({tax.name for tax in taxes}) > 1
        or any(
            abs(tax.taxAmount - round(tax.netAmount * Decimal(tax.percent) / 100, 2)) >= 1 for tax in taxes
        )
        or any(Decimal(tax.percent) < Decimal("0.5") <= tax.taxAmount for tax in taxes)
        or any(tax.category == "STANDARD" and Decimal(tax.percent) <= 0 for tax in taxes)
        or {tax.category for tax in taxes} > {"OUT_OF_SCOPE"}
    )


def check(xml, document):
    assert faults(xml) == [], xml
    root = etree.fromstring(xml)
    for name, paths in FIGURES.items():
        assert (figures(root, paths) or [0])[0] == getattr(document, name), (name, xml)
    nets = figures(root, LINE_NETS)
    assert nets == [line.netAmount for line in document.lines.nodes]
    for net, quantity, price in zip(nets, figures(root, QUANTITIES), figures(root, PRICES), strict=True):
        assert abs(quantity * price - net) <= Decimal("0.005"), xml


async def stored(site, documents):
    rows = await named_documents(site.db, await site.reach(), [int(each.id) for each in documents])
    return await with_lines(site.db, rows)


async def test_random_documents_are_valid_in_every_format_unless_they_are_unfit(site, api):
    documents, fit = await random_documents(api, seed=14), []
    for document, whole in zip(documents, await stored(site, documents), strict=True):
        answers = [await download(api, document, file) for file in ("peppol.xml", "xrechnung.xml")]
        if is_unfit(document):
            assert [answer.status_code for answer in answers] == [422, 422], document
            assert unmet_needs(whole, InvoiceFormat.FACTUR_X)
            continue
        assert [answer.status_code for answer in answers] == [200, 200], answers[0].text
        assert unmet_needs(whole, InvoiceFormat.FACTUR_X) == []
        # Typesetting them all would take too long, so Factur-X's XML is checked without its PDF.
        for xml in (*(answer.content for answer in answers), cii.write(whole)):
            check(xml, document)
        fit.append(document)

    assert len(documents) > len(fit) >= 200
    assert {tax.category for each in fit for tax in each.taxByRate} == {"STANDARD", *CATEGORIES}
    assert {each.kind for each in fit} == {"Invoice", "CreditNote"}
    for name in ("roundingAmount", "prepaid", "companyTaxAmount", "adjustments", "creditReason"):
        assert any(getattr(each, name) for each in fit), name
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
