from email import message_from_string, policy

from domain.basics import limits
from tests.documents.steps import refusal, void
from tests.invoicing.steps import credit, set_account, set_company
from tests.printing.samples import UNDRAWABLE
from tests.printing.steps import pages_at, print_url
from tests.support.builders import COMPANY, INVOICING, PRINTING, ids, line, order, orders


async def test_a_print_is_one_pdf_in_which_each_invoice_starts_a_page(api):
    await set_company(api, name="Acme Ltd", address="1 Quay", taxId="GB111", paymentDays=30)
    buyer = {"accountName": "Alder #1 *Ltd*", "accountTaxId": "GB222", "buyerReference": "PO 7"}
    saved = await api.stocked(
        order("SO-1", line(3, price="33.5", taxPercent="10"), currency="JPY", **buyer),
        order("SO-2", line(1, price="1.2", taxPercent="0"), currency="KWD"),
    )
    await api.convert(saved, options={"documentDate": "2026-03-31"})

    second, first = await pages_at(api, await print_url(api, (await api.documents())[::-1] * 2))

    for shown in ("INV-000001", "Acme Ltd", "1 Quay", "GB111", *buyer.values(), "30 April 2026", "SO-1"):
        assert shown in first
    assert "TotalJPY111" in "".join(first.split())
    assert all(shown in second for shown in ("INV-000002", "1.200"))
    assert (await api.call("batches", "totalCount")).totalCount == 1


async def test_a_prints_url_needs_credentials_that_reach_its_documents(api, site):
    url = await print_url(api, await api.save(order("OLD-1", kind="Invoice")))
    outsiders = [
        await site.tenant("other"),
        await site.user(api, "VIEWER", scopes=[{"company": COMPANY, "branch": "SOUTH"}]),
    ]

    assert (await site.http.get(url)).status_code == 401
    for outsider in outsiders:
        assert (await site.http.get(url, headers=outsider.headers)).status_code == 404
    for unknown in ("/prints/unknown.pdf", "/prints/%00.pdf"):
        assert (await site.http.get(unknown, headers=api.headers)).status_code == 404


async def test_the_definition_chooses_the_report_and_what_may_be_printed(api, site):
    (source,) = await api.stocked(order("SO-1", line(price="77.77")))
    await api.convert([source])
    (invoice,) = await api.documents()
    await void(api, invoice)
    cases = [
        (PRINTING, [invoice.id], "CRITERIA_NOT_MET"),
        (PRINTING, [source.id], "NOT_FOUND"),
        (PRINTING, ["0"], "NOT_FOUND"),
        (PRINTING, [], "INVALID_INPUT"),
        (PRINTING, [invoice.id] * 1001, "LIMIT_EXCEEDED"),
        (INVOICING, [source.id], "INVALID_INPUT"),
        ("unknown", [source.id], "CONVERSION_NOT_AVAILABLE"),
    ]
    for key, wanted, code in cases:
        assert (await refusal(api, "printDocuments", conversion=key, documentIds=wanted)).code == code

    await api.define("copies", type="PRINT", sourceKind="Invoice", report="quantities", criteria=[])
    viewer = await site.user(api, "VIEWER")
    (page,) = await pages_at(viewer, await print_url(viewer, [invoice], "copies"))
    assert ("VOID" in page, "77.77" in page) == (True, False)


async def test_a_batchs_standing_documents_are_printed_in_parts_without_listing_them(api, site, monkeypatch):
    monkeypatch.setattr(limits, "RECORDS_IN_PRINT_OR_VOID", 2)
    batch = await api.submit(await api.stocked(*orders(4)))
    asked = {"conversion": PRINTING, "batchId": batch.id}
    assert (await refusal(api, "printBatchDocuments", **asked)).code == "INVALID_INPUT"
    await site.work()
    await void(api, (await api.documents())[1])

    last = await api.do(
        "printBatchDocuments", "url totalParts documents leftOut leftOutExamples", **asked, part=2
    )

    (page,) = await pages_at(api, last.url)
    assert (last.totalParts, "INV-000004" in page) == (2, True)
    assert (last.documents, last.leftOut, last.leftOutExamples) == (1, 1, ["INV-000002 is void."])
    assert (await refusal(api, "printBatchDocuments", **asked, part=3)).path == ["part"]
    assert (await refusal(api, "printBatchDocuments", **asked | {"batchId": "0"})).code == "NOT_FOUND"


async def test_a_print_tells_how_far_it_has_come(api):
    url = await print_url(api, await api.save(*orders(26, kind="Invoice")))
    assert await api.call("printProgress", "documents done", url=url) == {"documents": 26, "done": 0}

    await pages_at(api, url)

    assert await api.call("printProgress", "done", url=url) == {"done": 25}
    assert await api.call("printProgress", "done", url="/prints/unknown.pdf") is None


async def test_a_print_is_named_after_its_document_or_batch(api, site, monkeypatch):
    async def name_of(mutation, **arguments):
        asked = await api.do(mutation, "url fileName", conversion=PRINTING, **arguments)
        response = await site.http.get(asked.url, headers=api.headers)
        header = f"Content-Disposition: {response.headers['content-disposition']}"
        assert message_from_string(header, policy=policy.HTTP).get_filename() == asked.fileName
        return asked.fileName

    batch = await api.convert(await api.stocked(*orders(2)))
    made = ids(await api.documents())
    odd = ids(await api.save(order('2026/7 "Süd"', kind="Invoice")))

    assert await name_of("printDocuments", documentIds=made[:1]) == "INV-000001.pdf"
    assert await name_of("printDocuments", documentIds=made) == "INV-000001-and-1-more.pdf"
    assert await name_of("printDocuments", documentIds=odd) == "2026-7-Süd.pdf"
    assert await name_of("printBatchDocuments", batchId=batch.id) == f"{batch.number}.pdf"
    monkeypatch.setattr(limits, "RECORDS_IN_PRINT_OR_VOID", 1)
    assert await name_of("printBatchDocuments", batchId=batch.id, part=2) == f"{batch.number}-part-2.pdf"


async def test_the_language_is_the_documents_else_its_accounts_else_its_companys(api):
    await set_company(api, language="de")
    await api.convert(await api.stocked(order("SO-1", account="LYON")))
    made = await api.documents()
    await set_account(api, "LYON", language="fr")
    saved = await api.save(*(order(code, kind="Invoice", account=code) for code in ("LYON", "OTHER")))

    pages = await pages_at(api, await print_url(api, [*made, *saved]))

    assert [page.split()[0] for page in pages] == ["Rechnung", "Facture", "Rechnung"]


async def test_a_credit_note_is_printed_with_the_invoice_that_it_credits(api):
    await api.convert(await api.stocked(order("SO-1")), options={"documentDate": "2026-03-31"})
    await credit(api, *await api.documents(), reason="Broken")
    await api.define("credits", type="PRINT", sourceKind="CreditNote", report="invoice")

    (page,) = await pages_at(api, await print_url(api, await api.documents("CreditNote"), "credits"))

    assert "CREDITED INVOICE INV-000001 INVOICE DATE 31 March 2026" in " ".join(page.split())
    assert "Broken" in page


async def test_a_name_that_no_font_can_draw_is_refused(api):
    url = await print_url(api, await api.save(order("OLD-1", kind="Invoice", accountName=UNDRAWABLE)))

    response = await api.site.http.get(url, headers=api.headers)

    assert response.status_code == 422
    assert "OLD-1 has letters that no installed font can draw" in response.text
