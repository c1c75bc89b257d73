"""The journal's entries, on worked values."""

from tests.books.steps import invoice_on, table
from tests.invoicing.steps import credit, set_company
from tests.support.builders import COMPANY, line, order

DAY = "2026-03-02"


async def journal(api, *columns):
    shown = "account", "debit", "credit", *columns
    return [" ".join(row[name] for name in shown).strip() for row in await table(api, "journal.csv")]


async def test_a_credit_note_reverses_its_invoice_on_the_default_accounts(api):
    goods = line(1, price=600, taxPercent="15"), line(1, price=-670, taxPercent="0")
    (invoice,) = await invoice_on(api, DAY, order("A", *goods, statedTotal="19.99", accountName="=Kontor"))
    await credit(api, invoice, documentDate=DAY)

    assert await journal(api, "number", "taxPercent") == [
        "Receivables 19.99 0.00 INV-000001",
        "Tax 0.00 90.00 INV-000001 15",
        "Revenue 670.00 0.00 INV-000001 0",
        "Revenue 0.00 600.00 INV-000001 15",
        "Rounding 0.01 0.00 INV-000001",
        "Receivables 0.00 19.99 CN-000001",
        "Tax 90.00 0.00 CN-000001 15",
        "Revenue 0.00 670.00 CN-000001 0",
        "Revenue 600.00 0.00 CN-000001 15",
        "Rounding 0.00 0.01 CN-000001",
    ]
    assert {row.customerName for row in await table(api, "journal.csv")} == {"'=Kontor"}


async def test_an_invoice_of_nothing_still_has_its_entry(api):
    await invoice_on(api, DAY, order("A", line(price=0)))
    assert await journal(api) == ["Receivables 0.00 0.00"]


async def test_a_company_names_its_accounts_also_by_rate(api):
    taxes = [{"name": "GST", "percent": "5"}, {"name": "PST", "percent": "7"}]
    rated = line(1, price=100, taxPercent="7"), line(1, price=100, taxPercent="19")
    await invoice_on(
        api,
        DAY,
        order("A", line(1, price="38.48"), taxes=taxes),
        order("B", *rated, prepaid=True, statedTotal="226.01"),
    )
    await set_company(api, receivableAccount="1400")
    assert (await journal(api, "purpose"))[4] == "1400 226.01 0.00 PREPAID"

    by_rate = [
        {"name": "PST", "taxAccount": "2310"},
        {"percent": "7.0", "revenueAccount": "8300", "taxAccount": "1771"},
    ]
    named = {
        "prepaidAccount": "1360",
        "revenueAccount": "8400",
        "taxAccount": "1776",
        "roundingAccount": "2700",
    }
    await set_company(api, accountsByRate=by_rate, **named)
    assert await journal(api, "taxName") == [
        "1400 43.09 0.00",
        "1776 0.00 1.92 GST",
        "2310 0.00 2.69 PST",
        "8400 0.00 38.48",
        "1360 226.01 0.00",
        "1771 0.00 7.00",
        "1776 0.00 19.00",
        "8300 0.00 100.00",
        "8400 0.00 100.00",
        "2700 0.00 0.01",
    ]

    await set_company(api, accountsByRate=None)
    assert (await api.call("companies", "accountsByRate { name }"))[0].accountsByRate == []
    for wrong in ({"percent": "7"}, {"percent": "700", "taxAccount": "1"}):
        (error,) = (await api.call("saveCompany", input={"code": COMPANY, "accountsByRate": [wrong]})).errors
        assert (error.code, error.path[:3]) == ("INVALID_INPUT", ["input", "accountsByRate", "0"])


async def test_a_foreign_entry_also_balances_in_the_currency_of_the_books(api):
    await set_company(api, currency="GBP")
    goods = line(1, price="10.05", taxPercent="10")
    foreign, *_ = await invoice_on(
        api,
        DAY,
        order("A", goods, currency="USD", exchangeRate="0.5"),
        order("B", line(1, price=5), currency="JPY"),
        order("C", line(1, price=5)),
    )

    assert await journal(api, "currency", "companyDebit", "companyCredit") == [
        "Receivables 11.06 0.00 USD 5.53 0.00",
        f"Tax 0.00 1.01 USD 0.00 {foreign.companyTaxAmount}",
        "Revenue 0.00 10.05 USD 0.00 5.02",
        "Receivables 5 0 JPY",
        "Revenue 0 5 JPY",
        "Receivables 5.00 0.00 GBP 5.00 0.00",
        "Revenue 0.00 5.00 GBP 0.00 5.00",
    ]
