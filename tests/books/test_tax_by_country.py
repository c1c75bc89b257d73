"""Whose tax the books show, what is paid, and no rate that nobody gave."""

from tests.books.steps import MARCH, invoice_on, records, summary, table
from tests.books.test_journal import DAY, journal
from tests.invoicing.steps import charge, credit, set_company
from tests.rates.selling import AMERICAN, goods, gross, sale, seller, tax
from tests.support.builders import line, order

ON_EBAY = {"marketplace": "eBay", "accountCountry": "US"}
GIFT_CARD = goods(50, "CARD", taxable=False)


async def taxes(api):
    shown = "taxByRate { country name percent isEffective collectedBy netAmount taxAmount }"
    (own,) = await api.call("salesSummary", shown, **MARCH)
    return [tuple(row.values()) for row in own.taxByRate]


async def test_one_rate_in_two_countries_makes_two_rows_with_accounts_of_their_own(api):
    by_country = [{"country": "AT", "taxAccount": "1767", "revenueAccount": "8320"}]
    await seller(api, taxesAtDestination=True, accountsByRate=by_country)
    abroad = [sale(goods(100), number=country, accountCountry=country) for country in ("FR", "AT")]
    await invoice_on(api, DAY, sale(goods(100)), *abroad)

    assert await taxes(api) == [
        ("DE", None, "19", False, None, "100.00", "19.00"),
        ("AT", None, "20", False, None, "100.00", "20.00"),
        ("FR", None, "20", False, None, "100.00", "20.00"),
    ]
    assert sorted(
        row for row in await journal(api, "taxCountry", "taxPercent") if "Receivables" not in row
    ) == [
        "1767 0.00 20.00 AT 20",
        "8320 0.00 100.00 AT 20",
        "Revenue 0.00 100.00 DE 19",
        "Revenue 0.00 100.00 FR 20",
        "Tax 0.00 19.00 DE 19",
        "Tax 0.00 20.00 FR 20",
    ]
    assert {(row.taxCountry, row["taxPercent"]) for row in await table(api, "documents.csv")} == {
        ("DE", "19"),
        ("FR", "20"),
        ("AT", "20"),
    }


async def test_taxes_without_a_rate_make_one_row_and_no_file_shows_a_percent(api):
    await seller(api, AMERICAN, accountsByRate=[{"percent": "7", "taxAccount": "Seven"}])
    await invoice_on(
        api,
        DAY,
        sale(goods(100), number="A", taxes=[tax("7.00", name="Sales tax")]),
        sale(goods(100), number="B", taxes=[tax("1.50", name="City"), tax("1.50", name="City")]),
        sale(goods(100), number="C", taxes=[tax("6.00", "6", "State"), tax("2.00", name="County")]),
    )

    assert await taxes(api) == [
        ("US", "State", "6", False, None, "100.00", "6.00"),
        ("US", None, "4", True, None, "300.00", "12.00"),
    ]
    entries = await table(api, "journal.csv")
    assert {(row.taxName, row["taxPercent"]) for row in entries if row["taxPercent"]} == {("State", "6")}
    assert {row.account for row in entries} == {"Receivables", "Tax", "Revenue"}
    assert {row["taxPercent"] for row in await table(api, "documents.csv")} == {""}
    exported = await records(api)
    assert {line["taxPercent"] for each in exported for line in each.lines} == {None}
    assert [row["percent"] for each in exported for row in each.taxByRate] == [None, None, None, "6", None]


async def test_a_saved_invoice_keeps_the_account_that_its_tax_over_net_matched(api):
    await set_company(api, accountsByRate=[{"percent": "7", "taxAccount": "1771"}])
    await api.save(order("I-1", line(1, price=100), kind="Invoice", taxes=[tax("7.00")]))
    assert (await journal(api, "taxPercent"))[1] == "1771 0.00 7.00"


async def test_tax_that_a_marketplace_collects_is_booked_apart(api):
    await seller(api, accountsByRate=[{"taxAccount": "1776"}])
    collected, _ = await invoice_on(
        api, DAY, sale(goods(50, quantity=2), taxes=[tax("8.20")], **ON_EBAY), sale(goods(100), number="SO-2")
    )
    await credit(api, collected, 1, documentDate=DAY)

    (own,) = await api.call(
        "salesSummary", "taxAmount collectedTaxAmount days { collectedTaxAmount }", **MARCH
    )
    assert own == {
        "taxAmount": "23.10",
        "collectedTaxAmount": "4.10",
        "days": [{"collectedTaxAmount": "4.10"}],
    }
    assert (await taxes(api))[1] == ("US", "VAT", "8.2", True, "eBay", "50.00", "4.10")
    assert (await journal(api, "purpose", "collectedBy"))[1] == "Collected tax 0.00 8.20 TAX eBay"
    await set_company(api, collectedTaxAccount="1590")
    booked = [row for row in await journal(api, "purpose") if row.endswith("TAX")]
    assert booked == ["1590 0.00 8.20 TAX", "1776 0.00 19.00 TAX", "1590 4.10 0.00 TAX"]
    exported = await table(api, "documents.csv")
    assert [(row.collectedBy, row["documentCollectedTaxAmount"]) for row in exported[:2]] == [
        ("eBay", "8.20"),
        ("", "0.00"),
    ]


async def test_what_is_paid_is_prepaid_and_the_rest_receivable(api):
    await seller(api, prepaidAccount="1360")
    await invoice_on(api, DAY, gross(goods(119), paidAmount="50", currency="USD", exchangeRate="0.9137"))

    (own,) = await summary(api)

    assert (own["prepaidAmount"], own["dueAmount"]) == ("50.00", "69.00")
    assert await journal(api, "purpose", "companyDebit", "companyCredit") == [
        "Receivables 69.00 0.00 RECEIVABLE 63.05 0.00",
        "1360 50.00 0.00 PREPAID 45.68 0.00",
        "Tax 0.00 19.00 TAX 0.00 17.36",
        "Revenue 0.00 100.00 REVENUE 0.00 91.37",
    ]
    (row,) = await table(api, "documents.csv")
    assert (row["paidAmount"], row["documentDueAmount"]) == ("50.00", "69.00")


async def test_untaxed_lines_beside_own_taxes_bear_none_of_them(api):
    await seller(api, {"country": "CA", "currency": "EUR"})
    own_taxes = [tax("5.00", "5", "GST"), tax("7.00", "7", "PST")]
    lines = goods(60), GIFT_CARD, goods(40, "CUP")
    await invoice_on(
        api,
        DAY,
        sale(*lines, taxes=own_taxes),
        sale(goods(100), number="SO-2", taxes=own_taxes, adjustments=[charge("10")]),
    )

    shown = "taxPercent", "lineTaxAmount", "signedNetAmount"
    assert [[row[name] for name in shown] for row in await table(api, "documents.csv")] == [
        ["", "7.20", "60.00"],
        ["0", "0.00", "50.00"],
        ["", "4.80", "40.00"],
        ["", "12.00", "110.00"],
    ]
    assert (await journal(api, "taxCategory", "taxCountry"))[:5] == [
        "Receivables 162.00 0.00",
        "Tax 0.00 5.00 STANDARD CA",
        "Tax 0.00 7.00 STANDARD CA",
        "Revenue 0.00 50.00 ZERO_RATED CA",
        "Revenue 0.00 100.00  CA",
    ]


async def test_it_counts_the_documents_that_the_journal_cannot_convert(api):
    await seller(api, AMERICAN)
    await invoice_on(api, DAY, order("A"), order("B", exchangeRate="1.3"), order("C", currency="USD"))
    await api.save(order("SAVED", kind="Invoice"), order("SAVED-USD", kind="Invoice", currency="USD"))

    async def lacking():
        counts = await api.call("salesSummary", "currency withoutExchangeRate", **MARCH)
        unconverted = {row.number for row in await table(api, "journal.csv") if not row.companyDebit}
        assert sum(each.withoutExchangeRate for each in counts) == len(unconverted)
        return dict(each.values() for each in counts)

    assert await lacking() == {"GBP": 2, "USD": 0}
    await set_company(api, currency="GBP")
    assert await lacking() == {"GBP": 1, "USD": 1}
    await set_company(api, closedThrough="2026-03-31")
    await set_company(api, currency="CHF")
    assert await lacking() == {"GBP": 1, "USD": 1}
