"""Files as shops and spreadsheets write them, from the upload to the invoices' totals."""

from pathlib import Path

import pytest

from tests.imports.uploading import PLACE, invoiced, upload
from tests.invoicing.steps import set_company

CASES = Path(__file__).parent / "cases"


def mapped(**columns):
    return [("map", f"{field}={header}") for field, header in columns.items()]


async def case(api, name, *query):
    await set_company(api, currency="GBP")
    return await upload(api, (CASES / name).read_bytes(), *query, constants=PLACE)


@pytest.mark.parametrize(
    ("name", "layout", "totals"),
    [
        ("etsy.csv", "Etsy", ["4.50 USD", "10.20 USD"]),
        ("amazon.tsv", "Amazon", ["48.59 USD", "8.64 USD"]),
        ("woocommerce.csv", "WooCommerce", ["24.50 GBP", "15.00 GBP"]),
        ("ebay-us.csv", "eBay", ["20.00 USD", "30.00 USD"]),
        ("ebay-au.csv", "eBay", ["20.00 AUD", "30.00 AUD"]),
        ("odoo.csv", "Odoo", ["65.00 GBP", "12.00 GBP"]),
    ],
)
async def test_a_shops_export_needs_only_a_company_and_a_branch(api, name, layout, totals):
    status, report = await case(api, name)

    assert (status, report.layout) == (200, layout)
    assert (await case(api, name))[1].unchanged == report.total
    assert await invoiced(api) == totals


async def test_shopify_orders_are_billed_to_their_stated_totals_or_held(api):
    status, report = await case(api, "shopify.csv")
    assert (status, [(each.row, each.document) for each in report.holds]) == (200, [(7, "#5")])
    assert "39.99, but it comes to 30.00" in report.holds[0].message
    assert report.advice is None  # Its total tells what its prices include, so it must stay.
    assert report.unconfirmed == {"CANCELLED": 1, "ON_HOLD": 1}
    assert await invoiced(api) == ["62.15 CAD", "43.09 CAD", "122.00 EUR"]
    selection = "nodes { accountCountry dueAmount taxByRate { name percent taxAmount } }"
    invoices = (await api.call("documents", selection, kind="Invoice")).nodes
    assert sorted(
        (each.accountCountry, each.dueAmount, tax.name, float(tax["percent"]), str(tax.taxAmount))
        for each in invoices
        for tax in each.taxByRate
    ) == [
        ("CA", 0, "GST", 5, "1.92"),
        ("CA", 0, "HST", 13, "7.15"),
        ("CA", 0, "PST", 7, "2.69"),
        ("IT", 0, "IT IVA", 22, "22.00"),
    ]


async def test_foreign_statuses_are_asked_for_even_when_faults_may_be_skipped(api):
    query = [("set", "currency=GBP"), ("skipInvalid", "true")]
    status, body = await case(api, "foreign-status.csv", *query)
    asked = body.errors[0].extensions
    assert (status, asked.option, asked.about) == (400, "status", ["Shipped", "Sales Order", "Quotation"])

    meanings = ["Shipped=CONFIRMED", "sales order=confirmed", "Quotation=DRAFT"]
    await case(api, "foreign-status.csv", *query, *(("status", each) for each in meanings))

    assert await invoiced(api) == ["10.00 GBP", "20.00 GBP"]


async def test_a_discount_that_could_be_a_fraction_is_asked_about(api):
    query = mapped(number="orderID", item="productID", discountPercent="discount")
    query += [("set", "currency=GBP"), ("set", "date=2026-11-02")]
    status, body = await case(api, "fraction-discount.csv", *query)
    assert (status, body.errors[0].extensions.choices) == (400, ["fraction", "percent"])

    await case(api, "fraction-discount.csv", *query, ("rates", "fraction"))

    assert await invoiced(api) == ["340.00 GBP", "38.00 GBP"]


@pytest.mark.parametrize(
    ("name", "query", "totals", "noted_rows"),
    [
        (
            "line-total-only.csv",
            mapped(number="Order ID", date="Order Date", item="Product ID", lineAmount="Sales"),
            ["100.00 GBP"],
            [],
        ),
        (
            "no-item-code.csv",
            mapped(number="*InvoiceNumber", date="*InvoiceDate", item="InventoryItemCode")
            + mapped(description="*Description", quantity="*Quantity", unitPrice="*UnitAmount"),
            ["100.00 GBP"],
            [],
        ),
        ("total-row.csv", [], ["20.00 GBP", "12.00 GBP"], [4]),
    ],
)
async def test_a_spreadsheet_is_billed_as_it_reads(api, name, query, totals, noted_rows):
    _, report = await case(api, name, ("set", "currency=GBP"), *query)

    assert [note.row for note in report.notes] == noted_rows
    assert await invoiced(api) == totals
