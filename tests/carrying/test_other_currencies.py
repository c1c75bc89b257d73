"""Exchange rates, and amounts in the company's currency that parts and credits share."""

from collections import Counter
from decimal import Decimal

import pytest

from tests.books.steps import table
from tests.carrying.steps import convert_all, define_chain, exchange_rate, import_case, standing
from tests.invoicing.steps import CREDITING_RETURNS, bill, credit, previewed
from tests.rates.selling import AMERICAN, FRENCH_BUSINESS, GERMAN, failure, goods, sale, seller, tax
from tests.support.builders import INVOICING

IN_MARCH, IN_APRIL = ({"documentDate": day} for day in ("2026-03-31", "2026-04-01"))


def in_dollars(*lines, **fields):
    return sale(*lines or [goods(100)], currency="USD", **fields)


async def converted(api, kind="Invoice"):
    return [(each.exchangeRate, each.companyTaxAmount) for each in await standing(api, kind)]


async def balances(api):
    """In the company's currency, by purpose."""
    sums = Counter()
    for row in await table(api, "journal.csv", dateTo="2026-12-31"):
        sums[row.purpose] += Decimal(row["companyDebit"] or 0) - Decimal(row["companyCredit"] or 0)
    return dict(sums)


@pytest.fixture
async def rates(api):
    await seller(api)
    await exchange_rate(api, "USD", "2026-03", "0.9")
    await exchange_rate(api, "USD", "2026-04", "0.8")
    await exchange_rate(api, "GBP", "2026-04", "1.2")


async def test_an_invoice_takes_its_months_rate_unless_its_order_has_one(api, rates):
    own = in_dollars(number="SO-2", exchangeRate="0.5")
    march, *others = await api.save(
        in_dollars(), own, in_dollars(number="SO-3"), sale(goods(1), number="SO-4")
    )

    await api.convert([march], options=IN_MARCH)
    await api.convert(others, options=IN_APRIL)

    taxes = [Decimal(each) for each in ("17.10", "9.50", "15.20")]
    assert await converted(api) == [*zip(["0.9", "0.5", "0.8"], taxes, strict=True), (None, None)]


async def test_a_delivery_note_does_not_fix_its_invoices_rate(api, rates):
    await define_chain(api, "DeliveryNote")
    await api.save(in_dollars())

    await convert_all(api, "salesorder", "2026-03-31")
    await exchange_rate(api, "USD", "2026-03", "0.7")
    await convert_all(api, "deliverynote", "2026-04-01")

    assert await converted(api) == [("0.7", Decimal("13.30"))]


async def test_a_credit_note_keeps_its_invoices_rate_and_a_returns_takes_its_months(api, rates):
    unrated = in_dollars(goods(100, taxPercent="19"), number="OLD-1", kind="Invoice")
    ordered, saved, returned = await api.save(in_dollars(), unrated, in_dollars(kind="SalesReturn"))
    await api.convert([ordered], options=IN_MARCH)

    await credit(api, (await standing(api))[-1], **IN_APRIL)
    await credit(api, saved, **IN_APRIL)
    await api.convert([returned], conversion=CREDITING_RETURNS, options=IN_APRIL)

    assert [rate for rate, _ in await converted(api, "CreditNote")] == ["0.9", None, "0.8"]


async def test_vat_in_another_currency_waits_for_a_rate(site, api):
    await seller(api)
    await exchange_rate(api, "USD", "2026-04", "0.8")
    saved = await api.save(in_dollars())

    (rejected,) = (await previewed(api, saved, options=IN_MARCH)).rejectedRecords
    batch = await api.convert(saved, options=IN_MARCH)

    assert rejected.message == await failure(api, batch)
    assert "exchange rate from USD to EUR" in rejected.message and "2026-03" in rejected.message
    await exchange_rate(api, "USD", "2026-03", "0.9")
    await api.do("retryFailedLines", batchId=batch.id)
    await site.work()
    assert [(each.number, each.exchangeRate) for each in await standing(api)] == [("INV-000001", "0.9")]


@pytest.mark.parametrize(
    ("company", "given"),
    [
        (GERMAN | {"currency": None}, {}),
        (GERMAN, FRENCH_BUSINESS | {"taxCategory": "INTRA_COMMUNITY"}),
        (GERMAN | {"taxesAtDestination": True}, {"accountCountry": "FR"}),
        (GERMAN, {"taxes": [tax("19", "19", collectedBy="eBay")]}),
        (AMERICAN | {"currency": "CAD", "defaultTaxPercent": "8"}, {}),
    ],
    ids=["no currency", "no tax", "another country's tax", "collected", "no VAT seller"],
)
async def test_no_other_invoice_needs_a_rate(api, company, given):
    await seller(api, company)

    await api.convert(await api.save(in_dollars(**given)))

    assert await converted(api) == [(None, None)]


async def test_an_invoice_that_is_credited_singly_leaves_nothing_on_any_account(api):
    await seller(api)
    await import_case(api, "credit-in-parts-usd.csv")
    await convert_all(api, INVOICING, "2026-11-02")
    (invoice,) = await standing(api)

    for _ in range(3):
        await credit(api, invoice, 1, documentDate="2026-11-03")

    assert await balances(api) == {"RECEIVABLE": 0, "REVENUE": 0, "TAX": 0}
    assert sum(own for _, own in await converted(api, "CreditNote")) == invoice.companyTaxAmount


async def test_an_orders_parts_come_to_its_amounts_at_the_rate(api):
    await seller(api)
    (saved,) = await api.save(in_dollars(goods("33.33", quantity=3), exchangeRate="0.9137"))

    for _ in range(3):
        await bill(api, saved, 1, options=IN_MARCH)

    # 99.99 and three times 6.33 of tax
    expected = {"RECEIVABLE": "108.71", "REVENUE": "-91.36", "TAX": "-17.35"}
    assert await balances(api) == {name: Decimal(amount) for name, amount in expected.items()}


async def test_a_part_paid_invoice_that_is_rebilled_singly_leaves_nothing_on_any_account(api):
    await seller(api)
    given = in_dollars(goods("33.33", quantity=3), exchangeRate="0.9137", paidAmount="50")
    await api.convert(await api.save(given), options=IN_MARCH)
    (invoice,) = await standing(api)

    for _ in range(3):
        await credit(api, invoice, 1, rebill=True, **IN_APRIL)

    assert await balances(api) == {"RECEIVABLE": 0, "PREPAID": 0, "REVENUE": 0, "TAX": 0}


async def test_the_rate_is_that_of_the_month_of_the_last_delivery(api, rates):
    def delivered(number, day, **fields):
        return in_dollars(number=number, date="2026-01-05", deliveryDate=f"2026-{day}", **fields)

    merged = delivered("M-1", "02-10", account="A"), delivered("M-2", "03-10", account="A")
    given = delivered("SO-1", "03-20"), delivered("to come", "05-02"), *merged

    await api.convert(await api.save(*given), options=IN_APRIL | {"consolidate": True})
    batch = await api.convert(await api.save(delivered("SO-2", "02-10")), options=IN_APRIL)

    found = {each.orderNumber: each.exchangeRate for each in await standing(api)}
    assert found == {"SO-1": "0.9", "to come": "0.8", None: "0.9"}
    assert "2026-02" in await failure(api, batch)
