"""What a file says of deliveries, references and taxes, and what each country's sellers add."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from db.model.codes import TaxCategory
from db.model.documents import DocumentTax
from domain.rendering.e_invoices import cii, ubl
from domain.rendering.e_invoices.needs import unmet_needs
from tests.carrying.steps import convert_all, define_chain
from tests.e_invoices.parties import BUYER, FRENCH_SELLER, SELLER, download
from tests.e_invoices.rules import faults, french_faults, texts
from tests.e_invoices.test_downloads import archive, printed, refusal
from tests.e_invoices.test_needs import (
    ALL,
    INTRA_COMMUNITY,
    PEPPOL,
    STEUERNUMMER,
    XRECHNUNG,
    category,
    french,
    invoice,
)
from tests.invoicing.steps import credit, invoiced, made, set_company
from tests.printing import samples
from tests.rates.selling import outcome
from tests.support.builders import COMPANY, line, order


def written(document):
    """As Peppol, XRechnung and Factur-X, each of them valid."""
    assert [unmet_needs(document, wanted) for wanted in ALL] == [[], [], []]
    files = ubl.write(document, PEPPOL), ubl.write(document, XRECHNUNG), cii.write(document)
    for xml in files:
        assert faults(xml) + (french_faults(xml) if document.seller.country == "FR" else []) == []
    return files


async def test_a_chain_names_its_order_its_delivery_note_and_what_is_left_to_pay(api):
    await set_company(api, **SELLER)
    await define_chain(api, "DeliveryNote")
    given = {"customerOrderNumber": "4500-1", "paidAmount": "50"}
    await api.stocked(order("SO-1", line(1, price=100), **BUYER, **given, taxCountry="DE"))
    await convert_all(api, "salesorder", "2026-03-10")
    await convert_all(api, "deliverynote", "2026-03-31")

    xml = (await download(api, *await made(api), "xrechnung.xml")).content

    references = "BuyerReference", "OrderReference/ID", "SalesOrderID", "DespatchDocumentReference/ID"
    assert texts(xml, *references) == ["PO 88-431", "4500-1", "SO-1", "DN-000001"]
    assert texts(xml, "ActualDeliveryDate", "PrepaidAmount", "PayableAmount") == [
        "2026-03-10",
        "50.00",
        "69.00",
    ]


def test_an_older_invoice_of_a_delivery_note_has_its_day_and_names_no_order():
    source = {"source_document_kind": "DeliveryNote", "source_document_number": "DN-1"}
    older = {"batch_id": 1, "source_number": "DN-1", "source_date": dt.date(2026, 3, 1)}

    peppol, _, factur_x = written(invoice(line=source, **older))

    assert texts(peppol, "OrderReference/*", "DespatchDocumentReference/ID") == ["DN-1"]
    unreferenced = ubl.write(invoice(line=source, buyer_reference=None, **older), PEPPOL)
    assert texts(unreferenced, "OrderReference/*") == ["NA"]
    assert texts(peppol, "ActualDeliveryDate") == ["2026-03-01"]
    assert (
        texts(factur_x, "IssuerAssignedID")
        == texts(factur_x, "DespatchAdviceReferencedDocument/*")
        == ["DN-1"]
    )


def test_an_older_invoice_of_several_delivery_notes_states_no_day():
    source = {
        "source_document_kind": "DeliveryNote",
        "source_document_number": "DN-1",
        "order_number": "DN-1",
    }

    peppol, _, factur_x = written(invoice(line=source, batch_id=1))

    assert texts(peppol, "InvoiceLine/Note") == ["Delivery Note DN-1"]
    assert texts(peppol, "ActualDeliveryDate") == texts(factur_x, "OccurrenceDateTime") == []


def test_an_intra_community_supply_says_no_more_of_its_destination_than_it_must():
    peppol, xrechnung, _ = written(invoice(line=INTRA_COMMUNITY))

    assert texts(peppol, "DeliveryLocation/Address/*", "DeliveryLocation/Address/Country/*") == [None, "FR"]
    assert texts(xrechnung, "DeliveryLocation/Address/*") == ["Nantes", "44000", None]


def test_a_note_names_the_tax_country_and_who_collected_the_tax():
    taxes = (DocumentTax("VAT", Decimal(20), collected_by="eBay"),)
    own = {"line": category(TaxCategory.STANDARD), "taxes": taxes, "tax_country": "GB", "language": "de"}

    for xml in written(invoice(**own)):
        assert texts(xml, "Note", "IncludedNote/Content") == [
            "Land der Besteuerung: Vereinigtes Königreich\n"
            "eBay hat die Steuer erhoben und führt sie an die Steuerbehörde ab."
        ]


def test_a_part_without_any_of_its_orders_tax_has_one_row_with_what_is_untaxed():
    lines = samples.line(1, **category(TaxCategory.STANDARD)), samples.line(2, tax_percent=Decimal(0))
    whole = invoice()
    own = {"seller": whole.seller, "buyer": whole.buyer, "taxes": (DocumentTax("Tax", None, Decimal(0)),)}

    peppol, _, _ = written(samples.priced(*lines, **own))

    assert texts(peppol, "TaxableAmount") == ["2508.00"]


@pytest.mark.parametrize("taxed", [{}, category(TaxCategory.EXEMPT)])
def test_a_steuernummer_stands_in_for_a_vat_id(taxed):
    peppol, _, factur_x = written(invoice(STEUERNUMMER, {"country": "DE", "tax_id": None}, taxed))

    assert texts(peppol, "PartyTaxScheme/CompanyID", "PartyTaxScheme/TaxScheme/ID") == ["21/815/08150", "FC"]
    assert b'schemeID="FC">21/815/08150<' in factur_x


def test_a_norwegian_seller_names_its_register():
    norwegian = {"country": "NO", "tax_id": "NO995525828MVA", "endpoint": "0192:995525828"}

    peppol, _, _ = written(invoice(norwegian, {"tax_id": None}, {"tax_percent": Decimal(25)}))

    assert texts(peppol, "PartyTaxScheme/CompanyID") == ["NO995525828MVA", "Foretaksregisteret"]
    assert texts(peppol, "PartyTaxScheme/TaxScheme/ID") == ["VAT", "TAX"]


@pytest.mark.parametrize(
    ("changes", "process"),
    [
        ({}, "B1"),
        ({"line": {"stocked": False}}, "S1"),
        ({"line": {"stocked": False}, "marketplace": "Etsy", "prepaid": True, "payment_days": None}, "B2"),
        ({"needs_shipping": False, "paid_amount": Decimal(1)}, "S1"),
        ({"prepaid": True, "rounding": Decimal("0.01")}, "B1"),
    ],
)
def test_a_french_invoice_says_what_it_is_for_and_whether_it_is_paid(changes, process):
    peppol, xrechnung, factur_x = written(french(**changes))

    assert texts(peppol, "CustomizationID", "ProfileID") == ["urn:cen.eu:en16931:2017", process]
    assert texts(xrechnung, "ProfileID") == [process]
    assert texts(factur_x, "BusinessProcessSpecifiedDocumentContextParameter/ID") == [process]


def test_a_french_sale_abroad_and_one_of_an_old_release_are_peppol_bis():
    abroad = french()
    abroad.buyer = replace(abroad.buyer, country="BE", tax_id=None)

    for document in (abroad, replace(french(), batch_id=1, tax_country=None)):
        specification, process, _ = texts(ubl.write(document, PEPPOL), "CustomizationID", "ProfileID", "Note")
        assert specification.endswith("urn:fdc:peppol.eu:2017:poacc:billing:3.0")
        assert process == "urn:fdc:peppol.eu:2017:poacc:billing:01:1.0"


async def test_a_tax_without_a_rate_names_the_invoice_format_as_the_way_on(api):
    await set_company(api, **SELLER, invoiceFormat="FACTUR_X")
    collected = {"name": "Tax", "amount": "0.83", "collectedBy": "Etsy"}
    given = order("SO-1", line(1, "POT", 10, stocked=False), **BUYER, shipToCountry="US", taxes=[collected])

    assert "set the invoice format of its account or company to PDF" in await outcome(api, given)

    await set_company(api, invoiceFormat="PDF")
    answer = await download(api, await outcome(api, given), "factur-x.pdf")
    assert (answer.status_code, "use its plain PDF" in answer.text) == (422, True)


def test_a_small_french_business_has_its_own_terms_and_both_sirens():
    seller = {"tax_id": None, "registration_id": "334 175 221 00012", "early_payment_terms": "2 % à 8 jours"}

    _, _, factur_x = written(french(seller, (), category(TaxCategory.EXEMPT), language="fr"))

    notes = dict(
        zip(*(texts(factur_x, f"IncludedNote/{name}") for name in ("SubjectCode", "Content")), strict=True)
    )
    assert notes["AAB"] == "2 % à 8 jours" and "40\xa0€" in notes["PMT"] and "10 points" in notes["PMD"]
    assert texts(factur_x, "GlobalID") == ["33417522100012"]
    assert texts(factur_x, "SpecifiedLegalOrganization/ID") == ["334175221", "303265045"]


def test_a_quantity_that_is_too_fine_for_france_is_one_lot_and_stands_in_the_note():
    peppol, _, _ = written(french(line={"quantity": Decimal("0.333333")}))

    assert texts(peppol, "InvoicedQuantity", "PriceAmount", "InvoiceLine/Note") == [
        "1",
        "34.83",
        "0.333333 box",
    ]


async def test_a_french_series_is_checked_before_a_number_is_drawn(api):
    await set_company(api, **FRENCH_SELLER, invoiceFormat="FACTUR_X")
    await api.do("saveSeries", input={"company": COMPANY, "kind": "Invoice", "pattern": "FA {number}"})

    batch = await api.convert(await api.stocked(order("SO-1", **BUYER)))

    assert '("FA 000001" is not one)' in batch.problems[0].example
    assert await made(api) == []


async def test_an_invoice_is_credited_although_its_format_cannot_hold_it(site, api):
    await set_company(api, **SELLER)
    taxes = [{"name": "Tax", "amount": "1.11", "collectedBy": "eBay"}]
    (older,) = await invoiced(api, order("SO-1", **BUYER | {"accountCountry": "US"}, taxes=taxes))
    await site.sql("update documents set invoice_format = 'PEPPOL' where id = $1", int(older.id))

    files = await archive(api, await credit(api, older))

    assert "Tax 1.11" in printed(files["CN-000001.pdf"])
    assert "a rate that fits" in refusal(await download(api, *await made(api, "CreditNote"), "peppol.xml"))


async def test_the_credit_of_a_saved_invoice_needs_only_what_the_company_can_give(api):
    await set_company(api, **SELLER | {"phone": None}, invoiceFormat="XRECHNUNG")
    (saved,) = await api.save(order("A-1", kind="Invoice", **BUYER | {"accountCity": None}))

    assert (await credit(api, saved)).problems[0].example.endswith("It needs: the seller's phone.")
    await set_company(api, phone=SELLER["phone"])
    await credit(api, saved)
    assert len(await made(api, "CreditNote")) == 1


def supplies(*towns):
    """To a Dutch business. An order without a town goes to its own address."""
    dutch = BUYER | {"account": "A", "accountCountry": "NL", "accountTaxId": "NL000099998B57"}
    return [
        order(f"SO-{n}", line(1, price=100), **dutch, taxCategory="INTRA_COMMUNITY")
        | ({"shipToCity": town, "shipToPostalCode": "9711", "shipToCountry": "NL"} if town else {})
        for n, town in enumerate(towns)
    ]


async def test_supplies_merge_into_an_xrechnung_only_if_they_go_to_one_address(api):
    await set_company(api, **SELLER | {"invoiceFormat": "XRECHNUNG"})

    saved = await api.stocked(*supplies("Groningen", "Delft", "Delft", None))
    await api.convert(saved, options={"consolidate": True})

    files = [(await download(api, each, "xrechnung.xml")).content for each in await made(api)]
    towns = [town for xml in files for town in texts(xml, "DeliveryLocation/Address/CityName")]
    assert sorted(towns) == sorted(["Groningen", "Delft", BUYER["accountCity"]])


async def test_no_file_has_the_buyers_address_for_lines_that_went_elsewhere(api):
    await set_company(api, **SELLER)
    await api.convert(await api.stocked(*supplies("Groningen", None)), options={"consolidate": True})
    (merged,) = await made(api)

    assert "one ship-to address for all" in (await download(api, merged, "xrechnung.xml")).text
    xml = (await download(api, merged, "peppol.xml")).content
    assert texts(xml, "DeliveryLocation/Address/Country/IdentificationCode") == ["NL"]
    assert faults(xml) == []
