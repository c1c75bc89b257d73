"""A company's details and branches."""

import io

import pypdf

from tests.documents.steps import refusal
from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY, codes, order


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
    await set_company(api, **details)

    async def sample(company):
        return await site.http.get("/samples/invoice.pdf", params={"company": company}, headers=api.headers)

    (page,) = pypdf.PdfReader(io.BytesIO((await sample(COMPANY)).content)).pages
    assert all(text in page.extract_text() for text in ("Acme Ltd", "SAMPLE", "240.00"))
    assert (await sample("OTHER")).status_code == 404
    await api.convert(await api.stocked(order("SO-1")))
    assert [each.number for each in await api.documents()] == ["INV-000001"]


async def test_companies_come_to_exist_when_named_and_change_only_as_told(api):
    await api.save(order("SO-1"), order("SO-2", branch="EAST"))
    await api.stock("BETA", "DOCK", TEA=1)
    await set_company(api, name="Acme", timeZone="Asia/Tokyo")
    await set_company(api, paymentDays=14, name="")

    for wrong in ({"timeZone": "Mars/Olympus"}, {"timeZone": "../etc"}, {"paymentDays": -1}, {"code": ""}):
        assert (await refusal(api, "saveCompany", input={"code": COMPANY} | wrong)).code == "INVALID_INPUT"
    companies = await api.call("companies", "code name timeZone paymentDays branches")
    assert [list(company.values()) for company in companies] == [
        ["ACME", None, "Asia/Tokyo", 14, ["EAST", "NORTH"]],
        ["BETA", None, None, None, ["DOCK"]],
    ]
