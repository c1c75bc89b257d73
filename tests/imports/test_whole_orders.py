"""The columns and rows that go beyond plain lines."""

from decimal import Decimal

import pytest

from db.model.codes import TaxCategory
from domain.exchange.imports.entries import Nature
from tests.imports.uploading import counts, upload

HEADER = "number,date,item,quantity,unitPrice"
DAY = {"date": "2026-03-02"}


def figures(document):
    return [(line.quantity, line.unit_price, line.stocked) for line in document.lines]


def test_amounts_a_category_and_a_country_reach_the_document(files):
    text = "number,item,quantity,lineAmount,lineTaxCategory,accountCountry,prepaid,shippingAmount,"
    text += "discountAmount\n1,A,3,100,zero rated,The Netherlands,yes,10,-5\n"
    (document,) = files.priced(text, constants=DAY)
    assert (document.total, document.buyer.country, document.prepaid) == (105, "NL", True)
    assert document.lines[0].tax_category is TaxCategory.ZERO_RATED


@pytest.mark.parametrize(
    ("cells", "net", "tax"),
    [("20,0,120", 100, 20), ("20,0,100", 80, 20), ("18,10,108", 90, 18), ("20,10,120", 100, 20)],
    ids=["tax on top", "tax included", "discount on top", "discount included"],
)
def test_the_stated_total_decides_what_prices_include(files, cells, net, tax):
    text = f"{HEADER},taxName,taxAmount,discountAmount,statedTotal\n1,2026-03-02,A,1,100,VAT 20%,{cells}\n"
    (document,) = files.priced(text)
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
    (document,) = files.priced('number,description,quantity,unitPrice\n1,"Site\nvisit",1,2\n', constants=DAY)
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


async def test_returns_and_stock_corrections_are_counted_apart(api):
    _, report = await upload(api, f"{HEADER}\nS,2026-03-02,A,2,5\nR,2026-03-02,A,-1,5\nK,2026-03-02,A,-7,0\n")

    assert (counts(report), report.returns, report.stockCorrections) == ((3, 2, 0, 0, 0), 1, 1)
    assert [(each.number, each.totalAmount) for each in await api.documents("SalesReturn")] == [("R", 5)]
