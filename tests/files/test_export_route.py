from decimal import Decimal

import httpx
import pytest

from domain.exchange.exports import documents, lines
from domain.exchange.exports.export import FILES
from tests.files.exporting import download, records, table
from tests.invoicing.steps import allowance, charge, credit, decimals, made
from tests.support.builders import line, order, orders
from tests.support.client import parse


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(lines, "PAGE_LINES", 4)
    monkeypatch.setattr(documents, "PAGE_LINES", 4)
    monkeypatch.setattr(documents, "PAGE_DOCUMENTS", 3)


async def test_every_line_and_document_of_the_batch_alone_comes_once_in_order(api, small_pages):
    other, *own = await api.stocked(*orders(8, lines=3))
    await api.convert([other])
    batch = await api.convert(own)
    sources = [(f"SO-{n}", number) for n in range(2, 9) for number in (1, 2, 3)]

    for file in ("lines.csv", "documents.csv"):
        rows = await table(api, batch, file)
        assert [(row["sourceDocumentNumber"], int(row["sourceLineNumber"])) for row in rows] == sources
    assert [each.sequence for each in await records(api, batch, "lines.jsonl")] == list(range(1, 22))
    assert [(each.number, len(each.lines)) for each in await records(api, batch, "documents.jsonl")] == [
        (f"INV-{n:06}", 3) for n in range(2, 9)
    ]


async def test_exports_carry_the_amounts_and_each_line_s_outcome(api):
    await api.stock(TEA=100)
    taxed = order("SO-1", line(3, price="1.10", taxPercent="20"), line(item="MILK"), paymentDays=30)
    batch = await api.convert(await api.save(taxed), options={"documentDate": "2026-04-01"})

    (row,) = await table(api, batch, "documents.csv")
    amounts = ["netAmount", "documentNetAmount", "documentTaxAmount", "documentTotalAmount", "dueDate"]
    assert [row[name] for name in amounts] == ["3.30", "3.30", "0.66", "3.96", "2026-05-01"]
    (invoice,) = await records(api, batch, "documents.jsonl")
    assert (invoice["totalAmount"], invoice.date) == ("3.96", "2026-04-01")
    assert invoice.taxByRate == [
        {"percent": "20", "netAmount": "3.30", "taxAmount": "0.66", "category": "STANDARD", "name": None}
        | {"country": None, "isEffective": False, "collectedBy": None}
    ]
    outcomes = await table(api, batch, "lines.csv")
    assert [(each["status"], each["reason"], each["resultDocumentNumber"]) for each in outcomes] == [
        ("SUCCEEDED", "", "INV-000001"),
        ("FAILED", "NO_STOCK", ""),
    ]
    response = await download(api, batch, "lines.csv")
    assert response.headers["content-disposition"] == f'attachment; filename="{batch.number}-lines.csv"'


async def test_a_whole_invoice_adds_up_from_its_exported_columns(api):
    goods = line(3, price="12.00", taxPercent="20"), line(1, price="5.00", taxCategory="EXEMPT")
    adjustments = [allowance("4.10"), charge("6.00", taxPercent="20")]
    whole = order("SO-1", *goods, adjustments=adjustments, pricesIncludeTax=True, statedTotal="42.89")
    batch = await api.convert(await api.stocked(whole))
    (invoice,) = await made(api)

    taxed, exempt = await table(api, batch, "documents.csv")
    assert [row["lineTaxCategory"] for row in (taxed, exempt)] == ["STANDARD", "EXEMPT"]
    assert (taxed["lineAmount"], taxed["pricesIncludeTax"], taxed["prepaid"]) == ("36.00", "true", "false")
    names = ("Net", "Allowance", "Charge", "Total", "Rounding", "Due")
    net, off, extra, *payable = (Decimal(taxed[f"document{name}Amount"]) for name in names)
    assert Decimal(taxed["netAmount"]) + Decimal(exempt["netAmount"]) - off + extra == net
    assert [net, *payable] == [invoice.netAmount, *decimals("42.90", "-0.01", "42.89")]
    (record,) = await records(api, batch, "documents.jsonl")
    assert [(each.reason, each["amount"]) for each in record.adjustments] == [
        ("Coupon", "4.10"),
        ("Shipping", "6.00"),
    ]
    assert record.taxExemptionReason == invoice.taxExemptionReason == "Exempt from VAT"

    (credited, _) = await table(api, await credit(api, invoice, reason="Damaged"), "documents.csv")
    shown = [credited[name] for name in ("kind", "sourceDocumentNumber", "sourceDate", "creditReason")]
    assert shown == ["CreditNote", invoice.number, str(invoice.date), "Damaged"]


async def test_no_cell_is_a_formula_while_json_keeps_the_text_as_it_is(api):
    description = '-2+3,"x"\nnext'
    saved = await api.stocked(
        order("=1+1", line(item="@SUM(A1)", description=description), accountName="+44")
    )
    batch = await api.convert(saved)

    (row,) = await table(api, batch, "documents.csv")
    texts = [row[name] for name in ("sourceDocumentNumber", "item", "description", "accountName")]
    assert texts == ["'=1+1", "'@SUM(A1)", "'" + description, "'+44"]
    (row,) = await table(api, batch, "lines.csv")
    assert (row["sourceDocumentNumber"], row["item"]) == ("'=1+1", "'@SUM(A1)")
    assert (await records(api, batch, "documents.jsonl"))[0].lines[0].description == description


async def test_a_batch_out_of_reach_looks_like_none(api, site):
    batch = await api.convert(await api.stocked(order("SO-1")))
    elsewhere = await site.user(api, scopes=[{"company": "ACME", "branch": "SOUTH"}])
    viewer = await site.user(api, "VIEWER", "reader")
    stranger = await site.tenant("other")

    for file in FILES:
        assert (await download(viewer, batch, file)).status_code == 200
        assert (await site.http.get(f"/batches/{batch.id}/{file}")).status_code == 401
        unknown = await download(api, {"id": "9" * 30}, file)
        for client in (elsewhere, stranger):
            response = await download(client, batch, file)
            assert (response.status_code, response.text) == (404, unknown.text)


async def test_a_draft_is_refused_since_its_lines_have_no_order_yet(api):
    await api.stocked(order("SO-1"))
    draft = await api.submit(allMatching={})

    response = await download(api, draft, "lines.csv")

    assert (response.status_code, parse(response.text).errors[0].extensions.code) == (400, "BATCH_BUSY")


async def test_a_download_whose_batch_is_deleted_midway_does_not_look_complete(api, small_pages, monkeypatch):
    batch = await api.convert(await api.stocked(*orders(10)))

    async def interrupted(*arguments):
        async for chunk in lines.as_json_lines(*arguments):
            yield chunk
            await api.call("deleteBatch", batchId=batch.id)

    monkeypatch.setitem(FILES, "lines.jsonl", interrupted)

    with pytest.raises(httpx.RemoteProtocolError):
        await download(api, batch, "lines.jsonl")
