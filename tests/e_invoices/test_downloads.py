import asyncio
import io
import zipfile

from lxml import etree
from pypdf import PdfReader

from domain.exchange.exports import downloads
from domain.rendering.printing.printer import Printer
from tests.books.steps import MARCH
from tests.e_invoices.parties import BUYER, SELLER, download
from tests.e_invoices.rules import faults
from tests.invoicing.steps import CREDITING_RETURNS, credit, invoiced, made, set_account, set_company
from tests.printing.samples import UNDRAWABLE
from tests.printing.steps import page_texts
from tests.support.builders import RECEIVING, line, order, orders

E_INVOICES = ("factur-x.pdf", "peppol.xml", "xrechnung.xml")


def text_at(xml, path):
    return etree.fromstring(xml).findtext(".//{*}" + path.replace("/", "/{*}"))


def printed(pdf):
    return "".join(page_texts(pdf))


def refusal(response):
    (error,) = response.json()["errors"]
    assert (response.status_code, error["extensions"]["code"]) == (422, "INCOMPLETE")
    return error["message"]


def unzipped(response):
    with zipfile.ZipFile(io.BytesIO(response.content)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


async def archive(client, batch, query=""):
    response = await client.site.http.get(f"/batches/{batch.id}/documents.zip{query}", headers=client.headers)
    assert response.headers["content-disposition"] == f'attachment; filename="{batch.number}-documents.zip"'
    return unzipped(response)


async def test_factur_x_is_the_printed_invoice_with_valid_xml_inside(api):
    await set_company(api, **SELLER | {"name": "R&D <Nordkai>"})
    (invoice,) = await invoiced(api, order("SO-1", **BUYER))

    response = await download(api, invoice, "factur-x.pdf")

    assert response.headers["content-type"] == "application/pdf"
    assert response.headers["content-disposition"] == 'attachment; filename="INV-000001.pdf"'
    pdf = PdfReader(io.BytesIO(response.content), strict=True)
    (xml,) = pdf.attachments["factur-x.xml"]
    assert faults(xml) == [] and text_at(xml, "SellerTradeParty/Name") == "R&D <Nordkai>"
    assert text_at(pdf.root_object["/Metadata"].get_data(), "ConformanceLevel") == "EN 16931"
    assert "23.80" in printed(response.content) and response.content.count(b"%PDF-") == 1


async def test_a_saved_invoice_takes_its_company_as_it_is_and_a_made_one_keeps_its_own(api):
    (early,) = await invoiced(api, order("SO-1", **BUYER))
    (saved,) = await api.save(order('2026/7 "ü"', kind="Invoice", **BUYER))
    assert "seller's name; the seller's country; the seller's VAT id" in refusal(
        await download(api, saved, "peppol.xml")
    )

    await set_company(api, **SELLER)

    response = await download(api, saved, "peppol.xml")
    assert text_at(response.content, "ID") == '2026/7 "ü"'
    assert response.headers["content-disposition"] == "attachment; filename*=utf-8''2026-7-%C3%BC.xml"
    for file in E_INVOICES:
        assert "void or credit it and make it again" in refusal(await download(api, early, file))
    assert "INV-000001" in printed((await download(api, early, "document.pdf")).content)


async def test_only_a_standing_invoice_or_credit_note_is_an_e_invoice(api):
    await set_company(api, **SELLER, invoiceFormat="PEPPOL")
    (source,) = await api.stocked(order("SO-1", **BUYER))
    batch = await api.convert([source])
    (invoice,) = await made(api)
    await api.do("voidDocuments", documentIds=[invoice.id])
    receipts = await api.convert(await api.save(order("PO-1", kind="PurchaseOrder")), conversion=RECEIVING)

    for file in E_INVOICES:
        assert "It is VOID" in refusal(await download(api, invoice, file))
        assert "of kind SalesOrder" in refusal(await download(api, source, file))
    assert "VOID" in printed((await archive(api, batch))["INV-000001.pdf"])
    assert list(await archive(api, receipts)) == ["GRN-000001.pdf"]


async def test_a_credit_note_names_its_invoice_but_not_a_return(api):
    await set_company(api, **SELLER)
    await credit(api, *await invoiced(api, order("SO-1", **BUYER)), reason="Broken in transit")
    await api.convert(
        await api.save(order("SR-1", kind="SalesReturn", **BUYER)), conversion=CREDITING_RETURNS
    )

    of_invoice, of_return = [
        (await download(api, each, "xrechnung.xml")).content for each in await made(api, "CreditNote")
    ]

    assert text_at(of_invoice, "InvoiceDocumentReference/ID") == "INV-000001"
    assert text_at(of_invoice, "Note") == "Broken in transit"
    assert text_at(of_invoice, "PayeeFinancialAccount/ID") is None
    assert text_at(of_return, "InvoiceDocumentReference/ID") is None


async def test_a_dutch_credit_note_is_made_for_an_invoice_and_not_for_a_return(api):
    await set_company(api, **SELLER | {"country": "NL", "taxId": "NL004495445B01"}, invoiceFormat="PEPPOL")
    await credit(api, *await invoiced(api, order("SO-1", **BUYER)))

    returned = await api.save(order("SR-1", kind="SalesReturn", **BUYER))
    batch = await api.convert(returned, conversion=CREDITING_RETURNS)

    assert "the invoice that it credits" in batch.problems[0].example
    assert len(await made(api, "CreditNote")) == 1


async def test_an_archive_has_each_document_of_its_batch_in_its_own_format(api, monkeypatch):
    monkeypatch.setattr(downloads, "PAGE_DOCUMENTS", 3)
    monkeypatch.setattr(downloads, "PAGE_LINES", 2)
    await set_company(api, **SELLER, invoiceFormat="XRECHNUNG")
    for code in ("PDF", "FACTUR_X", "PEPPOL"):
        await set_account(api, code, invoiceFormat=code)
    await invoiced(api, order("Other", **BUYER))
    own = [order(code, account=code, **BUYER) for code in ("PDF", "FACTUR_X", "PEPPOL", "NONE")]

    files = await archive(api, await api.convert(await api.stocked(*own)))

    assert list(files) == ["INV-000002.pdf", "INV-000003.pdf", "INV-000004.xml", "INV-000005.xml"]
    plain, factur_x, peppol, xrechnung = files.values()
    assert [list(PdfReader(io.BytesIO(each)).attachments) for each in (plain, factur_x)] == [
        [],
        ["factur-x.xml"],
    ]
    assert "peppol" in text_at(peppol, "CustomizationID") and "xrechnung" in text_at(
        xrechnung, "CustomizationID"
    )
    assert xrechnung == (await download(api, (await made(api))[-1], "xrechnung.xml")).content


async def test_an_archive_can_have_every_document_in_one_chosen_format(api):
    await set_company(api, **SELLER)
    batch = await api.convert(await api.stocked(order("SO-1", **BUYER), order("SO-2", currency="EUR")))

    files = await archive(api, batch, "?format=PEPPOL")

    assert list(files) == ["INV-000001.xml", "INV-000002.error.txt"]
    unknown = await api.site.http.get(f"/batches/{batch.id}/documents.zip?format=fax", headers=api.headers)
    assert unknown.json()["errors"][0]["message"].startswith("format must be one of PDF,")


async def test_numbers_that_give_one_file_name_each_get_a_file_of_their_own(api, monkeypatch):
    monkeypatch.setattr(downloads, "PAGE_DOCUMENTS", 2)
    numbers = ["A/1", "A-1", "A-1 (2)", "a-1"]
    await api.save(*(order(each, kind="Invoice", date=f"2026-03-0{n}") for n, each in enumerate(numbers, 1)))

    files = unzipped(await api.site.http.get("/exports/documents.zip", params=MARCH, headers=api.headers))

    assert list(files) == [f"Invoice/{stem}.pdf" for stem in ("A-1", "A-1 (2)", "A-1-2", "a-1 (3)")]
    assert all(number in printed(pdf) for number, pdf in zip(numbers, files.values(), strict=True))


async def test_a_document_that_cannot_be_printed_says_why_and_spares_the_rest(api):
    unprintable = line(description=UNDRAWABLE)
    batch = await api.convert(await api.stocked(order("SO-1", unprintable), order("SO-2")))

    files = await archive(api, batch)

    assert list(files) == ["INV-000001.error.txt", "INV-000002.pdf"]
    message = refusal(await download(api, (await made(api))[0], "document.pdf"))
    assert "font" in message and files["INV-000001.error.txt"].decode() == f"{message}\n"


async def test_a_tenant_s_archives_hold_up_neither_its_single_files_nor_another_tenant(
    site, api, monkeypatch
):
    other, started, release = await site.tenant("other"), asyncio.Event(), asyncio.Event()
    real = Printer.document_pdfs

    async def slow(*arguments):
        started.set()
        await release.wait()
        return await real(*arguments)

    monkeypatch.setattr(Printer, "document_pdfs", slow)
    await set_company(api, **SELLER)
    await set_company(other, **SELLER, invoiceFormat="PEPPOL")
    ours, theirs = [await each.convert(await each.stocked(*orders(1, **BUYER))) for each in (api, other)]
    waiting = [asyncio.create_task(archive(api, ours)) for _ in range(5)]
    await started.wait()

    assert list(await archive(other, theirs)) == ["INV-000001.xml"]
    assert (await download(api, *await made(api), "peppol.xml")).status_code == 200

    release.set()
    assert [list(each) for each in await asyncio.gather(*waiting)] == [["INV-000001.pdf"]] * 5
