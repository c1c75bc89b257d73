"""A period's documents as files."""

import io
import zipfile

import pytest

from domain.exchange.exports import documents
from tests.books.steps import download, invoice_on, records, table
from tests.documents.steps import void
from tests.files.exporting import table as batch_table
from tests.invoicing.steps import allowance, charge, credit
from tests.support.builders import BRANCH, COMPANY, line, order, orders

DAY = "2026-03-31"
SIGNED = "signedNetAmount", "signedTaxAmount", "signedTotalAmount"


async def test_each_document_of_the_period_comes_once_by_kind_and_date(api, monkeypatch):
    monkeypatch.setattr(documents, "PAGE_DOCUMENTS", 2)
    first, *_ = await invoice_on(api, DAY, *orders(3))
    await invoice_on(api, DAY, order("X", company="RIVAL"))
    await invoice_on(api, "2026-03-02", order("EARLY"))
    await invoice_on(api, "2026-04-01", order("APRIL"))
    await credit(api, first, documentDate=DAY)
    numbers = ["INV-000004", "INV-000001", "INV-000002", "INV-000003", "CN-000001"]

    assert [row.number for row in await table(api, "documents.csv")] == numbers
    assert [each.number for each in await records(api)] == numbers
    assert [row.number for row in await table(api, "journal.csv")][::2] == numbers
    assert await table(api, "documents.csv", dateTo="2026-03-01") == []
    name = (await download(api, "journal.csv")).headers["content-disposition"]
    assert name == 'attachment; filename="ACME-2026-03-01-2026-03-31-journal.csv"'


async def test_the_signed_amounts_subtract_credit_notes_and_skip_void_documents(api):
    sources = await api.stocked(*(order(n, line(taxPercent="20"), accountCountry="FR") for n in "AB"))
    batch = await api.convert(sources, options={"documentDate": DAY})
    credited, voided = await api.documents()
    await credit(api, credited, 4, documentDate=DAY)
    await void(api, voided)

    rows = await table(api, "documents.csv", includeVoid="true")
    assert [[row[name] for name in ("netAmount", "lineTaxAmount", *SIGNED)] for row in rows] == [
        ["20.00", "4.00", "20.00", "4.00", "24.00"],
        ["20.00", "4.00", "0.00", "0.00", "0.00"],
        ["8.00", "1.60", "-8.00", "-1.60", "-9.60"],
    ]
    assert (rows[0].accountCountry, next(name for name in rows[0] if "Amount" in name)) == ("FR", SIGNED[0])
    assert await batch_table(api, batch, "documents.csv") == rows[:2]
    assert await table(api, "documents.csv") == [rows[0], rows[2]]
    assert [each["signedTotalAmount"] for each in await records(api)] == ["24.00", "-9.60"]


@pytest.mark.parametrize(
    ("lines", "fields", "expected"),
    [
        ([("0.33", 20)] * 3, {}, ["0.33 0.07", "0.33 0.06", "0.33 0.07"]),
        ([("100", 20), ("-100", 20)], {}, ["100.00 20.00", "-100.00 -20.00"]),
        ([("9.99", 20), ("5", 0)], {"pricesIncludeTax": True}, ["8.33 1.66", "5.00 0.00"]),
        ([("100", 20), ("100", 5)], {"adjustments": [allowance("50")]}, ["75.00 15.00", "75.00 3.75"]),
        (
            [("30", 0), ("10", 0)],
            {"adjustments": [charge("10", taxPercent="20")]},
            ["37.50 1.50", "12.50 0.50"],
        ),
    ],
)
async def test_a_line_has_its_share_of_the_adjustments_and_the_tax(api, lines, fields, expected):
    goods = (line(1, price=price, taxPercent=str(percent)) for price, percent in lines)
    await invoice_on(api, DAY, order("A", *goods, **fields))

    rows = await table(api, "documents.csv")
    assert [f"{row['signedNetAmount']} {row['lineTaxAmount']}" for row in rows] == expected


async def test_the_archive_keeps_apart_an_invoice_and_a_credit_note_of_one_number(api):
    for kind in ("Invoice", "CreditNote"):
        await api.do("saveSeries", input={"company": COMPANY, "kind": kind, "pattern": "26/{number}"})
    kept, voided = await invoice_on(api, DAY, *orders(2))
    await credit(api, kept, documentDate=DAY)
    await void(api, voided)

    archive = zipfile.ZipFile(io.BytesIO((await download(api, "documents.zip")).content))

    assert archive.namelist() == ["Invoice/26-000001.pdf", "CreditNote/26-000001.pdf"]
    assert all(archive.read(name).startswith(b"%PDF") for name in archive.namelist())


async def test_a_branchs_clerk_gets_that_branch_alone(api, site):
    await invoice_on(api, DAY, order("A"))
    await invoice_on(api, DAY, order("B", branch="SOUTH"))
    clerk = await site.user(api, "VIEWER", scopes=[{"company": COMPANY, "branch": BRANCH}])

    for file in ("documents.csv", "journal.csv"):
        assert {row.branch for row in await table(clerk, file)} == {BRANCH}


async def test_what_cannot_be_meant_is_refused_by_name(api):
    await api.save(order("A"))
    for file, wrong, status, words in (
        ("documents.zip", {"company": "NONE"}, 404, 'The company "NONE" does not exist'),
        ("documents.csv", {"company": "\0"}, 400, "NUL"),
        ("documents.csv", {"dateTo": "31/03/2026"}, 400, "dateTo must be a date"),
        ("documents.csv", {"dateFrom": "2026-04-01"}, 400, "before it begins"),
        ("documents.csv", {"branch": BRANCH}, 400, '"branch" is not a parameter'),
        ("documents.csv", {"company": [COMPANY, "RIVAL"]}, 400, "given twice"),
        ("documents.jsonl", {"includeVoid": "yes"}, 400, "true or false"),
        ("journal.csv", {"includeVoid": "true"}, 400, "never holds void"),
    ):
        response = await download(api, file, **wrong)
        assert (response.status_code, words in response.json()["errors"][0]["message"]) == (status, True), (
            wrong
        )
    bare = await api.site.http.get("/exports/journal.csv", headers=api.headers)
    assert "needs company, dateFrom, dateTo" in bare.text
