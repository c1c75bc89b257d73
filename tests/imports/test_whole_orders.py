"""The columns and rows that go beyond plain lines."""

from decimal import Decimal

import pytest

from db.model.codes import TaxCategory
from domain.documents.kinds import Kinds
from domain.documents.saving.validation import check_document
from domain.imports.entries import Nature
from tests.imports.uploading import counts, places, upload

HEADER = "number,date,item,quantity,unitPrice"
DAY = {"date": "2026-03-02"}


def priced(files, text, **options):
    return [check_document(each, Kinds([])).document for each in files.documents(text, **options)]


def figures(document):
    return [(line.quantity, line.unit_price, line.stocked) for line in document.lines]


def test_the_new_columns_reach_the_document(files):
    text = "number,item,quantity,lineAmount,lineTaxCategory,accountCountry,prepaid,shippingAmount,"
    text += "discountAmount\n1,A,3,100,zero rated,The Netherlands,yes,10,-5\n"
    (document,) = priced(files, text, constants=DAY)
    assert (document.total, document.buyer.country, document.prepaid) == (105, "NL", True)
    assert document.lines[0].tax_category is TaxCategory.ZERO_RATED


@pytest.mark.parametrize(
    ("cells", "net", "tax"),
    [("20,0,120", 100, 20), ("20,0,100", 80, 20), ("18,10,108", 90, 18), ("20,10,120", 100, 20)],
    ids=["tax on top", "tax included", "discount on top", "discount included"],
)
def test_the_stated_total_decides_what_prices_include(files, cells, net, tax):
    text = f"{HEADER},taxName,taxAmount,discountAmount,statedTotal\n1,2026-03-02,A,1,100,VAT 20%,{cells}\n"
    (document,) = priced(files, text)
    assert (document.net, document.tax, document.taxes[0].name, document.taxes[0].percent) == (
        net,
        tax,
        "VAT",
        20,
    )


def test_signs_tell_returns_and_stock_corrections_from_sales(files):
    rows = "R,A,-2,5\nR,B,1,-3\nR,C,-1,0\nK,A,-7,0\nS,A,2,5\nS,B,-1,3\nF,A,1,0\n"
    back, correction, sale, free = files.entries(f"number,item,quantity,unitPrice\n{rows}", constants=DAY)
    assert (back.value.kind, figures(back.value)) == (
        "SalesReturn",
        [(2, 5, True), (1, 3, False), (1, 0, True)],
    )
    assert (sale.value.kind, figures(sale.value)) == ("SalesOrder", [(2, 5, True), (1, -3, False)])
    assert (correction.nature, free.nature) == (Nature.STOCK_CORRECTION, Nature.PLAIN)


@pytest.mark.parametrize(
    ("rows", "faulty_rows", "lines"),
    [
        (",,B,1,2\n", [], 2),
        (",,Total,1,2\n", [], 1),
        (",,Subtotal,1,2\n2,2026-03-02,A,1,2\n", [3], None),
        (",,B,1,2\n,,,3,15\n", [4], None),
        ("1,,,3,15\n", [3], None),
        ("2,2026-03-02,,3,15\n", [3], None),
        (",2026-03-09,B,1,2\n", [3], None),
    ],
    ids=["continuation", "footer", "sum inside", "nameless line", "numbered", "dated", "another date"],
)
def test_a_row_is_left_out_only_where_that_is_harmless(files, rows, faulty_rows, lines):
    entries = files.entries(f"{HEADER}\n1,2026-03-02,A,1,2\n{rows}")
    assert [problem.row for entry in entries for problem in entry.problems] == faulty_rows
    assert lines is None or len(entries[0].value.lines) == lines


def test_a_line_without_an_item_takes_its_description_and_needs_no_stock(files):
    (document,) = priced(files, 'number,description,quantity,unitPrice\n1,"Site\nvisit",1,2\n', constants=DAY)
    assert (document.lines[0].item, document.lines[0].stocked) == ("Site visit", False)


@pytest.mark.parametrize(
    ("header", "cells", "rates", "percents"),
    [
        ("Off", ["0.5%", "1"], None, ["0.5", "1"]),
        ("Off %", ["0.5", "1"], None, ["0.5", "1"]),
        ("Off", ["0.5", "10"], None, ["0.5", "10"]),
        ("Off", ["0", "0"], None, ["0", "0"]),
        ("Off", ["0.5", "1"], "percent", ["0.5", "1"]),
        ("Off", ["0.5", "1"], "fraction", ["50", "100"]),
    ],
)
def test_rates_are_percents_unless_they_could_all_be_fractions(files, header, cells, rates, percents):
    text = f"{HEADER},taxPercent,{header}\n" + "".join(f"1,2026-03-02,A,1,2,20,{cell}\n" for cell in cells)
    (document,) = files.documents(text, columns={"discountPercent": header}, rates=rates)
    assert [(x.discount_percent, x.tax_percent) for x in document.lines] == [
        (Decimal(p), 20) for p in percents
    ]


def test_amazon_prices_include_vat_and_a_cancelled_item_is_not_billed(files):
    text = "amazon-order-id\tpurchase-date\titem-status\tsku\tquantity\tcurrency\titem-price\titem-tax\t"
    text += "shipping-price\n"
    text += "1\t2026-03-02\tShipped\tA\t2\tEUR\t23.80\t3.80\t1\n1\t2026-03-02\tShipped\tB\t1\tEUR\t10\t\t1\n"
    (document,) = priced(files, text + "1\t2026-03-02\tCancelled\tC\t0\t\t\t\t\n")
    assert (document.total, document.tax, len(document.lines)) == (Decimal("35.80"), Decimal("3.80"), 2)


def test_ebays_own_tax_is_billed_only_where_the_total_has_it(files):
    text = "Sales Record Number,Item Title,Quantity,Sold For,eBay Collected Tax,Total Price,Sale Date\n"
    text += "1,Cup,1,£10.00,£2.00,£12.00,02-Mar-26\n2,Cup,1,£10.00,£2.00,£10.00,02-Mar-26\n"
    assert [(each.total, each.tax) for each in priced(files, text)] == [(12, 2), (10, 0)]


def test_etsy_gives_its_shipping_after_the_shipping_discount(files):
    amounts = "Sale Date,Order ID,Discount Amount,Shipping Discount"
    items = f"{amounts},Order Shipping,Item Name,Quantity,Price,Item Total\n03/02/26,1,1,3,0,Cup,2,8,16\n"
    orders = f"{amounts},Shipping,Number of Items,Order Value,Order Total\n03/02/26,1,1,3,0,2,16,15\n"
    assert [(str(each.date), each.total) for text in (items, orders) for each in priced(files, text)] == [
        ("2026-03-02", 15)
    ] * 2


def test_odoo_takes_each_rate_from_the_name_of_the_tax(files):
    text = "Order Reference,Order Date,Order Lines/Product,Order Lines/Quantity,Order Lines/Unit Price,"
    text += "Order Lines/Taxes,Total\nS1,2026-03-02,Cup,1,100,20% S,225\n,,Tea,1,100,VAT 5.00%,\n"
    assert [each.tax for each in priced(files, text)] == [25]


async def test_returns_and_stock_corrections_are_counted_apart(api):
    _, report = await upload(api, f"{HEADER}\nS,2026-03-02,A,2,5\nR,2026-03-02,A,-1,5\nK,2026-03-02,A,-7,0\n")

    assert (counts(report), report.returns, report.stockCorrections) == ((3, 2, 0, 0, 0), 1, 1)
    assert [(each.number, each.totalAmount) for each in await api.documents("SalesReturn")] == [("R", 5)]


async def test_accounts_are_imported_with_countries_by_code_or_name(api):
    async def send(text):
        return (await upload(api, text, to="accounts", constants=[("set", "company=ACME")]))[1]

    assert places(await send("code,country\nC1,Atlantis\nC2,QQ\n")) == [
        (2, "country", "C1"),
        (3, "country", "C2"),
    ]
    assert counts(await send("code,name,country\nC1,Tea Ltd,germany\nC2,Cup Ltd,fr\n")) == (2, 2, 0, 0, 0)
    assert counts(await send("code,country\nC1,DE\nC2,\nC1,DEU\n")) == (2, 0, 1, 1, 0)
    found = await api.call("accounts", "nodes { name country }", company="ACME")
    assert [(each.name, each.country) for each in found.nodes] == [("Tea Ltd", "DE"), ("Cup Ltd", None)]
