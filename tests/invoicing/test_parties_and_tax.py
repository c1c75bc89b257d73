"""Accounts, tax categories, and what may be merged."""

from decimal import Decimal

import pytest

from tests.batches.steps import after
from tests.invoicing.steps import allowance, charge, invoiced, made, previewed, set_account, set_company
from tests.support.builders import COMPANY, CONSOLIDATE, ONLY_NORTH, codes, line, order

ACCOUNT = {"name": "Kontor GmbH", "address": "Weg 1", "country": "de", "taxId": "DE 123456789"}
TAXED = line(taxPercent="20")


async def test_a_target_takes_the_account_as_it_is_at_conversion_and_keeps_a_copy(api, site):
    await set_account(
        api, name="Old name", email="ap@kontor.example", paymentDays=14, buyerReference="04011000"
    )
    await api.submit(await api.stocked(order("SO-1", account="A")))
    await set_account(api, **ACCOUNT)
    await site.work()
    await set_account(api, name="Later name")

    (invoice,) = await made(api)
    assert (invoice.accountName, invoice.accountCountry, invoice.accountEmail) == (
        "Kontor GmbH",
        "DE",
        "ap@kontor.example",
    )
    assert (invoice.paymentDays, invoice.buyerReference) == (14, "04011000")
    (listed,) = (await api.call("accounts", "nodes { code name paymentDays }", company=COMPANY)).nodes
    assert listed == {"code": "A", "name": "Later name", "paymentDays": 14}


async def test_a_documents_own_buyer_is_never_mixed_with_the_accounts(api):
    await set_company(api, taxId="GB1")
    await set_account(api, **ACCOUNT, taxCategory="REVERSE_CHARGE")
    buyers = [{}, {"accountName": "Someone else"}, {"accountName": "Kontor", "accountTaxId": "de123456789"}]

    invoices = await invoiced(api, *(order(f"SO-{n}", TAXED, account="A", **b) for n, b in enumerate(buyers)))

    assert [(each.accountAddress, each.taxByRate[0].category, each.taxAmount) for each in invoices] == [
        ("Weg 1", "REVERSE_CHARGE", 0),
        (None, "STANDARD", 4),
        (None, "REVERSE_CHARGE", 0),
    ]
    assert "Reverse charge" in invoices[0].taxExemptionReason


async def test_the_breakdown_is_by_category_and_rate(api):
    lines = [TAXED, line(taxPercent="20", taxCategory="STANDARD"), line(taxCategory="ZERO_RATED")]

    (invoice,) = await invoiced(
        api, order("SO-1", *lines, taxCategory="EXEMPT", taxExemptionReason="Article 132")
    )

    rows = [(each.category, each.percent, each.taxAmount) for each in invoice.taxByRate]
    assert rows == [("EXEMPT", "0", 0), ("ZERO_RATED", "0", 0), ("STANDARD", "20", 4)]
    assert invoice.taxExemptionReason == "Article 132"


async def test_overriding_the_rate_of_a_gross_price_keeps_the_gross(api):
    await set_account(api, **ACCOUNT, taxCategory="EXPORT")

    (invoice,) = await invoiced(api, order("SO-1", TAXED, account="A", pricesIncludeTax=True))

    assert (invoice.netAmount, invoice.totalAmount) == (20, 20)


async def test_a_registered_seller_never_bills_an_unstated_rate(api, site):
    await set_company(api, taxId="GB1")
    stated = [order("SO-2", line(taxPercent="0")), order("SO-3", statedTotal="20")]
    batch = await api.convert(await api.stocked(order("SO-1", adjustments=[charge("5")]), *stated))
    assert [(each.reason, each.lines) for each in batch.problems] == [("INCOMPLETE", 1)]

    await set_company(api, defaultTaxPercent="20")
    await after(api, "retryFailedLines", batch)
    await site.work()

    assert [(each.number[-1], each.taxAmount) for each in await made(api)] == [("1", 0), ("2", 0), ("3", 5)]


async def test_reverse_charge_needs_both_vat_ids(api):
    batch = await api.convert(await api.stocked(order("SO-1", taxCategory="INTRA_COMMUNITY")))

    assert "the seller's VAT id; the buyer's VAT id" in batch.problems[0].example


async def test_an_e_invoice_that_would_be_invalid_fails_before_a_number_is_drawn(api):
    await set_account(api, invoiceFormat="XRECHNUNG")
    saved = await api.stocked(order("SO-1", account="A"), order("SO-2"))
    preview = await previewed(api, saved)

    batch = await api.convert(saved)

    assert preview.rejectedRecords == [{"code": "INCOMPLETE", "message": batch.problems[0].example}]
    assert all(need in batch.problems[0].example for need in ("seller's country", "buyer's city", "IBAN"))
    assert "the seller's name and the buyer's name" in preview.notes[0].message
    assert [each.number for each in await made(api)] == ["INV-000001"]


async def test_the_tax_is_also_given_in_the_companys_currency(api):
    await set_company(api, currency="JPY")

    (invoice,) = await invoiced(api, order("SO-1", TAXED, exchangeRate="190.125"))

    assert invoice["companyTaxAmount"] == "761"


@pytest.mark.parametrize(
    "other",
    [
        {"accountTaxId": "DE1"},
        {"accountCountry": "FR"},
        {"exchangeRate": "2"},
        {"taxCategory": "EXPORT"},
        {"pricesIncludeTax": True},
        {"prepaid": True},
        {"statedTotal": "20"},
        {"taxes": [{"name": "GST", "percent": "5"}]},
    ],
)
async def test_orders_that_differ_in_buyer_or_terms_are_not_merged(api, other):
    given = [order("SO-1", account="A"), order("SO-2", account="A", **other), order("SO-3", account="A")]

    invoices = await invoiced(api, *given, options=CONSOLIDATE)

    assert [len(each.lines.nodes) for each in invoices] == [2, 1]


async def test_a_merged_invoice_keeps_each_orders_marks_and_is_taxed_once(api):
    small = line(1, price="1.05", taxPercent="10")
    given = [
        order(f"SO-{n}", small, account="A", buyerReference=f"PO-{n}", adjustments=[allowance("1")])
        for n in (1, 2, 3)
    ]
    saved = await api.stocked(*given, order("SO-4", line(1, "OFF", -5), account="A"))
    preview = await previewed(api, saved, options=CONSOLIDATE)

    await api.convert(saved, options=CONSOLIDATE)

    (invoice,) = await made(api)
    assert [(each.orderNumber, each.buyerReference) for each in invoice.lines.nodes] == [
        (f"SO-{n}", f"PO-{n}") for n in (1, 2, 3)
    ]
    assert [each.orderNumber for each in invoice.adjustments] == ["SO-1", "SO-2", "SO-3"]
    assert invoice.totalAmount == preview.total[0].amount == Decimal("0.17")
    assert codes(preview.rejectedRecords) == ["NEGATIVE_TOTAL"]


async def test_accounts_need_the_whole_company(api, site):
    await set_account(api, name="Kontor")
    clerk = await site.user(api, scopes=ONLY_NORTH)

    assert codes((await clerk.call("saveAccounts", accounts=[{"company": COMPANY, "code": "B"}])).errors) == [
        "FORBIDDEN"
    ]
    assert (await clerk.call("accounts", "totalCount", company=COMPANY)).totalCount == 0
