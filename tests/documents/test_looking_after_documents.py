"""What a clerk asks of documents, stock and a company between batches."""

import io

import pypdf

from tests.support.builders import BRANCH, COMPANY, INVOICING, codes, ids, line, order, pick


async def test_a_cancelled_order_is_no_longer_converted_and_keeps_its_invoice(site, api):
    (saved,) = await api.stocked(order("SO-1", line(10)))
    await api.convert(lines=[pick(saved.lines.nodes[0], 4)])
    queued = await api.submit([saved])
    for _ in range(2):
        payload = await api.do(
            "cancelDocuments", "documents { status } notes { message }", documentIds=[saved.id]
        )
        assert payload.documents == [{"status": "CANCELLED"}]
        assert "INV-000001 still stands" in payload.notes[0].message
    await site.work()
    assert (await api.batch(queued)).succeededLines == 0
    assert [(each.status, each.netAmount) for each in await api.documents()] == [("CONFIRMED", 8)]


async def test_a_made_document_is_not_cancelled_nor_is_any_beside_it(api):
    saved = await api.stocked(order("SO-1"))
    await api.convert(saved)
    payload = await api.call("cancelDocuments", documentIds=ids(saved + await api.documents()))
    assert [(error.code, error.path) for error in payload.errors] == [
        ("DOCUMENT_LOCKED", ["documentIds", "1"])
    ]
    assert (await api.documents("SalesOrder"))[0].status == "CONFIRMED"


async def test_a_documents_quantities_are_the_sums_of_its_lines(api):
    saved, _ = await api.stocked(order("SO-1", line(10), line("2.5", "RICE")), order("SO-2", line(7)))
    tea, rice = saved.lines.nodes
    await api.convert(lines=[pick(tea, 4)])
    await api.submit(lines=[pick(rice, 1)])
    asked = f'nodes {{ quantities(conversion: "{INVOICING}") {{ pending held available convertedHere }} }}'

    async def sums(kind):
        found = await api.call("documents", asked, kind=kind)
        return [[float(figure) for figure in each.quantities.values()] for each in found.nodes]

    assert await sums("SalesOrder") == [[8.5, 1, 7.5, 4], [7, 0, 7, 0]]
    assert await sums("Invoice") == [[0, 0, 0, 0]]


async def test_a_branchs_stock_is_listed_in_pages_and_searched(api):
    await api.stock(TEA=3, RICE=0, TEAPOT=1)
    await api.stock(branch="SOUTH", HONEY=2)

    async def listed(**more):
        selection = "totalCount pageInfo { endCursor } nodes { item onHand }"
        return await api.call("stock", selection, company=COMPANY, branch=BRANCH, **more)

    first = await listed(first=2)
    rest = await listed(after=first.pageInfo.endCursor)
    assert first.totalCount == 3
    assert [(each.item, each.onHand) for each in first.nodes + rest.nodes] == [
        ("RICE", 0),
        ("TEA", 3),
        ("TEAPOT", 1),
    ]
    assert [each.item for each in (await listed(search="tea")).nodes] == ["TEA", "TEAPOT"]


async def test_branches_are_added_but_not_in_a_second_spelling(api):
    async def add(*branches):
        return await api.call(
            "saveCompany", "company { branches }", input={"code": COMPANY, "addBranches": branches}
        )

    await add("SOUTH")
    assert (await add("NORTH", "SOUTH")).company.branches == ["NORTH", "SOUTH"]
    assert codes((await add("WEST", "north")).errors) == ["INVALID_INPUT"]
    assert await api.call("companies", "branches") == [{"branches": ["NORTH", "SOUTH"]}]


async def test_a_company_says_what_its_invoices_would_lack(api):
    async def needs(**details):
        payload = await api.do("saveCompany", "company { invoiceNeeds }", input={"code": COMPANY, **details})
        return payload.company.invoiceNeeds

    assert await needs() == ["the seller's name", "the seller's address"]
    assert await needs(name="Acme Ltd", address="1 Quay Road") == []
    assert await needs(invoiceFormat="FACTUR_X") == ["the seller's country", "the seller's VAT id"]
    assert await needs(country="DE", taxId="DE136695976") == []


async def test_a_sample_invoice_shows_the_company_and_draws_no_number(site, api):
    details = {"name": "Acme Ltd", "currency": "GBP", "defaultTaxPercent": "20"}
    await api.do("saveCompany", input={"code": COMPANY, **details})

    async def sample(company):
        return await site.http.get("/samples/invoice.pdf", params={"company": company}, headers=api.headers)

    (page,) = pypdf.PdfReader(io.BytesIO((await sample(COMPANY)).content)).pages
    assert all(text in page.extract_text() for text in ("Acme Ltd", "SAMPLE", "240.00"))
    assert (await sample("OTHER")).status_code == 404
    await api.convert(await api.stocked(order("SO-1")))
    assert [each.number for each in await api.documents()] == ["INV-000001"]
